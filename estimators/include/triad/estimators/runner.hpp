// The boundary between the code that is compiled for each program and the drivers, which are
// compiled once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include <triad/ad/run/run_state.hpp>
#include <triad/ad/run/trace.hpp>
#include <triad/ad/snapshot.hpp>
#include <triad/core/random_stream.hpp>
#include <triad/estimators/controls.hpp>
#include <triad/estimators/coupling.hpp>
#include <triad/estimators/line.hpp>
#include <triad/estimators/options.hpp>
#include <triad/estimators/path_tree.hpp>
#include <triad/estimators/recording.hpp>
#include <triad/estimators/samples.hpp>
#include <triad/estimators/summary.hpp>
#include <triad/estimators/witness.hpp>

namespace triad::detail {

/// What a draw does besides giving a value. Those from `lockstep` on differentiate it.
enum class DrawMode {
  plain,             ///< Nothing.
  replay,            ///< Takes one jump of an earlier run.
  enumerate,         ///< Takes the outcome that a PathTree chooses.
  lockstep,          ///< Follows the parameters' jumps, and gives birth to its own.
  score,             ///< Adds to REINFORCE's score, and passes on no delta.
  pathwise,          ///< Refuses if it would jump.
  smoothed,          ///< Folds its jumps into its delta.
  straight_through,  ///< Takes the delta of its mean.
};

DrawMode mode_of(Method method);

template <Single S>
struct Replay {
  const Departure<S>& departure;
  const CouplingRecord<S>& record;
  S turn_before;  ///< Up to the departure: the turn of the jump's slot.
  S turn_after;
};

/// What a program of many parameters needs besides.
struct ManyParameters {
  const Line* line = nullptr;
  RecordingSettings recording = {};
  std::span<const double> weights = {};  ///< If any, the results are summed into one with these.
};

/// One call of the program, for the samples from `first` on, one in each lane.
struct RunSettings {
  DrawMode mode = DrawMode::plain;
  double delta = 0;
  RandomStream<double> samples;  ///< Sample i draws from its substream i.
  std::uint64_t first = 0;
  Strata strata = {};
  std::size_t wanted = 1;  ///< A runner may go on to more batches of lanes, until it has this many.
  std::int64_t max_steps = 0;
  LedgerSettings ledger;
  double noise_shift = 0;   ///< Moves every continuous draw, to look for hidden steps.
  std::uint64_t index = 0;  ///< What `rng.sample_index` gives.
  ManyParameters many = {};
  bool finds_boundaries = false;
  bool textbook = false;
  bool prefers_scores = false;  ///< In lockstep, for the draws whose scores are steady.
  Controls* controls = nullptr;
  Witness* witness = nullptr;
  Trace* trace = nullptr;  ///< If set, the run fills it in, and has neither jumps nor a score.
};

template <Single S>
struct RunRequest : RunSettings {
  S parameter = 0;
  const Replay<S>* replay = nullptr;
  PathTree<S>* paths = nullptr;
  SnapshotOf<S>* snapshot = nullptr;  ///< If set, receives the result.
};

/// What the directions of a second-order run's samples hold.
enum SecondOrderRow : std::size_t {
  first_slope,
  second_slope,
  score_itself,
  squared_score,
  second_order_rows
};

/// The names of a sample's substreams. Those of `rng.stream` are hashes, which avoid these.
enum Substream : std::uint64_t { pruning_coins = 1, replay_turns, private_draws, boundary_coins };

/// The fraction of a circle by which the jumps in `slot` turn a uniform. Lockstep and replay must
/// agree on it to the last bit.
template <Lanes V, Single S>
TRIAD_INLINE V turn_of_slot(const V& slot, const S& slot_spacing) {
  return slot * slot_spacing;
}

/// Runs one program on one number type, on one thread at a time.
template <Single S>
class Runner {
 public:
  Runner() = default;
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  virtual void run(const RunRequest<S>& request) = 0;

  /// Completes the samples of a run that was recorded, once its replays are in.
  virtual void sweep() {}

  // What the last run left behind.
  BasicSamples<S> samples;  ///< One for each lane, without what replays will add.
  RunState state;
  Ledger<S> ledger;
  CouplingRecord<S> record;
  Recording<double>* recording = nullptr;  ///< Of a scalar run, if it was recorded.
  double sum_of_chances = 0;               ///< Changes with the parameters of any discrete draw.
  std::uint64_t main_draws = 0;            ///< Those on no named stream.
};

/// How to run a program on one number type. `make` is empty if the program does not take it.
struct RunnerKind {
  std::function<std::unique_ptr<Runner<double>>()> make;
  std::size_t lanes = 1;
};

/// A program with its type erased.
struct CompiledProgram {
  RunnerKind triple;
  RunnerKind triple_lanes;
  RunnerKind dual;
  RunnerKind dual_lanes;
  RunnerKind tracer;  ///< On a taped scalar, for boundary terms.
  Summarise summarise = nullptr;
  int slots = 1;
  bool keeps_all_jumps = false;
  bool smooths = false;
  bool second_order = false;
  bool records = true;  ///< Whether the numbers of a program of many parameters can be taped.
};

}  // namespace triad::detail
