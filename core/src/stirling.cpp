#include <triad/core/stirling.hpp>

#include <cmath>
#include <numbers>

#include <triad/core/plain_math.hpp>

#include "stirling_series.hpp"

namespace triad::detail {

double stirling_error(double x) noexcept {
  if (x >= smallest_stirling_argument) return stirling_series(x);
  return log_gamma(x + 1) - (x + 0.5) * std::log(x) + x - std::log(2 * std::numbers::pi) / 2;
}

double digamma_gap(double x) noexcept {
  if (x >= smallest_stirling_argument) return 0.5 / x - stirling_series(Sloped(x, 1)).slope;
  return std::log(x) - digamma(x);
}

double half_deviance(double x, double gap, double log_mean_over_x) noexcept {
  const double s = gap / x;
  return std::abs(s) > 0.25 ? gap - x * log_mean_over_x : gap * s * deviance_over_square(s) / 2;
}

}  // namespace triad::detail
