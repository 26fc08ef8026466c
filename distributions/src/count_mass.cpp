#include <triad/distributions/count_mass.hpp>

#include <cmath>
#include <numbers>

#include <triad/core/plain_math.hpp>
#include <triad/core/stirling.hpp>

namespace triad::detail {

double poisson_log_mass(double x, double rate) {
  if (x == 0) return -rate;
  const bool cancels = x >= 30 && rate > x / 2;
  if (!cancels) return x * std::log(rate) - rate - log_gamma(x + 1);

  return -half_deviance(x, rate - x, std::log(rate / x)) - std::log(2 * std::numbers::pi * x) / 2 -
         stirling_error(x);
}

// Successes and failures are two Poisson counts, given their sum.
double binomial_log_mass(double x, double n, double p) {
  return poisson_log_mass(x, n * p) + poisson_log_mass(n - x, n * (1 - p)) - poisson_log_mass(n, n);
}

}  // namespace triad::detail
