// What the jump stores share. A store belongs to one number, and holds the value that the number
// would have under each jump that changes it. Every store has these members:
//
//   empty()                      true only if there are none
//   assign(value, f, sources...) becomes the jumps of `value` = f(sources...); may be a source
//   blend(mask, a, x, b, y)      becomes a's in the mask's lanes and b's elsewhere; x, y are values
//   add(newborn, mask, outcome, value)   takes in a jump born in the mask's lanes
//   put(place, alternative, value)       sets the value under one jump
//   under(place, value)          the value under one jump
//   for_each(value, f)           calls f(place, alternative)
//   for_each_where(test, f)      the same, where a lane-wise test holds that the value fails
//   all_pass(test)               whether all alternatives pass a test that the value passes
#pragma once

#include <cstddef>

#include <triad/ad/run/ledger.hpp>

namespace triad::detail {

/// One jump of one sample.
struct Place {
  std::size_t lane;
  int slot;
  JumpId id;
};

// The sources of `assign` are constants, or one of the following.

/// A number whose jumps pass to the result.
template <class Store, class Value>
struct Carried {
  const Store& jumps;
  const Value& value;
};

/// A number that is read under the result's jumps, but whose own cannot change the result.
template <class Source>
struct Consulted : Source {};

/// The slot to which each jump was dealt.
struct SlotNumber {};

template <class Source>
inline constexpr bool is_carried = false;
template <class Store, class Value>
inline constexpr bool is_carried<Carried<Store, Value>> = true;

}  // namespace triad::detail
