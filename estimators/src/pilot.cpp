#include "pilot.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <ranges>
#include <utility>
#include <vector>

#include <triad/core/error.hpp>
#include <triad/core/large_stack.hpp>

#include "hidden_steps.hpp"
#include "sampling/call.hpp"
#include "weighted_sums.hpp"

namespace triad::detail {
namespace {

bool close(double a, double b, double tolerance) {
  return std::abs(a - b) <= tolerance * (std::abs(a) + std::abs(b) + 1e-5);
}

/// Whether the values of `sample` agree with those in one lane of `batch`.
bool values_agree(const Samples& sample, const Samples& batch, std::size_t lane, double tolerance) {
  if (sample.results() != batch.results()) return false;
  for (std::size_t i = 0; i < sample.results(); ++i) {
    if (!close(*sample.values(i), batch.values(i)[lane], tolerance)) return false;
  }
  return true;
}

bool agree(const Samples& sample, const Samples& batch, std::size_t lane, double tolerance) {
  if (!values_agree(sample, batch, lane, tolerance)) return false;
  for (std::size_t i = 0; i < sample.results(); ++i) {
    for (std::size_t j = 0; j < sample.directions(); ++j) {
      if (!close(*sample.derivatives(i, j), batch.derivatives(i, j)[lane], tolerance)) return false;
    }
  }
  return true;
}

constexpr double rounding = 1e-7;

Samples repeatable_sample(Sampler& sampler, const Job& job, std::uint64_t index) {
  const Trail& trail = sampler.scalar_runner().state.trail;
  Samples sample = sampler.one(index);
  const std::uint64_t decisions = trail.here().hash;
  if (!agree(sample, sampler.one(index), 0, 0) || decisions != trail.here().hash)
    throw_not_repeatable();
  if (job.uses_differences()) return sample;

  const Samples& plain = sampler.plain(index);
  if (!values_agree(sample, plain, 0, rounding)) {
    throw ProgramError(
        "the program's value changes when its numbers carry derivatives. It must use no outside "
        "randomness, a function given to propagate must have no side effects, the result must not "
        "depend on delta() or jumps(), and the compiler must not fuse arithmetic "
        "(-ffp-contract=off, which triad::triad sets)");
  }
  for (std::size_t i = 0; i < plain.results(); ++i) {
    if (*plain.derivatives(i) != 0) throw_foreign_delta();
  }
  return sample;
}

// Lanes are several times faster, so they pay if a third of the batches finish in them. Their exp
// and log may differ from the scalars' in the last bit, so they are also ruled out where that
// changes a result, as an exact tie can.
bool lanes_pay(Sampler& sampler, const Job& job, const std::vector<Samples>& scalars) {
  const std::int64_t batches = std::clamp<std::int64_t>(job.planned_samples / 1024, 1, 6);
  std::int64_t finished = 0;
  for (std::int64_t b = 0; b < batches && 3 * finished < batches; ++b) {
    const std::size_t first = static_cast<std::size_t>(b) * job.lane_kind().lanes;
    const Samples* const batch = sampler.in_lanes(first);
    if (batch == nullptr) continue;
    ++finished;
    for (std::size_t i = first; i < std::min(first + batch->count(), scalars.size()); ++i) {
      if (!agree(scalars[i], *batch, i - first, rounding)) return false;
    }
  }
  return 3 * finished >= batches;
}

double rough_variance(const std::vector<Samples>& samples) {
  const std::size_t entries = samples[0].results() * samples[0].directions();
  const auto count = static_cast<double>(samples.size());
  double squares = 0;
  // Neighbours' differences need no mean.
  for (const auto& [one, next] : std::views::pairwise(samples)) {
    one.require_results(next.results());
    for (std::size_t i = 0; i < entries; ++i)
      squares += std::pow(one.slopes()[i] - next.slopes()[i], 2);
  }
  return squares / (2 * count);
}

const char* bar_to_lanes(const Job& job, const Plan& plan, bool fits_on_stack) {
  if (job.options.textbook) return "textbook mode runs one sample at a time";
  if (!job.options.lanes) return "the option lanes is off, or the parameters are too many";
  if (!job.lane_kind().make) return "the program is not generic: take (auto p, auto& rng)";
  if (!fits_on_stack) return "the program's locals would not fit on the stack";
  if (plan.boundaries.hides_step) return "the program builds a step from continuous operations";
  if (std::cmp_less(job.options.samples, job.lane_kind().lanes))
    return "there are fewer samples than lanes";
  return nullptr;
}

}  // namespace

Plan run_pilots(const Job& job, Workspace& workspace) {
  return run_pilots(job, workspace, std::clamp<std::int64_t>(job.planned_samples / 512, 8, 32));
}

Plan run_pilots(Job job, Workspace& workspace, std::int64_t count) {
  // The checks find these samples again by their indices alone.
  job.options.sampling = Sampling::independent;
  Sampler sampler(job, Purpose::pilot, workspace);
  Runner<double>& runner = sampler.scalar_runner();
  Plan plan;
  std::vector<Samples> samples;
  std::vector<std::uint64_t> with_pole;
  std::vector<std::uint64_t> without_pole;
  const bool fits_in_lanes = fits_when_widened([&] {
    while (std::ssize(samples) < count &&
           sampler.steps() + std::ssize(samples) * static_cast<std::int64_t>(plan.entries) <
               pilot_step_budget) {
      std::vector<SingularArgument> arguments;
      const ScopedValue scope(runner.state.singular_arguments, &arguments);
      samples.push_back(repeatable_sample(sampler, job, samples.size()));
      Call::mention(std::span(samples.back().values(0), samples.back().results()));
      plan.entries = samples[0].results() * samples[0].directions();
      plan.has_checked_weights |= runner.state.weighted_draws > 0 && job.must_be_unbiased();
      plan.meets_boundaries |= runner.state.needs_boundaries;
      plan.steps_of_run +=
          (static_cast<double>(runner.state.trail.steps_taken()) - plan.steps_of_run) /
          static_cast<double>(samples.size());
      const bool has_pole = std::ranges::any_of(arguments, &SingularArgument::is_moving_pole);
      (has_pole ? with_pole : without_pole).push_back(job.first_sample + samples.size() - 1);
    }
  });
  plan.may_hide_step = !with_pole.empty();
  // A few pilots are too few to sweep from.
  for (std::size_t i = samples.size(); with_pole.size() + without_pole.size() < 8; ++i)
    without_pole.push_back(job.first_sample + i);
  with_pole.insert(with_pole.end(), without_pole.begin(), without_pole.end());
  plan.steps_per_sample =
      sampler.steps() / (2 * std::ssize(samples)) + static_cast<std::int64_t>(plan.entries - 1);
  plan.slots = job.options.slots;

  call_on_large_stack([&] {
    if (plan.may_hide_step && job.must_be_unbiased() && !samples[0].remarks.biased) {
      RunRequest<double> request = job.request(Purpose::pilot);
      request.many.recording = {};
      plan.boundaries.hides_step =
          hides_step(runner, request, with_pole, pilot_step_budget, job.program.second_order);
      if (plan.boundaries.hides_step && !request.finds_boundaries)
        refuse_hidden_step(job.program.second_order);
    }
    if (plan.has_checked_weights) require_weighted_sums(runner, job.request(Purpose::pilot));
    plan.bar_to_lanes = bar_to_lanes(job, plan, fits_in_lanes);
    Sampler in_lanes(job, Purpose::pilot, workspace);
    plan.use_lanes = plan.bar_to_lanes == nullptr && lanes_pay(in_lanes, job, samples);
    plan.rough_cost = rough_variance(samples) * (plan.use_lanes ? in_lanes : sampler).effort();
  });
  return plan;
}

}  // namespace triad::detail
