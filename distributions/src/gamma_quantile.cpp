#include <triad/distributions/gamma_quantile.hpp>

#include <algorithm>
#include <cmath>

#include <boost/math/special_functions/gamma.hpp>

#include <triad/core/boost_policy.hpp>
#include <triad/core/incomplete_functions.hpp>

namespace triad::detail {
namespace {

// 1 + a would round away a tiny a.
double log_factorial(double a) { return std::log1p(boost::math::tgamma1pm1(a, QuietPolicy{})); }

double guess_in_upper_tail(double a, double u) {
  if (a > 1.5) return guess_log_gamma_quantile(a, u, std::log(u), log_gamma(a + 1));
  // Far out, Q is about x^(a - 1) e^-x / Γ(a).
  const double depth = -std::log(1 - u) - log_gamma(a);
  if (depth > 2) return std::log(depth + (a - 1) * std::log(depth));
  return guess_log_gamma_quantile(a, u, std::log(u), log_factorial(a));
}

}  // namespace

// Halley's method on log Q, which is concave in log x.
double log_gamma_quantile_in_upper_tail(double shape, double u) {
  double log_x = guess_in_upper_tail(shape, u);
  // Here the guess is right to the last digit, and x may underflow.
  if (log_x < -40) return log_x;
  for (int steps = 0; steps < 12; ++steps) {
    const double x = std::exp(log_x);
    const double q = gamma_q(shape, x);
    const double hazard = std::exp(log_gamma_kernel(shape, x)) / q;
    const double newton = std::log(q / (1 - u)) / hazard;
    log_x += newton / std::max(0.5, 1 + newton * (shape - x + hazard) / 2);
    if (std::abs(newton) < 1e-5) break;
  }
  return log_x;
}

double log_gamma_quantile_slope_in_upper_tail(double shape, double log_x) {
  const double x = std::exp(log_x);
  return std::isinf(x) ? 0 : -gamma_p_by_shape_over_kernel(shape, x);
}

template double log_gamma_quantile(const double&, const double&);
template double log_gamma_quantile_slope(const double&, const double&);

}  // namespace triad::detail
