#include <triad/distributions/count_search.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include <triad/core/boost_policy.hpp>
#include <triad/distributions/normal_quantile.hpp>

namespace triad::detail {
namespace {

// Boost's continued fractions lengthen with the variance. From here on the Edgeworth series is
// within 1e-10 of the true CDF, and takes constant time.
constexpr double smallest_asymptotic_variance = 1e6;

/// The first four cumulants of a count, and its largest value.
struct Shape {
  double mean;
  double variance;
  double third;
  double fourth;
  double last;
};

// The count is a smooth variable rounded, and rounding adds 1/12 to a variance.
double edgeworth_cdf(const Shape& shape, double x) {
  const double variance = shape.variance - 1.0 / 12;
  const double sd = std::sqrt(variance);
  const double skew = shape.third / (variance * sd);
  const double kurtosis = shape.fourth / (variance * variance);
  const double w = (x - shape.mean + 0.5) / sd;
  const double z = w - skew * (w * w - 1) / 6 - kurtosis * w * (w * w - 3) / 24 +
                   skew * skew * w * (4 * w * w - 7) / 36;
  return std::erfc(-z / std::numbers::sqrt2) / 2;
}

template <class ExactCdf>
Outcome<double> search_from_guess(double u, const Shape& shape, const ExactCdf& exact_cdf) {
  const auto cdf = [&](double x) {
    if (x < 0) return 0.0;
    if (x >= shape.last) return 1.0;
    return shape.variance < smallest_asymptotic_variance ? exact_cdf(x) : edgeworth_cdf(shape, x);
  };
  const double z = normal_quantile(u);
  const double guess =
      shape.mean + std::sqrt(shape.variance) * z + shape.third / shape.variance * (z * z - 1) / 6;
  const double start = std::clamp(std::round(guess), 0.0, shape.last);
  Outcome<double> x{start, cdf(start - 1), cdf(start)};
  // The guess is within a few steps, so a longer search would only chase the CDF's rounding.
  for (int steps = 0; steps < 32; ++steps) {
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
  return search_from_guess(u, {rate, rate, rate, rate, infinity}, [&](double x) {
    return boost::math::gamma_q(x + 1, rate, QuietPolicy{});
  });
}

Outcome<double> invert_large_binomial(double u, double n, double p) {
  const double variance = n * p * (1 - p);
  return search_from_guess(
      u, {n * p, variance, variance * (1 - 2 * p), variance * (1 - 6 * p * (1 - p)), n},
      [&](double x) { return boost::math::ibetac(x + 1, n - x, p, QuietPolicy{}); });
}

}  // namespace triad::detail
