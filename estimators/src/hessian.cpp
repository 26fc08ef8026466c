#include <triad/estimators/hessian.hpp>

#include <cmath>
#include <cstddef>
#include <ostream>

#include <fmt/format.h>

#include <triad/core/error.hpp>

#include "sampling/call.hpp"
#include "workshop.hpp"

namespace triad {
namespace detail {
namespace {

Job second_order_job(const char* caller, const CompiledProgram& program, const Options& options) {
  Job job(caller, program, 0, options);
  // The check on the score's kurtosis needs single samples.
  job.options.sampling = Sampling::independent;
  job.method_is_open = false;
  require_fixed_samples(caller, options);
  if (is_biased(options.method)) {
    Requirement{caller, "method", "left out, reinforce, reinforce_without_baseline or pathwise"}(
        name_of(options.method));
  }
  return job;
}

// A second derivative rests on samples in which two unlikely outcomes meet. Single ones may be
// plentiful while there is no such sample, and the standard error then looks sound. The score's
// kurtosis is about one over the chance of a single one.
void refuse_rare_outcomes(const Estimates& estimates) {
  constexpr double usual_kurtosis = 20;
  constexpr double meetings_needed = 30;
  const Estimate& score = estimates.entries[score_itself];
  const Estimate& square = estimates.entries[squared_score];
  const auto samples = static_cast<double>(score.samples);
  if (square.derivative == 0) return;
  const bool none_seen =
      samples >= 100 && std::abs(score.derivative) > 7 * score.standard_error + 1e-9;
  const double kurtosis =
      none_seen ? samples : 1 + square.variance / square.derivative / square.derivative;
  const double needed = meetings_needed * kurtosis * kurtosis;
  if (kurtosis <= usual_kurtosis || samples >= needed) return;
  throw Refusal(
      fmt::format("this second derivative rests on pairs of outcomes that each have a chance of {} "
                  "{:.1g}, and {} samples hold too few of them. Take at least {:.0e}, or take "
                  "differences of gradient_estimate on one seed",
                  none_seen ? "under" : "about", 1 / kurtosis, score.samples, 2 * needed));
}

/// The derivative in parameter j, and the second derivative in i and j.
Estimates in_pair(Job job, Workshop& workshop, const std::vector<double>& parameters, std::size_t i,
                  std::size_t j) {
  Line line = Line::along_axis(parameters, j);
  line.second_direction = Line::along_axis(parameters, i).direction;
  job.move_to(line);
  Estimates estimates = workshop.estimate(job, workshop.plan(job));
  if (estimates.results != 1)
    Requirement{job.name, "the number of results", "1"}(static_cast<double>(estimates.results));
  if (i == j) refuse_rare_outcomes(estimates);
  return estimates;
}

HessianEstimate in_all_pairs(const Job& job, const std::vector<double>& parameters) {
  const std::size_t size = parameters.size();
  const auto scope = Call::in_passes(static_cast<double>(size * (size + 1)) / 2);
  Workshop workshop(job.options.threads);

  HessianEstimate all;
  all.hessian.assign(size, std::vector<double>(size));
  all.standard_error = all.hessian;
  all.samples = job.options.samples;
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      Estimates pair;
      try {
        pair = in_pair(job, workshop, parameters, i, j);
      } catch (Refusal& refusal) {
        refusal.add_context(fmt::format("in parameters {} and {}", j, i));
        throw;
      }
      const Estimate& second = pair.entries[second_slope];
      all.hessian[i][j] = all.hessian[j][i] = second.derivative;
      all.standard_error[i][j] = all.standard_error[j][i] = second.standard_error;
      all.value = second.value;
      all.value_standard_error = second.value_standard_error;
      all.biased |= second.biased;
      if (i != j) continue;
      all.gradient.push_back(pair.entries[first_slope].derivative);
      all.gradient_standard_error.push_back(pair.entries[first_slope].standard_error);
    }
  }
  return all;
}

}  // namespace

HessianEstimate estimate_hessian(const char* caller, const CompiledProgram& program,
                                 const std::vector<double>& parameters, const Options& options) {
  check_range(caller, "the number of parameters", std::ssize(parameters), 1, 1000);
  const Job job = second_order_job(caller, program, options);
  HessianEstimate all;
  Call::run(job.options, [&] { return (all = in_all_pairs(job, parameters)).samples; });
  return all;
}

Estimate estimate_second_derivative(const CompiledProgram& program, double parameter,
                                    const Options& options) {
  constexpr const char* name = "second_derivative_estimate";
  if (!std::isfinite(parameter)) Requirement{name, "the parameter", "finite"}(parameter);
  const Job job = second_order_job(name, program, options);
  Workshop workshop(job.options.threads);
  Estimate second;
  Call::run(job.options, [&] {
    second = in_pair(job, workshop, {parameter}, 0, 0).entries[second_slope];
    return second.samples;
  });
  second.slots = 0;
  return second;
}

}  // namespace detail

std::string to_string(const HessianEstimate& estimate) {
  std::string text;
  for (std::size_t i = 0; i < estimate.hessian.size(); ++i) {
    text +=
        (i == 0 ? "" : "\n") + detail::with_errors(estimate.hessian[i], estimate.standard_error[i]);
  }
  return estimate.biased ? text + " (biased)" : text;
}

std::ostream& operator<<(std::ostream& out, const HessianEstimate& estimate) {
  return out << to_string(estimate);
}

}  // namespace triad
