// The chain is walked once without derivatives. Batches then set out from points along it, as the
// samples of an ordinary estimate. So replays, tapes and scores span one batch and not the whole
// chain, and one chain can fill lanes and threads.
#include <triad/estimators/chains/long_run.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <fmt/format.h>

#include <triad/core/error.hpp>
#include <triad/distributions/parameters.hpp>

#include "../workshop.hpp"
#include "memory.hpp"

namespace triad::detail {
namespace {

constexpr std::int64_t fewest_batches = 64;

// The batches' samples are numbered from 0, and must share no streams with the other stages'.
constexpr std::uint64_t first_walk = std::uint64_t{1} << 40U;

std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

void check(const ChainScript& script, const Options& options, const ChainOptions& chain) {
  constexpr std::int64_t most_steps = 1'000'000'000'000;
  checked_parameters(script.caller, script.parameters);
  require_fixed_samples(script.caller, options);
  require_some(script.caller, "the size of the start", script.start.size());
  for (const double x : script.start) not_nan(x, script.caller, "the start");
  check_range(script.caller, "samples", options.samples, 4 * fewest_batches, most_steps);
  check_range(script.caller, "chains", chain.chains, 1,
              std::min<std::int64_t>(options.samples / 32, 4096));
  check_range(script.caller, "memory", chain.memory, 0, options.samples);
  if (chain.burn_in != ChainOptions::a_tenth)
    check_range(script.caller, "burn_in", chain.burn_in, 0, most_steps);
}

void walk(const CompiledProgram& program, ChainScript& script, const Options& options,
          const ChainOptions& chain) {
  const std::int64_t most_cells =
      std::clamp<std::int64_t>((1 << 22) / std::ssize(script.start), 256, 1 << 16);
  const std::int64_t steps = divide_up(options.samples, chain.chains);
  script.cell_length = divide_up(steps, divide_up(most_cells, chain.chains));
  const std::int64_t cells = steps / script.cell_length;
  script.lead = chain.burn_in == ChainOptions::a_tenth ? steps / 10 : chain.burn_in;
  script.rest = cells * script.cell_length;
  script.first_sample = first_walk;
  script.samples = static_cast<std::uint64_t>(chain.chains);
  script.cell_sums.assign(static_cast<std::size_t>(cells * chain.chains), 0);
  script.checkpoints.resize(script.cell_sums.size() * script.start.size());

  const Line line = Line::along_axis(script.parameters, 0);
  Job job(script.caller, program, 0, options);
  job.first_sample = first_walk;
  job.move_to(line);
  ThreadTeam(options.threads).run(script.samples, [&](std::size_t index, std::size_t /*member*/) {
    Workspace workspace;
    Sampler(job, Purpose::estimate, workspace).plain(index);
  });

  for (const double sum : script.cell_sums) {
    if (std::isfinite(sum)) continue;
    throw ProgramError(
        fmt::format("{}: the step's terms reached {}, but must stay finite", script.caller, sum));
  }
}

/// Gets the script ready for the batches, and returns their options.
Options plan_batches(const CompiledProgram& program, ChainScript& script, const Options& asked,
                     const ChainOptions& chain) {
  check(script, asked, chain);
  Options options = for_one_call(script.caller, asked);
  // Batches are few, and how long they are is measured on jumps.
  options.sampling = Sampling::independent;
  if (options.method == Method::automatic) options.method = Method::triples;
  walk(program, script, options, chain);
  const std::int64_t least = memory_of_terms(script, options.samples);
  if (chain.chains > 1 && 4 * least > options.samples / chain.chains) {
    throw Refusal(fmt::format(
        "{}: each of the {} chains stays correlated for most of its {} steps. Take fewer chains, "
        "or "
        "raise the option samples. If chains settle in different places for good, there is no one "
        "long-run average: estimate a program that takes a fixed number of steps",
        script.caller, chain.chains, options.samples / chain.chains));
  }
  const std::int64_t memory = chain.memory == 0
                                  ? memory_of_derivative(program, script, options, least)
                                  : std::max(chain.memory, least);

  // Longer batches spend less on their lead, but share their replays and scores among more steps.
  const std::int64_t batches = std::max(options.samples / (4 * memory), fewest_batches);
  script.stage = ChainScript::Stage::batch;
  script.lead = memory;
  script.rest = divide_up(options.samples, batches);
  script.first_sample = 0;
  script.samples = static_cast<std::uint64_t>(batches);
  options.samples = batches;
  return options;
}

template <class E>
LongRun<E> in_steps(const E& of_batches, const ChainScript& script, const ChainOptions& chain) {
  LongRun<E> estimate{of_batches, of_batches.samples, script.lead};
  estimate.samples *= script.rest;
  estimate.biased |= chain.memory != 0;
  return estimate;
}

}  // namespace

LongRun<Estimate> long_run_derivative(const CompiledProgram& program, ChainScript& script,
                                      const Options& options, const ChainOptions& chain) {
  Job job(script.caller, program, 0, plan_batches(program, script, options, chain));
  const Line line = Line::along_axis(script.parameters, 0);
  job.move_to(line);
  auto estimate = in_steps(Workshop::run(job).entries[0], script, chain);
  estimate.variance *= static_cast<double>(script.rest);
  estimate.variance_standard_error *= static_cast<double>(script.rest);
  return estimate;
}

LongRun<GradientEstimate> long_run_gradient(const CompiledProgram& program, ChainScript& script,
                                            const Options& options, const ChainOptions& chain) {
  const Options batches = plan_batches(program, script, options, chain);
  auto estimate = in_steps(
      estimate_jacobian(script.caller, program, script.parameters, batches).row(0), script, chain);
  for (double& variance : estimate.variance) variance *= static_cast<double>(script.rest);
  for (double& error : estimate.variance_standard_error) error *= static_cast<double>(script.rest);
  return estimate;
}

}  // namespace triad::detail
