#include "tuning.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include <triad/core/error.hpp>
#include <triad/core/large_stack.hpp>
#include <triad/core/plain_math.hpp>

namespace triad::detail {
namespace {

/// Of the derivative, for each entry. An allowance for unseen samples would swamp so few.
std::vector<double> variances_of(const Job& job, const Samples& samples) {
  Options options{.samples = job.options.samples, .covariance_limit = 0};
  // A handful of blocks would say too little.
  if (samples.count() >= 8 * block_size) options.sampling = job.options.sampling;
  Summaries summaries;
  job.program.summarise(samples, options, summaries);
  std::vector<double> variances;
  for (Summary& summary : summaries.entries) {
    summary.rebase(summary.moments.mean(Summary::value));
    variances.push_back(summary.covariance(Summary::derivative, Summary::derivative));
  }
  return variances;
}

double total_variance(const Job& job, const Samples& samples) {
  const std::vector<double> variances = variances_of(job, samples);
  return std::accumulate(variances.begin(), variances.end(), 0.0);
}

/// Whether many samples share in the variance of each result. If a few carry it, they carry the
/// score's too, which is then likely to be far larger than it looks.
bool results_vary_evenly(const Samples& samples) {
  constexpr double fewest_sharing = 6;
  const auto count = static_cast<double>(samples.count());
  for (std::size_t i = 0; i < samples.results(); ++i) {
    const std::span values(samples.values(i), samples.count());
    const auto moments = Moments<1>::of<double>({values.data()}, values.size());
    double kurtosis = 0;
    for (const double value : values)
      kurtosis += std::pow(std::pow(value - moments.mean(0), 2) / moments.variance(0), 2) / count;
    if (!(fewest_sharing * kurtosis < count)) return false;
  }
  return true;
}

struct Trial {
  Samples samples;
  double effort;  ///< For each sample.
  double variance;
  ControlPlan controls;
  std::vector<ControlTerms> control_terms;

