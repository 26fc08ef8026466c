#include "pilot.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <triad/core/error.hpp>
#include <triad/core/large_stack.hpp>
#include <triad/core/moments.hpp>

#include "hidden_steps.hpp"
#include "sampler.hpp"

namespace triad::detail {
namespace {

constexpr std::int64_t step_budget = 2'000'000;

using Row = const double* (Samples::*)(std::size_t) const;

/// Whether a row of `sample` agrees, for every result, with that of one lane of `batch`.
bool agree(Row row, const Samples& sample, const Samples& batch, std::size_t lane,
           double tolerance) {
  if (sample.results() != batch.results()) return false;
  for (std::size_t i = 0; i < sample.results(); ++i) {
    const double a = *(sample.*row)(i);
    const double b = (batch.*row)(i)[lane];
    if (!(std::abs(a - b) <= tolerance * (std::abs(a) + std::abs(b) + 1e-5))) return false;
  }
  return true;
}

bool agree(const Samples& sample, const Samples& batch, std::size_t lane, double tolerance) {
  return agree(&Samples::values, sample, batch, lane, tolerance) &&
         agree(&Samples::derivatives, sample, batch, lane, tolerance);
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
  if (!agree(&Samples::values, sample, plain, 0, rounding)) {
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
  const std::int64_t batches = std::clamp<std::int64_t>(job.options.samples / 1024, 1, 6);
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

Samples pilots_in_lanes(Job job, int slots, std::int64_t count) {
  job.options.slots = slots;
  return Sampler(job, Purpose::pilot).many(0, static_cast<std::size_t>(count), true);
}

// Pruning adds a variance that falls as 1 / K, and shows in the difference between one slot and all
// of them on the same samples. A scalar has its slots side by side in a pack, and keeps them all.
int cheapest_slots(const Job& job, const Plan& plan) {
  constexpr double fixed_time = 6;  // Of a run in lanes, in slots: 2 to 12 on the benchmarks.
  const int most = job.options.slots;
  const std::int64_t count = std::min(
      {job.options.samples / 64, std::int64_t{1024}, step_budget / (plan.steps_per_sample + 1)});
  if (!job.uses_triples() || !job.slots_are_open || !plan.use_lanes || count < 32) return most;

  const auto fine = pilots_in_lanes(job, most, count);
  const auto coarse = pilots_in_lanes(job, 1, count);
  double unpruned = 0;
  double from_pruning = 0;
  for (std::size_t i = 0; i < fine.results(); ++i) {
    auto moments =
        Moments<2>::of<double>({fine.derivatives(i), coarse.derivatives(i)}, fine.count());
    moments.shear(1, 0, -1);
    unpruned += moments.variance(0);
    from_pruning += moments.variance(1);
  }

  const auto cost = [&](int slots) {
    return (unpruned + from_pruning * (1.0 / slots - 1.0 / most)) * (fixed_time + slots);
  };
  int best = most;
  for (int slots = most / 2; slots > 0; slots /= 2) {
    if (cost(slots) < cost(best)) best = slots;
  }
  return best;
}

}  // namespace

Plan run_pilots(const Job& job, std::int64_t count) {
  Sampler sampler(job, Purpose::pilot);
  Runner<double>& runner = sampler.scalar_runner();
  Plan plan;
  std::vector<Samples> samples;
  bool may_hide_step = false;
  const bool fits_in_lanes = fits_when_widened([&] {
    while (std::ssize(samples) < count && sampler.steps() < step_budget) {
      std::vector<SingularArgument> arguments;
      const ScopedValue scope(runner.state.singular_arguments, &arguments);
      samples.push_back(repeatable_sample(sampler, job, samples.size()));

      may_hide_step |= std::any_of(arguments.begin(), arguments.end(), [](const auto& argument) {
        return argument.pole && argument.delta != 0;
      });
    }
  });
  plan.steps_per_sample = sampler.steps() / (2 * std::ssize(samples)) +
                          static_cast<std::int64_t>(samples[0].results() - 1);

  call_on_large_stack([&] {
    if (may_hide_step && !is_biased(job.options.method) && !samples[0].remarks.biased) {
      refuse_hidden_steps(runner, job.request(Purpose::pilot), step_budget);
    }
    const RunnerKind& lanes = job.lane_kind();
    plan.use_lanes = job.options.lanes && lanes.make && fits_in_lanes &&
                     job.options.samples >= static_cast<std::int64_t>(lanes.lanes) &&
                     lanes_pay(sampler, job, samples);
    plan.slots = cheapest_slots(job, plan);
  });
  return plan;
}

}  // namespace triad::detail
