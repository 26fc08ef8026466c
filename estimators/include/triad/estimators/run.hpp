// One run of a program: what each draw means under each method.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <triad/distributions/distribution.hpp>
#include <triad/estimators/coupling.hpp>
#include <triad/estimators/runner.hpp>

namespace triad::detail {

[[noreturn]] void refuse_pathwise(const char* distribution);
[[noreturn]] void refuse_moving_support(const char* distribution);
[[noreturn]] void throw_accumulate_in_propagate();

/// Moves `u` along the logistic scale, in a direction that its last bits choose.
double shift_uniform(double u, double shift);

/// A random stream, and how far a run has read it.
template <Lanes Value>
struct Cursor {
  RandomStream<Value> random;
  std::uint64_t name = 0;
  std::uint64_t position = 0;
  CouplingRecord::Link link = CouplingRecord::end;
};

/// delta + Σ weight · jump, with the weights as they are now.
template <Triple Number>
typename Number::value_type collapse(const Number& x, Ledger& ledger) {
  using Value = typename Number::value_type;
  auto totals = to_array(tangent<Value>(delta_of(x)));
  const auto values = to_array(value_of(x));
  parts(x).jumps.for_each([&](const Place& place, double alternative) {
    // A dead jump's alternative may be infinite.
    if (const double weight = ledger.weight(place.lane, place.id); weight != 0) {
      totals[place.lane] += weight * (alternative - values[place.lane]);
    }
  });
  return load_lanes<Value>(totals.data());
}

template <Triple Number>
class Run {
 public:
  using Value = typename Number::value_type;
  using Stream = Cursor<Value>;

  /// The run in progress on this thread, if it is on this number type.
  static inline constinit thread_local Run* current = nullptr;

  Run(Runner& runner, const RunRequest& request)
      : runner_(runner),
        state_(runner.state),
        request_(request),
        mode_(request.mode),
        main_{.random = {request.samples, request.first}, .link = CouplingRecord::main_stream},
        state_scope_(current_run, &state_),
        scope_(current, this) {
    state_.begin(request.max_steps);
    state_.guards_thresholds = mode_ != DrawMode::smoothed;
    state_.can_stop_draws = mode_ != DrawMode::replay && mode_ != DrawMode::score;
    state_.parameter_scale = std::max(1.0, std::abs(request.parameter));
    if (in_lockstep()) {
      state_.ledger.begin(request.ledger, main_.random.substream(pruning_coins).seeds());
      slot_spacing_ = 1.0 / request.ledger.slots;
      room_in_record_ = request.ledger.capacity;
      if constexpr (scalar) runner_.record.clear();
    } else if (replaying()) {
      state_.trail.expect(request.replay->departure.mark);
    }
  }

  [[nodiscard]] Stream& main_stream() { return main_; }
  [[nodiscard]] RunState& state() { return state_; }

  /// The stream called `name`, from its start.
  Stream open_stream(std::uint64_t name) {
    Stream stream{main_.random.substream(name), name};
    if (replaying()) stream.link = request_.replay->record.find(name);
    if (scalar && in_lockstep() && room_in_record_ > 0) stream.link = runner_.record.open(name);
    return stream;
  }

  template <DiscreteDistribution D>
  TRIAD_INLINE Number draw(const D& distribution, Stream& stream) {
    const Value u = next_uniform(stream);
    const Outcome<Value> outcome = distribution.invert(u);
    Number x;
    parts(x).value = outcome.value;
    if constexpr (!std::is_void_v<typename D::Number>) parts(x).provenance = drawn;
    if constexpr (scalar) {
      ++progress_.discrete_draws;
      progress_.sum_of_chances += outcome.low + outcome.high;
      progress_.fingerprint = extend_hash(progress_.fingerprint,
                                          std::bit_cast<std::uint64_t>(outcome.low + outcome.high));
    }

    if constexpr (std::is_void_v<typename D::Number>) {
      if (in_lockstep()) record(stream, Circle<Value>::around(u, outcome));
    } else if (in_lockstep()) {
      if constexpr (holds_jumps<Number>) {
        add_jumps(distribution, x, u, record(stream, Circle<Value>::around(u, outcome)));
      }
    } else if (replaying()) {
      take_jump_if_due(x);
    } else if (mode_ != DrawMode::plain) {
      differentiate_without_jumps(distribution, x);
    }
    return x;
  }

  template <ContinuousDistribution D>
  TRIAD_INLINE Number draw(const D& distribution, Stream& stream) {
    Number noise;
    parts(noise).value = D::noise(next_continuous_uniform(stream));
    parts(noise).provenance = noisy;
    Number x = distribution.transform(noise);
    if constexpr (!std::is_void_v<typename D::Number> && !only_lockstep) {
      if (mode_ == DrawMode::score) add_score(distribution, x);
    }
    return x;
  }

  /// A word for code that does its own sampling, such as std::shuffle.
  std::uint64_t raw_bits(Stream& stream) {
    if constexpr (!scalar) state_.abandon_lanes();
    state_.untracked_noise = true;
    const std::uint64_t bits = skip(stream).bits(0);
    if (request_.noise_shift == 0) return bits;
    return static_cast<std::uint64_t>(
        shift_uniform(to_unit_interval<double>(bits), request_.noise_shift) * 0x1p64);
  }

