#include "tuning.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include <triad/core/error.hpp>
#include <triad/core/large_stack.hpp>

namespace triad::detail {
namespace {

// The time of a step, in units of what one more slot adds to it in lanes.
constexpr double time_in_dual_lanes = 2;
constexpr double time_in_lanes_but_for_slots = 5;
constexpr double time_of_replay = 8;
constexpr double time_of_scalar = 30;

/// Of the derivatives, with the best constant baseline.
std::vector<Summary> summaries_of(const Job& job, const Samples& samples) {
  Options options{.samples = job.options.samples, .covariance_limit = 0};
  // A handful of blocks would say too little.
  if (samples.count() >= 8 * block_size) options.sampling = job.options.sampling;
  Summaries summaries;
  job.program.summarise(samples, options, summaries);
  for (Summary& summary : summaries.entries) summary.rebase(summary.moments.mean(Summary::value));
  return std::move(summaries.entries);
}

double total_variance(const Job& job, const Samples& samples) {
  const std::vector<double> variances = variances_of(job, samples);
  return std::accumulate(variances.begin(), variances.end(), 0.0);
}

/// Whether many samples share in the variance of each result. If a few carry it, they carry the
/// score's too, which is then likely to be far larger than it looks.
bool results_vary_evenly(const Samples& samples) {
  constexpr double largest_kurtosis = 6;
  const auto count = static_cast<double>(samples.count());
  for (std::size_t i = 0; i < samples.results(); ++i) {
    const std::span values(samples.values(i), samples.count());
    const auto moments = Moments<1>::of<double>({values.data()}, values.size());
    double kurtosis = 0;
    for (const double value : values)
      kurtosis += std::pow(std::pow(value - moments.mean(0), 2) / moments.variance(0), 2) / count;
    if (!(kurtosis < largest_kurtosis)) return false;
  }
  return true;
}

double time_of_sample(const Job& job, const Plan& plan) {
  const auto own = static_cast<double>(plan.steps_of_run);
  if (plan.use_lanes)
    return own * (job.lanes_carry_jumps() ? time_in_lanes_but_for_slots + plan.slots
                                          : time_in_dual_lanes);
  return own * time_of_scalar +
         std::max(static_cast<double>(plan.steps_per_sample) - own, 0.0) * time_of_replay;
}

}  // namespace

std::int64_t affordable_pilots(const Job& job, const Plan& plan) {
  return std::min({job.planned_samples / 64, std::int64_t{largest_chunk},
                   pilot_step_budget / (plan.steps_per_sample + 1)});
}

Samples pilot_samples(const Job& job, const Plan& plan, Workspace& workspace, std::size_t count) {
  Samples samples;
  call_on_large_stack(
      [&] { samples = Sampler(job, Purpose::pilot, workspace).many(0, count, plan.use_lanes); });
  return samples;
}

std::vector<double> variances_of(const Job& job, const Samples& samples) {
  std::vector<double> variances;
  for (const Summary& summary : summaries_of(job, samples))
    variances.push_back(summary.variance(Summary::derivative));
  return variances;
}

// Scores win where a jump spreads over much of the program's state, and many compete for each slot.
// Few pilots understate a variance, so triples are judged on few, and scores on more.
void consider_scores(const Job& job, Plan& plan, Workspace& workspace) {
  constexpr std::size_t pilots_of_triples = 32;
  constexpr std::size_t pilots_of_scores = 128;
  constexpr double least_gain = 1.5;
  if (!job.method_is_open || !job.uses_triples() || job.program.keeps_all_jumps ||
      job.planned_samples < 1024 || plan.steps_of_run < 8 * plan.slots ||
      plan.has_checked_weights || plan.steps_per_sample > pilot_step_budget / 16 ||
      plan.meets_boundaries || plan.may_hide_step)
    return;

  Job of_triples = job;
  of_triples.options.sampling = Sampling::independent;
  Job of_scores = of_triples;
  of_scores.options.method = Method::hybrid;
  Plan scored = plan;
  scored.prefers_scores = true;
  scored.steps_per_sample = plan.steps_of_run;
  Samples samples;
  try {
    call_on_large_stack([&] {
      scored.use_lanes = plan.bar_to_lanes == nullptr && of_scores.lane_kind().make &&
                         Sampler(of_scores, Purpose::pilot, workspace).in_lanes(0) != nullptr;
    });
    if (time_of_sample(of_scores, scored) >= time_of_sample(job, plan)) return;
    samples = pilot_samples(of_scores, scored, workspace,
                            scored.use_lanes ? pilots_of_scores : pilots_of_triples);
    const double cost = total_variance(of_scores, samples) * time_of_sample(of_scores, scored);
    const Samples rivals = pilot_samples(of_triples, plan, workspace, pilots_of_triples);
    if (!results_vary_evenly(samples) ||
        !(least_gain * cost < total_variance(of_triples, rivals) * time_of_sample(job, plan)))
      return;
    of_scores.options.sampling = job.options.sampling;
    plan = run_pilots(of_scores, workspace, 2);
    plan.prefers_scores = true;
  } catch (const Refusal&) {
    // Triples may not refuse it.
  }
}

// Pruning adds a variance that falls as 1 / K, and shows in the difference between one slot and all
// of them on the same samples. A scalar has its slots side by side in a pack, and keeps them all.
int cheapest_slots(const Job& job, const Plan& plan, Workspace& workspace) {
  // A tape and its sweeps take longer.
  const double fixed_time =
      job.many.recording.sweep == Sweep::none ? time_in_lanes_but_for_slots : 16;
  const int most = job.options.slots;
  const auto count = static_cast<std::size_t>(affordable_pilots(job, plan));
  if (!job.lanes_carry_jumps() || plan.prefers_scores || !job.slots_are_open || !plan.use_lanes ||
      most == 1 || count < 32)
    return most;

  const auto pilots_with = [&](int slots) {
    Job trial = job;
    trial.options.slots = slots;
    return pilot_samples(trial, plan, workspace, count);
  };
  const Samples fine = pilots_with(most);
  Samples gaps = pilots_with(1);
  gaps.require_results(fine.results());
  const std::size_t cells = fine.results() * fine.directions() * count;
  std::transform(fine.derivatives(0), fine.derivatives(0) + cells, gaps.derivatives(0),
                 gaps.derivatives(0), std::minus());
  gaps.widen(gaps.directions(), false);
  const double unpruned = total_variance(job, fine);
  const double from_pruning = total_variance(job, gaps);

  const auto cost = [&](int slots) {
    return (unpruned + from_pruning * (1.0 / slots - 1.0 / most)) * (fixed_time + slots);
  };
  int best = most;
  for (int slots = most / 2; slots > 0; slots /= 2) {
    if (cost(slots) < cost(best)) best = slots;
  }
  return best;
}

// Seeking a share c of the terms adds about (1/c - 1) × their squares to the variance.
void plan_boundaries(Job job, Plan& plan, Workspace& workspace) {
  // Pilots may have missed a rare step.
  constexpr double least_effort = 0.125;
  const auto count = static_cast<std::size_t>(affordable_pilots(job, plan));
  if ((!plan.meets_boundaries && !plan.boundaries.hides_step) || count < 32 || job.options.textbook)
    return;

  job.boundaries = plan.boundaries;
  job.options.sampling = Sampling::independent;
  Sampler sampler(job, Purpose::pilot, workspace);
  Samples samples;
  std::vector<double> importances;
  double squares = 0;
  double steps_of_terms = 0;
  call_on_large_stack([&] {
    for (std::size_t i = 0; i < count; ++i) {
      const Samples& sample = sampler.one(i);
      if (i == 0) samples.reshape(sample.results(), count, sample.directions());
      samples.place(sample, i);
      const BoundaryTally& tally = sampler.boundary_tally();
      importances.push_back(tally.importance);
      squares += tally.squares / static_cast<double>(count);
      steps_of_terms += static_cast<double>(tally.steps - tally.steps_of_survey);
    }
  });
  const auto upper_quartile = importances.begin() + std::ssize(importances) * 3 / 4;
  std::nth_element(importances.begin(), upper_quartile, importances.end());
  plan.boundaries.usual_importance = *upper_quartile;

  const double other_variance = total_variance(job, samples) - squares;
  const double other_steps = static_cast<double>(sampler.steps()) - steps_of_terms;
  if (other_variance * steps_of_terms > squares * other_steps) {
    plan.boundaries.effort = std::max(
        std::sqrt(squares * other_steps / (other_variance * steps_of_terms)), least_effort);
  }
}

}  // namespace triad::detail
