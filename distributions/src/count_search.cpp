#include <triad/distributions/count_search.hpp>

#include <cmath>

#include <triad/core/incomplete_functions.hpp>
#include <triad/distributions/normal_quantile.hpp>

namespace triad::detail {
namespace {

// `lean` is the third cumulant over the variance.
template <class Cdf>
Outcome<double> search_from_guess(double u, double mean, double variance, double lean,
                                  const Cdf& cdf) {
  const double z = normal_quantile(u);
  const double guess = std::round(mean + std::sqrt(variance) * z + lean * (z * z - 1) / 6);
  Outcome<double> x{guess, cdf(guess - 1), cdf(guess)};
  // The guess is within a few steps, so a longer search would only chase the CDF's rounding.
  for (int steps = 0; steps < 8; ++steps) {
    if (u < x.low) {
      x = {x.value - 1, cdf(x.value - 2), x.low};
    } else if (u >= x.high) {
      x = {x.value + 1, x.high, cdf(x.value + 1)};
    } else {
      break;
    }
  }
  return x;
}

}  // namespace

Outcome<double> invert_large_poisson(double u, double rate) {
  return search_from_guess(u, rate, rate, 1,
                           [&](double x) { return upper_tail(x + 1, infinity, rate - (x + 1)); });
}

Outcome<double> invert_large_binomial(double u, double n, double p) {
  return search_from_guess(u, n * p, n * p * (1 - p), 1 - 2 * p, [&](double x) {
    return upper_tail(x + 1, n - x, std::fma(p, n + 1, -(x + 1)));
  });
}

}  // namespace triad::detail
