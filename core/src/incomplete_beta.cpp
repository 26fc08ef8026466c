#include <cmath>
#include <numbers>
#include <utility>

#include <triad/core/incomplete_functions.hpp>
#include <triad/core/stirling.hpp>

#include "tails.hpp"
#include "uniform_expansion.hpp"

namespace triad::detail {
namespace {

bool in_domain(double a, double b, double x) {
  return is_shape(a) && is_shape(b) && x >= 0 && x <= 1;
}

// (a + b) x - a, with the rounding error of a + b put back: huge shapes magnify it.
double excess_at(double a, double b, double x) {
  const double sum = a + b;
  const double lost = a > b ? b - (sum - a) : a - (sum - b);
  return std::fma(sum, x, -a) + lost * x;
}

// log x + ψ(a + b) - ψ(a), the derivative of the log kernel in a.
double log_kernel_slope(double a, double b, double x, double excess) {
  return (std::abs(excess) < a / 2 ? std::log1p(excess / a) : log_product(x, 1 + b / a)) +
         (digamma_gap(a) - digamma_gap(a + b));
}

// For x below about the mean; y = 1 - x. `log_kernel` is called only if it is needed.
template <class T, class LogKernel>
Tails tails_below_mean(T a, T b, double x, double y, T excess, const LogKernel& log_kernel) {
  if (value_part(a) < 1) {  // DLMF 8.17.7.
    return tails_from_log_lower(a * std::log(x) + log_gamma_rise(b, a) - log_gamma_rise<T>(1, a) +
                                log_small_shape_series(a, [&](double n) { return (n - b) * x; }));
  }
  // DiDonato and Morris (ACM TOMS 18, 1992, 360-373), in which only the excess cancels.
  return tails_from_fraction(log_kernel(), a * (1 - excess) / (a + 1), [&](double m) {
    const T share = x / (a + (2 * m - 1));
    const T middle = m * (b - m) * share;
    return std::pair{(a + (m - 1)) * ((a + b + (m - 1)) * share) * middle,
                     m + middle + (a + m) / (a + (2 * m + 1)) * (1 - excess + m * (1 + y))};
  });
}

template <class T>
Tails beta_tails(T a, T b, double x) {
  const double a0 = value_part(a);
  const double b0 = value_part(b);
  if (!in_domain(a0, b0, x)) return {outside_domain, outside_domain, outside_domain, 0};
  const double y = 1 - x;
  if (x == 0 || x == 1) return {x, y, 0, 0};

  const double excess0 = excess_at(a0, b0, x);
  const T excess = from_parts<T>(excess0, slope_part(b) * x - slope_part(a) * y);
  if (near_large_mean(a0 / (1 + a0 / b0), excess0))
    return tails_from_upper(expand_upper_tail<T>(a, 1 / b, excess));

  const auto log_kernel = [&] {
    double slope = 0;
    if (slope_part(a) != 0) slope += slope_part(a) * log_kernel_slope(a0, b0, x, excess0);
    if (slope_part(b) != 0) slope += slope_part(b) * log_kernel_slope(b0, a0, y, -excess0);
    return from_parts<T>(log_beta_kernel(a0, b0, x), slope);
  };
  // That is, x < (a + 1) / (a + b + 2).
  if (excess0 < y - x) return tails_below_mean(a, b, x, y, excess, log_kernel);
  return tails_below_mean(b, a, y, x, -excess, log_kernel).mirrored();
}

}  // namespace

double log_beta_kernel(double a, double b, double x) noexcept {
  const double excess = excess_at(a, b, x);
  return std::log(a / (2 * std::numbers::pi * (1 + a / b))) / 2 + stirling_error(a + b) -
         stirling_error(a) - stirling_error(b) -
         half_deviance(a, excess, log_product(x, 1 + b / a)) -
         half_deviance(b, -excess, log_product(1 - x, 1 + a / b));
}

double beta_inc(double a, double b, double x) noexcept { return beta_tails(a, b, x).lower; }

double beta_inc_by_a(double a, double b, double x) noexcept {
  return beta_tails<Sloped>({a, 1}, b, x).derivative();
}

double beta_inc_by_b(double a, double b, double x) noexcept {
  return beta_tails<Sloped>(a, {b, 1}, x).derivative();
}

double beta_inc_by_a_over_kernel(double a, double b, double x) noexcept {
  return beta_tails<Sloped>({a, 1}, b, x).derivative(log_beta_kernel(a, b, x));
}

double beta_inc_by_x(double a, double b, double x) noexcept {
  if (!in_domain(a, b, x)) return outside_domain;
  if (x == 0) return b * std::pow(0.0, a - 1);
  if (x == 1) return a * std::pow(0.0, b - 1);
  return std::exp(log_beta_kernel(a, b, x) - std::log(x) - std::log1p(-x));
}

double upper_tail(double a, double b, double excess) noexcept {
  return expand_upper_tail(a, 1 / b, excess);
}

}  // namespace triad::detail
