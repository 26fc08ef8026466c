#include <cmath>
#include <numbers>
#include <type_traits>
#include <utility>

#include <triad/core/boost_policy.hpp>
#include <triad/core/incomplete_functions.hpp>
#include <triad/core/stirling.hpp>

#include "tails.hpp"
#include "uniform_expansion.hpp"

namespace triad::detail {
namespace {

template <class T>
T log_kernel(T a, double x) {
  const double shape = value_part(a);
  double slope = 0;
  if constexpr (std::is_same_v<T, Sloped>) {
    slope = digamma_gap(shape) + (std::abs(x - shape) < shape / 2 ? std::log1p((x - shape) / shape)
                                                                  : log_product(x, 1 / shape));
  }
  return from_parts<T>(log_gamma_kernel(shape, x), slope);
}

template <class T>
Tails gamma_tails(double shape, double x) {
  if (!is_shape(shape) || !(x >= 0)) return {outside_domain, outside_domain, outside_domain, 0};
  if (x == 0) return {0, 1, 0, 0};
  if (std::isinf(x)) return {1, 0, 0, 0};

  const T a = from_parts<T>(shape, 1);
  const T excess = x - a;
  if (shape < 1 && x < 2.5) {  // DLMF 8.7.1.
    return tails_from_log_lower(a * std::log(x) - log_gamma_rise<T>(1, a) +
                                log_small_shape_series(a, [&](double /*n*/) { return -x; }));
  }
  if (near_large_mean(shape, x - shape))
    return tails_from_upper(expand_upper_tail<T>(a, 0, excess));
  if (x - shape < 1) {  // The limit of the incomplete beta function's fraction.
    return tails_from_fraction(log_kernel(a, x), a * (1 - excess) / (a + 1), [&](double m) {
      const T share = x / (a + (2 * m - 1));
      return std::pair{m * (a + (m - 1)) * share * share,
                       m + m * share + (a + m) / (a + (2 * m + 1)) * (2 * m + 1 - excess)};
    });
  }
  const auto legendre_terms = [&](double m) {
    return std::pair{m * (a - m), excess + (2 * m + 1)};
  };
  return tails_from_fraction(log_kernel(a, x), excess + 1, legendre_terms).mirrored();
}

}  // namespace

double log_gamma_kernel(double a, double x) noexcept {
  return std::log(a / (2 * std::numbers::pi)) / 2 - stirling_error(a) -
         half_deviance(a, x - a, log_product(x, 1 / a));
}

double gamma_p(double a, double x) noexcept { return gamma_tails<double>(a, x).lower; }
double gamma_q(double a, double x) noexcept { return gamma_tails<double>(a, x).upper; }

double gamma_p_by_shape(double a, double x) noexcept {
  return gamma_tails<Sloped>(a, x).derivative();
}

double gamma_p_by_shape_over_kernel(double a, double x) noexcept {
  return gamma_tails<Sloped>(a, x).derivative(log_gamma_kernel(a, x));
}

double gamma_p_by_x(double a, double x) noexcept {
  if (!is_shape(a) || !(x >= 0)) return outside_domain;
  if (x == 0) return std::pow(0.0, a - 1);
  return std::isinf(x) ? 0 : std::exp(log_gamma_kernel(a, x) - std::log(x));
}

}  // namespace triad::detail
