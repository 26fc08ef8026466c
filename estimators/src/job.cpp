#include "job.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <triad/core/error.hpp>

#include "pilot.hpp"

namespace triad::detail {
namespace {

// A time budget may allow too few blocks, and single samples are kept to be looked at alone.
Sampling resolved_sampling(const char* caller, const Options& options) {
  if (options.sampling == Sampling::stratified && options.keep_samples)
    Requirement{caller, "sampling", "independent, or left out, with keep_samples"}("stratified");
  if (options.sampling != Sampling::automatic) return options.sampling;
  const Until& until = options.until;
  const std::int64_t fewest = until.has_target() ? options.samples : until.max_samples;
  const std::int64_t certain = !until.is_set()         ? options.samples
                               : until.max_samples > 0 ? std::min(fewest, until.max_samples)
                                                       : fewest;
  const bool suits = carries_jumps(options.method) && !options.textbook && !options.keep_samples &&
                     until.seconds == 0 && certain >= 8 * fewest_stratified;
  return suits ? Sampling::stratified : Sampling::independent;
}

}  // namespace

DrawMode mode_of(Method method) {
  switch (method) {
    case Method::triples:
    case Method::hybrid:
    case Method::automatic:
      return DrawMode::lockstep;
    case Method::reinforce:
    case Method::reinforce_without_baseline:
      return DrawMode::score;
    case Method::pathwise:
      return DrawMode::pathwise;
    case Method::smoothed:
      return DrawMode::smoothed;
    case Method::straight_through:
      return DrawMode::straight_through;
    case Method::finite_difference:
    case Method::finite_difference_independent:
      break;
  }
  return DrawMode::plain;
}

Job::Job(const char* caller, const CompiledProgram& compiled, double at, const Options& asked)
    : name(caller),
      program(compiled),
      parameter(at),
      options(for_one_call(caller, asked)),
      slots_are_open(asked.slots == 0),
      method_is_open(asked.method == Method::automatic && slots_are_open && !asked.textbook),
      planned_samples(asked.samples) {
  if (!std::isfinite(parameter)) Requirement{caller, "the parameter", "finite"}(parameter);
  check_range(caller, "slots", options.slots, 0, program.slots);

  if (options.method == Method::automatic) options.method = Method::triples;
  if (options.slots == 0) options.slots = program.slots;
  if (program.keeps_all_jumps) options.pruning = Pruning::lazy;
  if (uses_triples() && !program.triple.make) {
    options.method = program.smooths ? Method::smoothed : Method::pathwise;
  }
  options.sampling = resolved_sampling(caller, options);
}

void Job::move_to(const Line& line) {
  parameter = line.origin;
  many.line = &line;
}

void Job::follow(const Plan& plan) {
  options.slots = plan.slots;
  if (plan.prefers_scores) options.method = Method::hybrid;
  boundaries = plan.boundaries;
  controls = plan.controls;
  checks_weights = !plan.has_checked_weights && must_be_unbiased();
}

Job Job::stage(std::int64_t first, std::int64_t count) const {
  Job part = *this;
  part.first_sample += static_cast<std::uint64_t>(first);
  part.options.samples = count;
  return part;
}

double Job::step() const {
  const double usual = parameter == 0 ? 0.01 : 0.01 * std::abs(parameter);
  const double h = options.step == 0 ? usual : options.step;
  if (parameter + h == parameter)
    Requirement{name, "step", "large enough to change the parameter"}(h);
  return h;
}

RunRequest<double> Job::request(Purpose purpose) const {
  RunRequest<double> request;
  request.mode = differentiates ? mode_of(options.method) : DrawMode::plain;
  request.textbook = options.textbook;
  request.prefers_scores = options.method == Method::hybrid;
  request.parameter = parameter;
  request.delta = request.mode == DrawMode::plain ? 0 : 1;
  request.samples = sample_streams(options, purpose);
  request.first = request.index = first_sample;
  request.many = many;
  request.finds_boundaries = program.tracer.make != nullptr;
  request.max_steps = options.max_steps;
  request.ledger = {
      options.slots, options.pruning, static_cast<std::size_t>(options.replays),
      static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(options.history)))};
  return request;
}

// A tape takes about as long as two more runs, and jumps that share slots are noisier.
bool goes_one_by_one(const Job& job, std::size_t parameters) {
  constexpr std::size_t most_one_by_one = 3;
  return job.options.mode == Mode::one_by_one || job.uses_differences() || !job.program.records ||
         (job.options.mode == Mode::automatic && parameters <= most_one_by_one);
}

}  // namespace triad::detail
