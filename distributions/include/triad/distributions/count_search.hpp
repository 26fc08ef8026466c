// Inversion for Poisson and Binomial: a search from 0 in all lanes at once while the mean is small,
// and a search from an asymptotic guess, lane by lane, once it is not.
#pragma once

#include <triad/distributions/distribution.hpp>

namespace triad::detail {

inline constexpr double largest_mean_searched = 256;

/// `mass` is P(0), and ratio(k) is P(k) / P(k - 1).
template <Lanes V, class Ratio>
Outcome<V> search_from_zero(const V& u, V mass, const Ratio& ratio) {
  Outcome<V> x{0.0, 0.0, mass};
  for (int k = 1;; ++k) {
    mass = mass * ratio(static_cast<double>(k));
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
