// The infinitesimal part of a triple: nothing, or one tangent of the value's own type.
#pragma once

#include <concepts>
#include <type_traits>

#include <triad/core/lanes.hpp>

namespace triad {

/// The delta of a constant, known at compile time to be zero.
struct NoDelta {};

template <class Delta, class Value>
concept DeltaFor = std::same_as<Delta, NoDelta> || std::same_as<Delta, Value>;

namespace detail {

template <class Delta>
inline constexpr bool has_tangent = !std::is_same_v<Delta, NoDelta>;

/// A delta as a value.
template <Lanes Value, class Delta>
TRIAD_INLINE Value tangent(const Delta& delta) {
  if constexpr (has_tangent<Delta>) {
    return delta;
  } else {
    return 0.0;
  }
}

template <class A, class B>
TRIAD_INLINE auto add_deltas(const A& a, const B& b) {
  if constexpr (!has_tangent<A>) {
    return b;
  } else if constexpr (!has_tangent<B>) {
    return a;
  } else {
    return a + b;
  }
}

template <class Delta>
TRIAD_INLINE Delta negate_delta(const Delta& delta) {
  if constexpr (has_tangent<Delta>) {
    return 0.0 - delta;
  } else {
    return {};
  }
}

/// delta × slope, except that an input that does not move gives 0 whatever the slope: sqrt at 0 and
/// stale infinities must not make NaN.
template <class Delta, class Slope>
TRIAD_INLINE Delta chain(const Delta& delta, const Slope& slope) {
  if constexpr (has_tangent<Delta>) {
    return select(delta == 0.0, 0.0, delta * slope);
  } else {
    return {};
  }
}

/// `chain` for a slope that is worth not computing.
template <class Delta, class F>
TRIAD_INLINE Delta chain_lazily(const Delta& delta, const F& slope) {
  if constexpr (has_tangent<Delta>) {
    if (any(delta != 0.0)) return chain(delta, slope());
  }
  return delta;
}

}  // namespace detail
}  // namespace triad
