// One run of a program: its random streams, and what its draws share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <triad/core/generator.hpp>
#include <triad/estimators/collector.hpp>
#include <triad/estimators/coupling.hpp>
#include <triad/estimators/runner.hpp>

namespace triad::detail {

[[noreturn]] void throw_accumulate_in_propagate();
[[noreturn]] void refuse_to_enumerate(const char* what);

/// A random stream, and how far a run has read it.
template <Lanes Value>
struct Cursor {
  RandomStream<Value> random;
  std::uint64_t name = 0;
  std::uint64_t position = 0;
  Link link = no_link;

  /// A single number is drawn one step early. Programs often branch on it, and a branch that was
  /// guessed wrong would otherwise also wait for the generator.
  TRIAD_INLINE Value next() {
    if constexpr (std::is_same_v<Value, double>) {
      if (position++ != ahead_position) ahead = random.uniform(position - 1);
      ahead_position = position;
      return std::exchange(ahead, random.uniform(position));
    } else {
      return random.uniform(position++);
    }
  }

  std::uint64_t ahead_position = ~std::uint64_t{0};
  double ahead = 0;
};

template <Triple Number>
class Run {
 public:
  using Value = ValueAmong<Number>;
  using Lane = LaneOf<Value>;
  using Delta = DeltaAmong<Number>;
  using Stream = Cursor<Value>;
  using Record = Collector<Number>::Record;

  /// The run in progress on this thread, if it is on this number type.
  static inline constinit thread_local Run* current = nullptr;

  Run(Runner<Lane>& runner, const RunRequest<Lane>& request, Record* recording = nullptr)
      : collector_(runner, request, recording),
        recording_(recording),
        runner_(runner),
        state_(runner.state),
        request_(request),
        mode_(request.mode),
        main_{.random = {request.samples, request.first, request.strata}, .link = main_link},
        state_scope_(current_run, &state_),
        ledger_scope_(current_ledger<Lane>, &runner.ledger),
        tape_scope_(current_tape<double>, request.trace != nullptr && request.trace->follows_noise
                                              ? &request.trace->tape
                                              : current_tape<double>),
        scope_(current, this) {
    state_.begin(request.max_steps);
    state_.guards_thresholds = mode_ < DrawMode::smoothed;
    state_.can_stop_draws = mode_ != DrawMode::replay && mode_ != DrawMode::score &&
                            mode_ != DrawMode::enumerate && !request.prefers_scores &&
                            !is_second_order<Delta>;
    state_.second_order = is_second_order<Delta>;
    state_.finds_boundaries = request.finds_boundaries;
    state_.trace = request.trace;
    state_.wants_singularities =
        tracing() ? request.trace->tests_singularities : state_.singular_arguments != nullptr;
    state_.parameter_scale = std::max(1.0, std::abs(rounded(request.parameter)));
    runner_.samples.remarks = {};
    if (in_lockstep()) {
      ledger().begin(request.ledger, main_.random.substream(pruning_coins));
      slot_spacing_ = Lane(1) / request.ledger.slots;
      room_in_record_ = request.ledger.capacity;
      if constexpr (scalar) runner_.record.clear();
    } else if (replaying()) {
      state_.trail.expect(request.replay->departure.mark);
    }
  }

  [[nodiscard]] Stream& main_stream() { return main_; }
  [[nodiscard]] RunState& state() { return state_; }
  [[nodiscard]] Ledger<Lane>& ledger() { return runner_.ledger; }

  /// The stream called `name`, from its start.
  Stream open_stream(std::uint64_t name) {
    Stream stream{main_.random.substream(name), name};
    if (replaying()) stream.link = request_.replay->record.find(name);
    if (scalar && in_lockstep() && room_in_record_ > 0) stream.link = runner_.record.open(name);
    return stream;
  }

  std::uint64_t sample_index() {
    if constexpr (!scalar) state_.abandon_lanes(LaneHazard::sample_index);
    if (enumerating()) refuse_to_enumerate("rng.sample_index()");
    runner_.samples.remarks.indexed = true;
    return request_.index;
  }

  /// The same for each lane.
  [[nodiscard]] Value sample_indices() const {
    return lane_numbers<Value>() + static_cast<double>(request_.index);
  }

  [[nodiscard]] bool has_accumulated() const { return collector_.has_accumulated(); }

  /// A word for code that does its own sampling, such as std::shuffle.
  std::uint64_t raw_bits(Stream& stream) {
    state_.untracked_noise = true;
    return generator(stream, "rng(), as std::shuffle and <random> call it")();
  }

  void accumulate(const Number& term) {
    if (private_ != nullptr) throw_accumulate_in_propagate();
    // Lockstep has counted the terms from before a replay's jump left it.
    collector_.accumulate(term, !replaying() || state_.trail.departed());
    state_.trail.step();
  }