  void accumulate(const Number& term) {
    if (private_ != nullptr) throw_accumulate_in_propagate();
    accumulated_ = accumulated_ + value_of(term);
    accumulated_derivative_ = accumulated_derivative_ + collapse(term, state_.ledger);
    state_.trail.accumulate(first_lane(value_of(term)));
  }

  void finish(const Number& result, Sample* samples) {
    const auto values = to_array(value_of(result) + accumulated_);
    const auto derivatives = to_array(collapse(result, state_.ledger) + accumulated_derivative_);
    const auto scores = to_array(score_);
    for (std::size_t i = 0; i < values.size(); ++i) {
      samples[i] = {values[i], derivatives[i], scores[i]};
    }
    if (request_.snapshot != nullptr) {
      const Snapshot returned = take_snapshot(result);
      *request_.snapshot = {values[0], returned.delta() + first_lane(accumulated_derivative_)};
      for (const Jump& jump : returned.jumps()) request_.snapshot->add(jump);
    }
    runner_.sum_of_chances = progress_.sum_of_chances;
    state_.finish();
  }

  class Excursion;

 private:
  static constexpr bool scalar = !is_pack<Value>;
  static constexpr bool only_lockstep = !scalar && holds_jumps<Number>;

  /// How a replay finds the draw at which its jump was born.
  struct Progress {
    std::int64_t discrete_draws = 0;
    std::uint64_t fingerprint = 0;
    double sum_of_chances = 0;
  };

  [[nodiscard]] bool in_lockstep() const {
    return only_lockstep || (holds_jumps<Number> && mode_ == DrawMode::lockstep);
  }
  [[nodiscard]] bool replaying() const { return scalar && mode_ == DrawMode::replay; }

  TRIAD_INLINE Value next_uniform(Stream& asked) {
    Stream& stream = private_ == nullptr ? asked : *private_;
    Value u = stream.random.uniform(stream.position++);
    if constexpr (scalar) {
      if (replaying()) {
        const Replay& replay = *request_.replay;
        u = replay.record.advance(stream.link)
                .turn(u, state_.trail.departed() ? replay.turn_after : replay.turn_before);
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
      if (request_.noise_shift != 0) return shift_uniform(u, request_.noise_shift);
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

  /// Returns the circle that jumps may turn in: none unless a replay could do the same.
  TRIAD_INLINE Circle<Value> record(Stream& stream, const Circle<Value>& circle) {
    if (private_ != nullptr || room_in_record_ == 0) return {};
    --room_in_record_;
    if constexpr (scalar) runner_.record.append(stream.link, circle);
    return circle;
  }

  template <class D>
  TRIAD_INLINE void add_jumps(const D& distribution, Number& x, const Value& u,
                              const Circle<Value>& circle) {
    auto& out = parts(x);
    distribution.follow(out.jumps, out.value, [&](const auto& slot) {
      return circle.turn(u, turn_of_slot(slot, slot_spacing_));
    });
    if (scalar && state_.followed_jump != 0) return;
    distribution.newborn_jumps(
        out.value, [&](const Value& outcome, Value weight) TRIAD_INLINE_LAMBDA {
          const Origin origin{progress_.discrete_draws, scalar ? first_lane(outcome) : 0,
                              progress_.fingerprint};
          const Newborn newborn = state_.ledger.admit(weight, origin, state_.trail.here());
          if (any(weight != 0.0)) out.jumps.add(newborn, weight != 0.0, outcome, out.value);
        });
  }

  TRIAD_INLINE void take_jump_if_due(Number& x) {
    const Origin& origin = request_.replay->departure.origin;
    if (progress_.discrete_draws != origin.draw) return;
    if (progress_.fingerprint != origin.fingerprint) throw_not_repeatable();
    parts(x).value = origin.outcome;
  }

  template <class D>
  TRIAD_INLINE void differentiate_without_jumps(const D& distribution, Number& x) {
    if constexpr (!only_lockstep) {
      if (mode_ == DrawMode::score) return add_score(distribution, x);
      auto& out = parts(x);
      distribution.newborn_jumps(out.value, [&](const Value& outcome, const Value& weight) {
        if (mode_ == DrawMode::pathwise && any(weight != 0.0)) give_up(refuse_pathwise, D::name);
        out.delta = out.delta + weight * (outcome - out.value);
      });
    }
  }

  template <class D>
  TRIAD_INLINE void add_score(const D& distribution, Number& x) {
    if (any(distribution.support_moves())) give_up(refuse_moving_support, D::name);
    parts(x).delta = 0.0;
    parts(x).provenance |= drawn;
    score_ = score_ + delta_of(distribution.log_kernel(x));
  }

  // Lanes that have followed another lane's branches may not deserve the refusal.
  void give_up(void (*refuse)(const char*), const char* distribution) {
    if constexpr (scalar) {
      refuse(distribution);
    } else {
      state_.abandon_lanes();
    }
  }

  Value accumulated_ = 0.0;
  Value accumulated_derivative_ = 0.0;
  Value score_ = 0.0;
  Runner& runner_;
  RunState& state_;
  const RunRequest& request_;
  DrawMode mode_;
  Stream main_;
  Stream* private_ = nullptr;
  Progress progress_;
  std::int64_t room_in_record_ = 0;
  double slot_spacing_ = 0;
  ScopedValue<RunState*> state_scope_;
  ScopedValue<Run*> scope_;
};

}  // namespace triad::detail
