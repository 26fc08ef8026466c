#pragma once

#include <triad/ad/observe.hpp>
#include <triad/ad/triple.hpp>

namespace triad {

/// The value of `x` as a double, without its delta and jumps. What `x` owes to a branch already
/// taken is not in them, and still counts.
template <Operand X>
double stop_gradient(const X& x) {
  if constexpr (Symbolic<X>) {
    if ((detail::provenance_of(x) & detail::scored) != 0) {
      if constexpr (is_pack<detail::ValueAmong<X>>) {
        detail::owning_run().abandon_lanes();
      } else {
        detail::refuse(
            "REINFORCE cannot apply stop_gradient to the outcome of a draw, since its score weighs "
            "the whole result. Stop the draw's parameter instead, or use stochastic triples");
      }
    }
    detail::parts(x).jumps.for_each([](const detail::Place& place, double /*alternative*/) {
      detail::owning_run().ledger.stop(place.id);
    });
    detail::note_escape(x);
  }
  return detail::agreed(detail::value_of(x));
}

}  // namespace triad
