// The boundary between the code that is compiled for each program and the drivers, which are
// compiled once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include <triad/ad/run/run_state.hpp>
#include <triad/ad/snapshot.hpp>
#include <triad/core/random_stream.hpp>
#include <triad/estimators/coupling.hpp>

namespace triad::detail {

/// What a draw does besides giving a value.
enum class DrawMode {
  plain,     ///< Nothing.
  lockstep,  ///< Follows the parameters' jumps, and gives birth to its own.
  replay,    ///< Takes one jump of an earlier run.
  score,     ///< Adds to REINFORCE's score, and passes on no delta.
  pathwise,  ///< Refuses if it would jump.
  smoothed,  ///< Folds its jumps into its delta.
};

struct Replay {
  const Departure& departure;
  const CouplingRecord& record;
  double turn_before;  ///< Up to the departure: the turn of the jump's slot.
  double turn_after;
};

/// One call of the program, for the samples from `first` on, one in each lane.
struct RunRequest {
  DrawMode mode = DrawMode::plain;
  double parameter = 0;
  double delta = 0;
  RandomStream<double> samples;  ///< Sample i draws from its substream i.
  std::uint64_t first = 0;
  std::int64_t max_steps = 0;
  LedgerSettings ledger;
  const Replay* replay = nullptr;
  double noise_shift = 0;        ///< Moves every continuous draw, to look for hidden steps.
  Snapshot* snapshot = nullptr;  ///< If set, receives the result.
};

struct Sample {
  double value = 0;
  double derivative = 0;
  double score = 0;
};

/// The names of a sample's substreams. Those of `rng.stream` are hashes, which avoid these.
enum Substream : std::uint64_t { pruning_coins = 1, replay_turns = 2, private_draws = 3 };

/// The fraction of a circle by which the jumps in `slot` turn a uniform. Lockstep and replay must
/// agree on it to the last bit.
template <Lanes V>
TRIAD_INLINE V turn_of_slot(const V& slot, double slot_spacing) {
  return slot * slot_spacing;
}

/// Runs one program on one number type, on one thread at a time.
class Runner {
 public:
  Runner() = default;
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  /// Writes a sample for each lane, without what replays will add.
  virtual void run(const RunRequest& request, Sample* samples) = 0;

  // What the last run left behind.
  RunState state;
  CouplingRecord record;
  double sum_of_chances = 0;  ///< Changes with the parameters of any discrete draw.
};

/// How to run a program on one number type. `make` is empty if the program does not take it.
struct RunnerKind {
  std::function<std::unique_ptr<Runner>()> make;
  std::size_t lanes = 1;
};

/// A program with its type erased.
struct CompiledProgram {
  RunnerKind triple;
  RunnerKind triple_lanes;
  RunnerKind dual;
  RunnerKind dual_lanes;
  int slots = 1;
  bool keeps_all_jumps = false;
  bool smooths = false;
};

}  // namespace triad::detail
