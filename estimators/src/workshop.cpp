#include "workshop.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include <triad/core/large_stack.hpp>

#include "sampling/call.hpp"
#include "tuning.hpp"

namespace triad::detail {

Plan Workshop::plan(const Job& job) {
  Plan plan = run_pilots(job, for_pilots());
  tune_draws(job, plan, for_pilots());
  plan_boundaries(job, plan, for_pilots());
  return plan;
}

Estimates Workshop::estimate(Job job, const Plan& plan, std::span<const KeptBaseline> kept) {
  job.follow(plan);
  Call::mention(std::array{job.parameter, job.options.step, static_cast<double>(job.first_sample)});
  if (const Line* const line = job.many.line) {
    Call::mention(line->through);
    Call::mention(line->direction);
  }
  const auto make_worker = [&](std::size_t member) -> ChunkWorker {
    return [&, sampler = std::make_shared<Sampler>(job, Purpose::estimate, spaces_[member])](
               std::int64_t first, std::size_t count, Summaries& out) {
      job.program.summarise(sampler->many(static_cast<std::uint64_t>(first), count, plan.use_lanes),
                            job.options, out);
    };
  };
  const std::int64_t chunk = chunk_size(job.options, plan.use_lanes ? job.lane_kind().lanes : 1,
                                        plan.steps_per_sample, plan.entries);
  Estimates estimates = estimate_in_chunks(job.options, chunk, team_, make_worker, kept);
  for (Estimate& each : estimates.entries) {
    if (plan.controls.sites > 0) {
      each.variance =
          allowing_for_unseen(each.variance, plan.controls.variance_without, each.samples);
      each.standard_error = std::sqrt(each.variance / static_cast<double>(each.samples));
    }
    each.used_lanes = plan.use_lanes;
    each.slots = job.uses_triples() ? plan.slots : 0;
  }
  estimates.steps_per_sample = plan.steps_per_sample;
  return estimates;
}

Estimates Workshop::run(const Job& job) {
  Workshop workshop(job.options.threads);
  std::optional<Plan> plan;
  return take_samples(job.name, job.options, Passes::one,
                      [&](std::int64_t first, std::int64_t count) {
                        Estimates estimates;
                        const auto take = [&] {
                          if (!plan) plan = workshop.plan(job);
                          estimates = workshop.estimate(job.stage(first, count), *plan);
                        };
                        // One change of stack then serves all the steps.
                        job.options.threads == 1 ? call_on_large_stack(std::ref(take)) : take();
                        return estimates;
                      });
}

}  // namespace triad::detail
