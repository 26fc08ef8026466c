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
Outcome<V> search_from_zero(const V& u, V mass, const Ratio& ratio) {
  Outcome<V> x{0.0, 0.0, mass};
  for (int k = 1;; ++k) {
    mass = mass * ratio(LaneOf<V>(k));
    const V next = x.high + mass;
    // The sum can stall just short of 1, and so of u.
    const auto further = u >= x.high && next > x.high;
    if (!any(further)) return x;
    x = {select(further, static_cast<double>(k), x.value), select(further, x.high, x.low),
         select(further, next, x.high)};
    // Finished lanes would slow the others once their masses were denormal.
    if constexpr (is_pack<V>) mass = select(further, mass, 0.0);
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
