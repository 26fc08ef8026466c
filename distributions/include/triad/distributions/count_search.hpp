// Inversion for Poisson and Binomial: a search from 0 in all lanes at once while the mean is small,
// and a search from an asymptotic guess, lane by lane, once it is not.
#pragma once

#include <cstddef>

#include <triad/distributions/distribution.hpp>

namespace triad::detail {

inline constexpr double largest_mean_searched = 256;

/// Replaces the mask's lanes of `x` with invert(arguments...), lane by lane.
template <Lanes V, class LaneMask, class Invert, class... Args>
void invert_lanes(Outcome<V>& x, const LaneMask& mask, const Invert& invert,
                  const Args&... arguments) {
  if (!any(mask)) return;
  auto values = to_array(x.value);
  auto lows = to_array(x.low);
  auto highs = to_array(x.high);
  [&](const auto&... lanes) {
    for_each_bit(lane_bits(mask), [&](std::size_t i) {
      const auto one = invert(lanes[i]...);
      values[i] = one.value;
      lows[i] = one.low;
      highs[i] = one.high;
    });
  }(to_array(arguments)...);
  x = {load_lanes<V>(values.data()), load_lanes<V>(lows.data()), load_lanes<V>(highs.data())};
}

/// `mass` is P(0), and ratio(k) is P(k) / P(k - 1).
template <Lanes V, class Ratio>
TRIAD_INLINE Outcome<V> search_from_zero(const V& u, V mass, const Ratio& ratio) {
  V count = 0.0;
  V low = 0.0;
  V high = mass;
  for (int k = 1;; ++k) {
    // Lanes that are done add no more mass, which would also slow the others once it was denormal.
    mass = select(u >= high, mass * ratio(LaneOf<V>(k)), 0.0);
    const V next = high + mass;
    // The sum can stall just short of 1, and so of u.
    const auto further = next > high;
    if (!any(further)) return {count, low, high};
    count = count + indicator(further);
    low = select(further, high, low);
    high = next;
  }
}

Outcome<double> invert_large_poisson(double u, double rate);
Outcome<double> invert_large_binomial(double u, double n, double p);

/// For r in [1e-9, 1e12], p in [1e-12, 1] and a mean up to 1e13.
Outcome<double> invert_large_negative_binomial(double u, double r, double p);

/// These two take time in proportion to the standard deviation.
Outcome<double> invert_hypergeometric(double u, double successes, double failures, double draws);
double hypergeometric_cdf(double x, double successes, double failures, double draws);

}  // namespace triad::detail
