#include "replay.hpp"

#include <cmath>
#include <cstddef>

#include <fmt/format.h>

#include <triad/core/error.hpp>

namespace triad::detail {
namespace {

double replayed_value(Runner& replayer, RunRequest& request, const Replay& replay) {
  request.replay = &replay;
  Sample replayed;
  try {
    replayer.run(request, &replayed);
  } catch (Error& error) {
    const Origin& origin = replay.departure.origin;
    error.add_context(
        fmt::format("on the path where discrete draw {} gives {}, which the derivative depends on",
                    origin.draw, origin.outcome));
    throw;
  }
  const Trail& trail = replayer.state.trail;
  if (!trail.departed()) throw_not_repeatable();
  return replayed.value + trail.counted_in_lockstep();
}

}  // namespace

std::int64_t add_replays(Runner& lockstep, Runner& replayer, const RunRequest& request,
                         Sample& sample) {
  const auto departures = lockstep.state.ledger.departures();
  const auto evictions = lockstep.state.ledger.evictions();
  if (departures.empty() && evictions.empty()) return 0;

  RunRequest again = request;
  again.mode = DrawMode::replay;
  again.delta = 0;
  again.snapshot = nullptr;
  again.max_steps = lockstep.state.trail.steps_taken() + request.max_steps / 10;

  std::int64_t steps = 0;
  const auto slot_turn = [&](const Departure& departure) {
    return turn_of_slot<double>(departure.origin.slot, 1.0 / request.ledger.slots);
  };
  const auto add = [&](const Departure& departure, double turn_after) {
    const Replay replay{departure, lockstep.record, slot_turn(departure), turn_after};
    const Jump jump{replayed_value(replayer, again, replay) - sample.value, departure.weight};
    sample.derivative += jump.weight * jump.size;
    if (request.snapshot != nullptr) request.snapshot->add(jump);
    steps += replayer.state.trail.steps_taken();
  };

  // A jump's rank among the departures depends on the uniforms that it will turn. The random shift
  // makes its turn independent of them all the same.
  const double shift = request.samples.substream(request.first).substream(replay_turns).uniform(0);
  for (std::size_t r = 0; r < departures.size(); ++r) {
    const double turn = static_cast<double>(r) / static_cast<double>(departures.size()) + shift;
    add(departures[r], turn - std::floor(turn));
  }
  for (const Departure& eviction : evictions) add(eviction, slot_turn(eviction));
  return steps;
}

}  // namespace triad::detail
