#include "job.hpp"

#include <bit>
#include <cmath>
#include <string>

#include <fmt/format.h>

#include <triad/core/error.hpp>

namespace triad::detail {
namespace {

DrawMode mode_of(Method method) {
  switch (method) {
    case Method::triples:
      return DrawMode::lockstep;
    case Method::reinforce:
    case Method::reinforce_without_baseline:
      return DrawMode::score;
    case Method::pathwise:
      return DrawMode::pathwise;
    case Method::smoothed:
      return DrawMode::smoothed;
    case Method::finite_difference:
    case Method::finite_difference_independent:
      break;
  }
  return DrawMode::plain;
}

void check_options(const char* caller, const Options& options, int slots) {
  const auto check = [&](const char* name, std::int64_t value, std::int64_t lowest,
                         std::int64_t highest) {
    if (value >= lowest && value <= highest) return;
    const std::string range = fmt::format("in [{}, {}]", lowest, highest);
    Requirement{caller, name, range.c_str()}(static_cast<double>(value));
  };
  check("threads", options.threads, 0, 65'536);
  check("method", static_cast<int>(options.method), 0, static_cast<int>(Method::smoothed));
  check("slots", options.slots, 0, slots);
  check("replays", options.replays, 1, 65'536);
  check("max_steps", options.max_steps, 1, 1'000'000'000'000'000);
  check("history", options.history, 1, 1 << 26);
  if (!(options.step >= 0 && std::isfinite(options.step))) {
    Requirement{caller, "step", "finite and at least 0"}(options.step);
  }
}

}  // namespace

Job::Job(const char* caller, const CompiledProgram& compiled, double at, const Options& asked)
    : program(compiled), parameter(at), options(asked), slots_are_open(asked.slots == 0) {
  if (current_run != nullptr) {
    throw ProgramError(fmt::format(
        "{} was called from inside a program, where the two derivatives would be confused. Draw "
        "the inner samples in a loop on the program's own rng",
        caller));
  }
  if (!std::isfinite(parameter)) Requirement{caller, "the parameter", "finite"}(parameter);
  check_options(caller, options, program.slots);

  if (options.slots == 0) options.slots = program.slots;
  if (options.step == 0) options.step = parameter == 0 ? 0.01 : 0.01 * std::abs(parameter);
  if (uses_differences() && parameter + options.step == parameter) {
    Requirement{caller, "step", "large enough to change the parameter"}(options.step);
  }
  if (program.keeps_all_jumps) options.pruning = Pruning::lazy;
  if (uses_triples() && !program.triple.make) {
    options.method = program.smooths ? Method::smoothed : Method::pathwise;
  }
}

RunRequest Job::request(Purpose purpose) const {
  const RandomStream<double> root(scramble(static_cast<std::uint64_t>(options.seed)));
  RunRequest request;
  request.mode = mode_of(options.method);
  request.parameter = parameter;
  request.delta = uses_differences() ? 0 : 1;
  request.samples = root.substream(static_cast<std::uint64_t>(purpose));
  request.max_steps = options.max_steps;
  request.ledger = {
      options.slots, options.pruning, static_cast<std::size_t>(options.replays),
      static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(options.history)))};
  return request;
}

}  // namespace triad::detail
