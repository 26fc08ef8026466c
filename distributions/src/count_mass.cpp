#include <triad/distributions/count_mass.hpp>

#include <cmath>
#include <numbers>

#include <boost/math/special_functions/log1p.hpp>

#include <triad/core/boost_policy.hpp>
#include <triad/core/plain_math.hpp>

namespace triad::detail {

double half_deviance(double x, double gap) {
  return -x * boost::math::log1pmx(gap / x, QuietPolicy{});
}

double poisson_log_mass(double x, double rate) {
  if (x == 0) return -rate;
  const bool cancels = x >= 30 && rate > x / 2;
  if (!cancels) return x * std::log(rate) - rate - log_gamma(x + 1);
  // What Stirling's formula leaves out of log x!.
  const double s = 1 / (x * x);
  const double stirling_error = (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s / 1680))) / x;
  return -half_deviance(x, rate - x) - std::log(2 * std::numbers::pi * x) / 2 - stirling_error;
}

// Successes and failures are two Poisson counts, given their sum.
double binomial_log_mass(double x, double n, double p) {
  return poisson_log_mass(x, n * p) + poisson_log_mass(n - x, n * (1 - p)) - poisson_log_mass(n, n);
}

}  // namespace triad::detail
