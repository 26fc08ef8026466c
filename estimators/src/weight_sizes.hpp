// The sizes of the jumps' weights in each parameter. Sweeping for each jump would take too long,
// but one sweep gives a sum over all of them with random factors, and such sums show their sizes.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <vector>

#include <triad/core/large_stack.hpp>
#include <triad/distributions/normal_quantile.hpp>

#include "pilot.hpp"

namespace triad::detail {

/// Calls f(recording) after each of a few scalar pilots of a recorded job.
void for_each_recording(const Job& job, const Plan& plan, Workspace& workspace, const auto& f) {
  const std::int64_t count =
      std::clamp<std::int64_t>(1'000'000 / (plan.steps_per_sample + 1), 1,
                               std::clamp<std::int64_t>(job.planned_samples / 512, 12, 64));
  Sampler sampler(job, Purpose::pilot, workspace);
  call_on_large_stack([&] {
    for (std::int64_t i = 0; i < count; ++i) {
      sampler.one(static_cast<std::uint64_t>(i));
      f(*sampler.scalar_runner().recording);
    }
  });
}

/// Estimates (Σ |weight|^power)^(1 / power) over a run's jumps, for a power of 1 or 2. With Cauchy
/// or normal factors, a sum is that times a standard draw (Indyk, 2006).
class WeightSizes {
 public:
  WeightSizes(std::size_t parameters, int power)
      : power_(power), sums_(parameters), logs_(parameters), counts_(parameters) {}

  /// With `relative`, each weight is divided by its importance.
  void add(Recording<double>& recording, bool relative) {
    constexpr int sums_per_run = 2;
    for (int k = 0; k < sums_per_run; ++k, ++tries_) {
      recording.sum_weights(
          [&](double importance) { return next_factor() / (relative ? importance : 1); },
          sums_.data());
      for (std::size_t i = 0; i < sums_.size(); ++i) {
        if (!std::isnormal(sums_[i])) continue;
        logs_[i] += std::log(std::abs(sums_[i]));
        ++counts_[i];
      }
    }
  }

  /// The share of the runs in which parameter i had jumps.
  [[nodiscard]] double presence(std::size_t i) const { return counts_[i] / tries_; }

  /// The log of its typical size in those runs.
  [[nodiscard]] double log_size(std::size_t i) const {
    constexpr double mean_log_of_normal = -(std::numbers::egamma + std::numbers::ln2) / 2;
    return logs_[i] / counts_[i] - (power_ == 1 ? 0 : mean_log_of_normal);
  }

 private:
  double next_factor() {
    const double u = RandomStream<double>(scramble(golden_gamma)).uniform(position_++);
    return power_ == 1 ? std::tan(std::numbers::pi * (u - 0.5)) : normal_quantile(u);
  }

  int power_;
  std::uint64_t position_ = 0;
  double tries_ = 0;
  std::vector<double> sums_;
  std::vector<double> logs_;
  std::vector<double> counts_;
};

}  // namespace triad::detail