  /// `results` is a number, or a container of them.
  template <Numbers Results>
  void finish(const Results& results) {
    collector_.collect(results, score_);
    runner_.sum_of_chances = progress_.sum_of_chances;
    runner_.main_draws = main_.position;
    if (in_lockstep() && !scalar && ledger().has_missed_jump())
      state_.abandon_lanes(LaneHazard::history);
    state_.finish(ledger().saw_foreign_jump());
  }

  class Excursion;

  template <bool Named>
  class Draws;

 private:
  static constexpr bool scalar = !is_pack<Value>;
  static constexpr bool can_trace = std::is_same_v<Delta, Taped<double>>;
  static constexpr bool only_lockstep = !scalar && holds_jumps<Number>;

  /// How a replay finds the draw at which its jump was born.
  struct Progress {
    std::int64_t discrete_draws = 0;
    std::uint64_t fingerprint = 0;
    double sum_of_chances = 0;
  };

  [[nodiscard]] bool in_lockstep() const {
    return only_lockstep || (holds_jumps<Number> && mode_ == DrawMode::lockstep && !tracing());
  }
  [[nodiscard]] bool tracing() const { return can_trace && state_.trace != nullptr; }
  [[nodiscard]] bool replaying() const { return scalar && mode_ == DrawMode::replay; }
  [[nodiscard]] bool enumerating() const { return scalar && mode_ == DrawMode::enumerate; }

  /// Of a jump of the draw just made.
  [[nodiscard]] TRIAD_INLINE Origin origin(double outcome) const {
    return {.draw = progress_.discrete_draws,
            .outcome = outcome,
            .fingerprint = progress_.fingerprint,
            .line = state_.last_draw};
  }

  TRIAD_INLINE void add_score(const auto& score) {
    score_ = add_deltas(score_, score);
    state_.can_stop_draws = false;
    if constexpr (scalar) {
      if (request_.witness != nullptr) [[unlikely]] {
        request_.witness->see(
            {VarianceSource::score, state_.last_draw, rounded(tangent<Value>(score))});
      }
    }
  }

  TRIAD_INLINE Value next_uniform(Stream& asked) {
    Stream& stream = private_ == nullptr ? asked : *private_;
    Value u = stream.next();
    if constexpr (scalar) {
      if (replaying()) {
        const Replay<Lane>& replay = *request_.replay;
        u = replay.record.advance(stream.link)
                .turn(u, state_.trail.departed() ? replay.turn_after : replay.turn_before);
      }
      if constexpr (can_trace) {
        if (tracing()) u = state_.trace->turned(u);
      }
      state_.trail.step();
    } else {
      state_.trail.burn_fuel();
    }
    return u;
  }

  TRIAD_INLINE Value next_continuous_uniform(Stream& stream) {
    const Value u = next_uniform(stream);
    if (in_lockstep()) record(stream, {});
    if constexpr (scalar) {
      if (enumerating()) refuse_to_enumerate("a continuous draw");
      if (request_.noise_shift != 0) return shift_uniform(rounded(u), request_.noise_shift);
    }
    return u;
  }

  /// Spends one place of the stream on a whole new stream.
  RandomStream<Value> skip(Stream& asked) {
    const Stream& stream = private_ == nullptr ? asked : *private_;
    const RandomStream<Value> fresh =
        stream.random.substream(private_draws).substream(stream.position);
    next_uniform(asked);
    if (in_lockstep()) record(asked, {});
    return fresh;
  }

  /// For sampling that Triad cannot see into, and so cannot do in lanes.
  Generator generator(Stream& stream, const char* user) {
    if constexpr (!scalar) state_.abandon_lanes(LaneHazard::own_sampler);
    if (enumerating()) refuse_to_enumerate(user);
    return Generator(skip(stream).unshared(), request_.noise_shift);
  }

  /// Returns the circle that jumps may turn in: none unless a replay could do the same.
  TRIAD_INLINE Circle<Value> record(Stream& stream, const Circle<Value>& circle) {
    if (private_ != nullptr || room_in_record_ == 0) return {};
    --room_in_record_;
    if constexpr (scalar) runner_.record.append(stream.link, circle);
    return circle;
  }

  Collector<Number> collector_;
  Delta score_ = 0.0;
  Record* recording_;
  Runner<Lane>& runner_;
  RunState& state_;
  const RunRequest<Lane>& request_;
  DrawMode mode_;
  Stream main_;
  Stream* private_ = nullptr;
  Progress progress_;
  std::int64_t room_in_record_ = 0;
  Lane slot_spacing_ = 0;
  ScopedValue<RunState*> state_scope_;
  ScopedValue<Ledger<Lane>*> ledger_scope_;
  ScopedValue<Tape<double>*> tape_scope_;
  ScopedValue<Run*> scope_;
};

}  // namespace triad::detail