  [[nodiscard]] double cost() const { return variance * effort; }
};

Trial try_out(const Job& job, bool in_lanes, Workspace& workspace, std::size_t count) {
  Sampler sampler(job, Purpose::pilot, workspace);
  Samples samples;
  call_on_large_stack([&] { samples = sampler.many(0, count, in_lanes); });
  const double variance = total_variance(job, samples);
  return {std::move(samples), sampler.effort(), variance, sampler.control_plan(),
          sampler.control_terms()};
}

Job with_scores(Job job) {
  job.options.method = Method::hybrid;
  // Strata do little for scores, and triples are judged on few samples first.
  job.options.sampling = Sampling::independent;
  return job;
}

/// That of Method::hybrid, or infinity if it is no choice.
double cost_of_scores(const Job& job, const Plan& plan, Workspace& workspace) {
  // With few draws, few jumps compete.
  if (!job.method_is_open || !job.uses_triples() || job.program.keeps_all_jumps ||
      job.planned_samples < 1024 || plan.steps_per_sample < std::int64_t{2} * plan.slots ||
      plan.steps_per_sample > pilot_step_budget / 16 || plan.has_checked_weights ||
      plan.meets_boundaries || plan.may_hide_step)
    return infinity;
  const Job scored = with_scores(job);
  try {
    const bool in_lanes = plan.use_lanes && scored.lane_kind().make;
    const auto count =
        std::clamp<std::int64_t>(affordable_pilots(job, plan), in_lanes ? 96 : 64, 256);
    const Trial trial = try_out(scored, in_lanes, workspace, static_cast<std::size_t>(count));
    const bool has_scores =
        std::ranges::any_of(std::span(trial.samples.scores(), trial.samples.count()),
                            [](double score) { return score != 0; });
    return has_scores && results_vary_evenly(trial.samples) ? trial.cost() : infinity;
  } catch (const Refusal&) {
    return infinity;
  }
}

/// Gives the trial the controls that fit it, or none if they would not pay for their time.
void choose_controls(const Job& job, Trial& trial) {
  const std::size_t count = trial.samples.count();
  ControlPlan plan = std::exchange(trial.controls, {});
  if (plan.sites == 0) return;
  plan.takes_new_sites = false;
  Samples controlled = trial.samples;
  const std::span derivatives(controlled.derivatives(0), count);
  plan.variance_without = Moments<1>::of<double>({derivatives.data()}, count).variance(0);
  plan.multiples = fit_controls(trial.control_terms, derivatives);
  for (std::size_t i = 0; i < count; ++i) {
    derivatives[i] -= std::inner_product(plan.multiples.begin(), plan.multiples.end(),
                                         trial.control_terms[i][Controls::excess].begin(), 0.0);
  }
  // A fit flatters the samples that it was made on.
  const double share =
      static_cast<double>(plan.sites * ControlPlan::knots) / static_cast<double>(count);
  const double variance = total_variance(job, controlled) * (1 + share) / (1 - share);
  if (variance * effort_with_controls < trial.variance)
    trial = {std::move(controlled), trial.effort * effort_with_controls, variance, plan, {}};
}

// Pruning adds a variance that falls as 1 / K, and shows in the difference between one slot and all
// of them on the same samples. Returns the cost of the number that it chooses.
double choose_slots(const Job& job, Plan& plan, Workspace& workspace, const Trial& fine) {
  const int most = job.options.slots;
  Job with_one = job;
  with_one.options.slots = 1;
  with_one.controls = fine.controls;
  Trial coarse = try_out(with_one, true, workspace, fine.samples.count());
  Samples& gaps = coarse.samples;
  gaps.require_results(fine.samples.results());
  const std::size_t cells = gaps.results() * gaps.directions() * gaps.count();
  std::transform(fine.samples.derivatives(0), fine.samples.derivatives(0) + cells,
                 gaps.derivatives(0), gaps.derivatives(0), std::minus());
  gaps.widen(gaps.directions(), false);
  const double from_pruning = total_variance(job, gaps);

  const auto cost = [&](int slots) {
    return (fine.variance + from_pruning * (1.0 / slots - 1.0 / most)) *
           std::lerp(coarse.effort, fine.effort, (slots - 1.0) / (most - 1));
  };
  plan.slots = most;
  for (int slots = most / 2; slots > 0; slots /= 2) {
    if (cost(slots) < cost(plan.slots)) plan.slots = slots;
  }
  return cost(plan.slots);
}

}  // namespace

std::int64_t affordable_pilots(const Job& job, const Plan& plan) {
  const std::int64_t most = std::min({job.planned_samples / 64, std::int64_t{largest_chunk},
                                      pilot_step_budget / (plan.steps_per_sample + 1)});
  // Whole batches of the widest lanes.
  return most < 32 ? most : most / 32 * 32;
}

std::vector<double> pilot_variances(const Job& job, const Plan& plan, Workspace& workspace,
                                    std::size_t count) {
  return variances_of(job, try_out(job, plan.use_lanes, workspace, count).samples);
}

// Scores win where a jump spreads over much of a program's state, and many compete for each slot.
// Triples are slow just there, so the first pilots may settle it.
void tune_draws(const Job& job, Plan& plan, Workspace& workspace) {
  constexpr std::size_t few = 32;
  constexpr double least_gain_from_scores = 2;
  if (!job.lanes_carry_jumps()) return;
  const double bar = least_gain_from_scores * cost_of_scores(job, plan, workspace);
  double cost = plan.rough_cost;

  const auto count = static_cast<std::size_t>(affordable_pilots(job, plan));
  // A scalar has its slots side by side in a pack, and keeps them all.
  const bool slots_matter = job.slots_are_open && plan.use_lanes && job.options.slots > 1;
  const bool controls_matter = job.slots_are_open && block_of(job.options) > 1 &&
                               count >= 8 * block_size && plan.entries == 1 &&
                               job.many.recording.sweep == Sweep::none;
  // A rough cost may be too high, and strata and controls may yet lower it.
  const bool is_settled = cost > 3 * bar;
  if (!is_settled && count >= few && (slots_matter || controls_matter || bar < 8 * cost)) {
    Job probing = job;
    if (controls_matter)
      probing.controls = {.steps = std::max(plan.steps_of_run, 1.0), .takes_new_sites = true};
    Trial fine = try_out(probing, plan.use_lanes, workspace, count);
    choose_controls(job, fine);
    plan.controls = fine.controls;
    cost = slots_matter ? choose_slots(job, plan, workspace, fine) : fine.cost();
  }
  if (cost <= (count < few ? 2 : 1) * bar) return;
  plan = run_pilots(with_scores(job), workspace, 2);
  plan.prefers_scores = true;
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
