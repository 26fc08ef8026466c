#pragma once

#include <type_traits>

#include <triad/ad/lift.hpp>
#include <triad/ad/observe.hpp>

namespace triad::detail {

/// How an operand is kept: as its triple, or as its value.
template <Operand X>
using Stored = std::conditional_t<Constant<X>, ValueAmong<X>, NumberAmong<X>>;

/// The type of the result of arithmetic on these operands.
template <Operand... Xs>
using Common = std::conditional_t<Operands<Xs...>, NumberAmong<Xs...>, ValueAmong<Xs...>>;

/// `x` without its jumps, which go to replay: for code that stale alternatives must not reach.
template <Operand X>
Stored<X> replay_jumps_of(const X& x) {
  auto copy = static_cast<Stored<X>>(x);
  if constexpr (Symbolic<X>) {
    for_each_jump(x, [](const Place& place, const auto& /*alternative*/) {
      leave_lockstep<ValueAmong<X>>(place.lane, place.id);
    });
    parts(copy).jumps = {};
  }
  return copy;
}

template <Triple T, class Valid, class Reject>
[[gnu::noinline]] void repair(T& x, const Valid& valid, const Reject& reject) {
  auto& p = parts(x);
  if (!all(valid(p.value))) {
    if constexpr (is_pack<ValueAmong<T>>) owning_run().abandon_lanes();
    const auto first = first_lane(p.value);
    if (!valid(first)) {
      if (current_run != nullptr) current_run->note_rejection();
      reject(rounded(first));
    }
    // Other lanes may hold nonsense, from following the first lane's branches.
    x = first;
    return;
  }
  p.jumps.for_each_where([&](const auto& alternative) { return !valid(alternative); },
                         [](const Place& place, const auto& /*alternative*/) {
                           leave_lockstep<ValueAmong<T>>(place.lane, place.id);
                         });
  const T original = x;
  p.jumps.assign(
      p.value,
      [&](const auto& alternative) { return select(valid(alternative), alternative, p.value); },
      source_of(original));
}

/// `x`, with only valid alternatives; `reject` throws if its value is not valid. An invalid
/// alternative may be stale, so it raises nothing here: if its jump is alive, the jump's replay
/// meets the error.
template <Operand X, class Valid, class Reject>
TRIAD_INLINE Stored<X> checked(const X& x, const Valid& valid, const Reject& reject) {
  auto copy = static_cast<Stored<X>>(x);
  if constexpr (Constant<X>) {
    if (!valid(copy)) reject(rounded(copy));
  } else {
    if (!all(valid(value_of(x))) || !parts(x).jumps.all_pass(valid)) [[unlikely]] {
      repair(copy, valid, reject);
    }
  }
  return copy;
}

}  // namespace triad::detail
