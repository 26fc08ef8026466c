// Where a program turns a moving number into a step, the pathwise derivative misses the samples
// that cross over. These checks refuse such programs.
#pragma once

#include <limits>

#include <triad/ad/operand.hpp>
#include <triad/ad/run/run_state.hpp>
#include <triad/core/plain_math.hpp>

namespace triad::detail {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

enum class Hazard { noise, untracked_noise, tie, truncation };

/// Whether a fault in a first derivative counts here. In lanes it is left to the scalar rerun.
bool must_refuse(bool in_lanes);

/// Refuses `operation`; in lanes, leaves that to the scalar rerun.
void refuse_threshold(const char* operation, Hazard hazard, bool in_lanes);

/// The relative error of one operation on V.
template <Lanes V>
LaneOf<V> rounding_unit() {
  return Shown<LaneOf<V>>(std::numeric_limits<Shown<LaneOf<V>>>::epsilon());
}

/// Whether a delta is more than the rounding error of a computation on numbers of this size.
template <Lanes V>
auto beyond_rounding(const V& delta, const V& size) {
  const double scale = current_run == nullptr ? 1 : current_run->parameter_scale;
  return !(abs(delta) * scale <= 450 * rounding_unit<V>() * size);
}

/// For an operation that steps as a quantity passes a threshold. `moving` has the lanes where that
/// quantity has a delta, and `tied()` those where it sits exactly on the threshold.
template <class LaneMask, class Tied>
TRIAD_INLINE void guard_threshold(const char* operation, const LaneMask& moving,
                                  unsigned provenance, const Tied& tied) {
  if (!any(moving)) return;
  constexpr bool in_lanes = !std::is_same_v<LaneMask, bool>;
  if ((provenance & noisy) != 0) {
    refuse_threshold(operation, Hazard::noise, in_lanes);
  } else if (current_run != nullptr && current_run->untracked_noise) {
    refuse_threshold(operation, Hazard::untracked_noise, in_lanes);
  } else if (any(moving && tied())) {
    refuse_threshold(operation, Hazard::tie, in_lanes);
  }
}

template <class A, class B>
TRIAD_INLINE void guard_comparison(const char* operation, const A& a, const B& b) {
  using Value = ValueAmong<A, B>;
  const auto of_a = tangent<Value>(delta_of(a));
  const auto of_b = tangent<Value>(delta_of(b));
  // Two routes to one number, as on a lattice, tie for every p, with deltas that differ by
  // rounding.
  guard_threshold(operation, of_a != of_b, provenance_of(a) | provenance_of(b), [&] {
    return Value(value_of(a)) == value_of(b) &&
           beyond_rounding<Value>(of_a - of_b, abs(Value(value_of(a))));
  });
}

void refuse_corner(bool in_lanes);

/// Where a continuous formula changes at a = b, its first derivative steps.
template <class A, class B>
TRIAD_INLINE void guard_corner(const A& a, const B& b) {
  if constexpr (is_second_order<DeltaAmong<A, B>>) {
    using Value = ValueAmong<A, B>;
    const Value gap = abs(Value(value_of(a)) - value_of(b));
    const auto moving = tangent<Value>(delta_of(a)) != tangent<Value>(delta_of(b));
    const bool on_noise =
        ((provenance_of(a) | provenance_of(b)) & noisy) != 0 || owning_run().untracked_noise;
    if (any(moving && (on_noise ? gap < infinity : gap == 0.0))) refuse_corner(is_pack<Value>);
  }
}

/// The next number after `x`, in the direction of `sign`.
template <Single S>
S nudged(const S& x, int sign) {
  if constexpr (is_precise<S>) {
    const S gap = S::is_exact ? S(0x1p-1000) : rounding_unit<S>();
    return x + sign * gap * max(abs(x), S(1));
  } else {
    return std::nextafter(x, sign * std::numeric_limits<double>::max());
  }
}

/// For a step function such as floor.
template <class F, class X>
TRIAD_INLINE void guard_steps(const char* operation, const F& f, const X& x) {
  guard_threshold(operation, moves(x), provenance_of(x), [&] {
    const auto rise = [&]<Single S>(const S& v) { return f(nudged(v, 1)) - f(nudged(v, -1)); };
    return apply_to_lanes<ValueAmong<X>>(rise, value_of(x)) != 0.0;
  });
}

enum class Singularity { zero, pole };

/// Continuous operations can also make a step, as in x / abs(x). That takes an operation with a
/// pole, and a quantity that reaches zero on the way to it. Both report `a - b` here, for the pilot
/// samples to search.
template <class A, class B = double>
TRIAD_INLINE void note_singularity(Singularity kind, const A& a, const B& b = 0.0) {
  if constexpr (Operands<A, B> && !is_pack<ValueAmong<A, B>>) {
    using Value = ValueAmong<A, B>;
    RunState* const run = current_run;
    if (run == nullptr || run->singular_arguments == nullptr) return;
    if (((provenance_of(a) | provenance_of(b)) & noisy) == 0 && !run->untracked_noise) return;
    run->note_singular_argument({rounded(value_of(a) - value_of(b)),
                                 rounded(tangent<Value>(delta_of(a)) - tangent<Value>(delta_of(b))),
                                 kind == Singularity::pole});
  }
}

/// For an operation that asks whether `x` is finite, and so whether it has left some function's
/// domain. A check that always passes needs no boundary term.
template <Operand X>
void guard_domain(const char* operation, const X& x) {
  if constexpr (Symbolic<X>) {
    const auto outside = moves(x) && !(abs(value_of(x)) < infinity);
    guard_threshold(operation, outside, provenance_of(x), [&] { return !outside; });
    note_singularity(Singularity::pole, x);
  }
}

}  // namespace triad::detail
