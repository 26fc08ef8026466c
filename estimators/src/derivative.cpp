#include <triad/estimators/derivative.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>

#include <triad/core/error.hpp>
#include <triad/core/large_stack.hpp>
#include <triad/estimators/summary.hpp>

#include "job.hpp"
#include "pilot.hpp"
#include "sampler.hpp"

namespace triad::detail {

std::vector<Estimate> estimate(const char* caller, const CompiledProgram& program, double parameter,
                               const Options& options) {
  Job job(caller, program, parameter, options);
  const Plan plan = run_pilots(job, std::clamp<std::int64_t>(options.samples / 512, 8, 32));
  job.options.slots = plan.slots;

  const auto make_worker = [&]() -> ChunkWorker {
    return [&, sampler = std::make_shared<Sampler>(job, Purpose::estimate)](
               std::int64_t first, std::size_t count, Summaries& out) {
      const Samples& samples =
          sampler->many(static_cast<std::uint64_t>(first), count, plan.use_lanes);
      out.remarks = samples.remarks;
      out.entries.resize(samples.results());
      for (std::size_t i = 0; i < samples.results(); ++i) {
        out.entries[i] =
            program.summarise(samples.values(i), samples.derivatives(i), samples.scores(), count);
      }
    };
  };
  auto estimates = estimate_in_chunks(
      job.options,
      chunk_size(job.options, plan.use_lanes ? job.lane_kind().lanes : 1, plan.steps_per_sample),
      make_worker);
  for (Estimate& each : estimates) {
    each.used_lanes = plan.use_lanes;
    each.slots = job.uses_triples() ? plan.slots : 0;
  }
  return estimates;
}

Snapshot one_triple(const CompiledProgram& program, double parameter, Options options) {
  constexpr const char* caller = "stochastic_triple";
  options.samples = 2;
  const Job job(caller, program, parameter, options);
  const DrawMode mode = mode_of(job.options.method);
  if (mode == DrawMode::plain || mode == DrawMode::score) {
    Requirement{caller, "method",
                "triples, pathwise, smoothed or straight_through, which give a triple"}(
        name_of(job.options.method));
  }
  run_pilots(job, 2);
  Snapshot triple;
  call_on_large_stack([&] { Sampler(job, Purpose::estimate).one(0, &triple); });
  return triple;
}

}  // namespace triad::detail
