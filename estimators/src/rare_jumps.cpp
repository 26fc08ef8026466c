#include "rare_jumps.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>

#include "weight_sizes.hpp"

namespace triad::detail {

RareJumps::RareJumps(Job job, const Plan& plan, Workspace& workspace) {
  constexpr double rarest_usual = 1.0 / 8;
  const std::size_t parameters = job.many.line->through.size();
  std::vector<double> squares(plan.entries / parameters);
  std::vector<double> followed(squares.size());
  const std::function<void(std::size_t, double)> watch = [&](std::size_t result, double surprise) {
    if (surprise == 0 || result >= squares.size()) return;
    squares[result] += surprise * surprise;
    ++followed[result];
  };
  job.many.recording.watch = &watch;
  job.options.slots = plan.slots;

  double jumps = 0;
  WeightSizes sums(parameters, 1);
  WeightSizes lengths(parameters, 2);
  for_each_recording(job, plan, workspace, [&](Recording<double>& recording) {
    recording.for_each_jump([&](double importance) { jumps += importance != 0 ? 1 : 0; });
    sums.add(recording, true);
    lengths.add(recording, true);
  });

  for (std::size_t i = 0; i < squares.size(); ++i) {
    const bool rare = followed[i] > 0 && followed[i] < rarest_usual * jumps;
    by_result_.push_back(rare ? std::sqrt(squares[i] / followed[i]) : 0);
  }
  // Σ w² / Σ |w| is the size of the weights that matter, and no more than their length.
  for (std::size_t j = 0; j < parameters; ++j) {
    const bool present = sums.presence(j) > 0 && lengths.presence(j) > 0;
    by_parameter_.push_back(
        present
            ? std::exp(lengths.log_size(j) + std::min(lengths.log_size(j) - sums.log_size(j), 0.0))
            : 0);
  }
}

void RareJumps::allow_for(Estimates& estimates) const {
  constexpr double head_start = 4;
  if (by_result_.size() != estimates.results) return;
  for (std::size_t k = 0; k < estimates.entries.size(); ++k) {
    Estimate& estimate = estimates.entries[k];
    const double size = by_result_[k % estimates.results] * by_parameter_[k / estimates.results];
    const auto samples = static_cast<double>(estimate.samples);
    estimate.variance += head_start * size * size / samples;
    estimate.standard_error = std::sqrt(estimate.variance / samples);
  }
}

}  // namespace triad::detail
