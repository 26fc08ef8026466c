// Checks of distributions' parameters, written so that NaN fails them.
#pragma once

#include <cstddef>

#include <triad/distributions/distribution.hpp>

namespace triad::detail {

/// Counts stay well below 2^53, past which a double cannot tell x + 1 from x.
inline constexpr double largest_count = 0x1p52;

constexpr auto within(double low, double high) {
  return [=](const auto& x) { return x >= low && x <= high; };
}

#define TRIAD_PARAMETER(check, allowed, holds)                                                  \
  template <Operand X>                                                                          \
  TRIAD_INLINE Stored<X> check(const X& parameter, const char* owner, const char* argument) {   \
    return checked(                                                                             \
        parameter, [](const auto& x) { return holds; }, Requirement{owner, argument, allowed}); \
  }

// clang-format off
TRIAD_PARAMETER(not_nan, "a number", x >= -infinity)
TRIAD_PARAMETER(finite, "finite", abs(x) < infinity)
TRIAD_PARAMETER(non_negative, "finite and at least 0", x >= 0.0 && x < infinity)
TRIAD_PARAMETER(positive, "finite and above 0", x > 0.0 && x < infinity)
TRIAD_PARAMETER(probability, "in [0, 1]", x >= 0.0 && x <= 1.0)
TRIAD_PARAMETER(gamma_shape, "in [1e-9, 1e15]", x >= 1e-9 && x <= 1e15)
// clang-format on

#undef TRIAD_PARAMETER

void refuse_moving_count(const Requirement& requirement, bool in_lanes);

/// A whole number may jump, but cannot have a delta.
template <Operand X>
TRIAD_INLINE Stored<X> whole(const X& parameter, double low, double high,
                             const Requirement& requirement) {
  auto count = checked(
      parameter, [=](const auto& x) { return x >= low && x <= high && x == floor(x); },
      requirement);
  if (any(moves(count))) refuse_moving_count(requirement, is_pack<ValueAmong<X>>);
  return count;
}

template <Operand X>
TRIAD_INLINE Stored<X> count(const X& parameter, const char* owner, const char* argument) {
  return whole(parameter, 0, largest_count, {owner, argument, "a whole number in [0, 2^52]"});
}

void require_size(const char* function, const char* argument, std::size_t size,
                  std::size_t expected);

inline void require_some(const char* distribution, const char* argument, std::size_t size) {
  if (size == 0) Requirement{distribution, argument, "at least 1"}(0);
}

/// The lanes in which a probability leaves 0 or 1. One that has only rounded to 1, as 1 - exp(-50)
/// does, moves too little to matter.
template <Lanes V, Operand P>
TRIAD_INLINE auto leaves_certainty(const P& p) {
  const V value = value_of(p);
  const auto certain = value == 0.0 || value == 1.0;
  return any(certain) ? certain && beyond_rounding<V>(change_in<V>(p), value) : certain;
}

}  // namespace triad::detail
