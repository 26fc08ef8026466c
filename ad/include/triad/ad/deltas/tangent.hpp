// The simplest deltas: nothing, or one tangent of the value's own type.
#pragma once

#include <triad/core/lanes.hpp>

namespace triad {

/// The delta of a constant, known at compile time to be zero.
struct NoDelta {};

namespace detail {

/// tangent × slope, except that an input that does not move gives 0 whatever the slope: sqrt at 0
/// and stale infinities must not make NaN.
template <Lanes V, class Slope>
TRIAD_INLINE V chain_tangent(const V& tangent, const Slope& slope) {
  return select(tangent == 0.0, 0.0, tangent * slope);
}

}  // namespace detail
}  // namespace triad
