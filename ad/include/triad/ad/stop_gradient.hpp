#pragma once

#include <triad/ad/observe.hpp>
#include <triad/ad/triple.hpp>

namespace triad {
namespace detail {

/// Refuses, unless the draws that a number depends on are all in its jumps.
void check_draws_can_be_stopped(bool in_lanes);

}  // namespace detail

/// The value of `x` as a plain number, without its delta and jumps. What `x` owes to a branch
/// already taken is not in them, and still counts.
template <Operand X>
detail::Shown<LaneOf<detail::ValueAmong<X>>> stop_gradient(const X& x) {
  if constexpr (Symbolic<X>) {
    if ((detail::provenance_of(x) & detail::drawn) != 0)
      detail::check_draws_can_be_stopped(is_pack<detail::ValueAmong<X>>);
    detail::note_escape(x);
  }
  return detail::agreed(detail::value_of(x));
}

}  // namespace triad
