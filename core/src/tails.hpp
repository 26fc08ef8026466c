// What the incomplete gamma and beta functions share: a power series for a shape below 1, the
// uniform expansion near the mean of large shapes, and a continued fraction everywhere else.
#pragma once

#include <cmath>
#include <limits>
#include <utility>

#include "sloped.hpp"

namespace triad::detail {

inline constexpr double outside_domain = std::numeric_limits<double>::quiet_NaN();

/// No series or fraction needs a third of this.
inline constexpr int most_terms = 500;

inline bool is_shape(double a) { return a > 0 && std::isfinite(a); }

/// Continued fractions slow down near the mean as the variance grows, but not 3 sd away from it.
inline bool near_large_mean(double variance, double excess) {
  return variance >= 200 && std::abs(excess) <= 3 * std::sqrt(variance);
}

/// log(x * scale), also where the product leaves the range of a double.
inline double log_product(double x, double scale) {
  return std::isnormal(x * scale) ? std::log(x * scale) : std::log(x) + std::log(scale);
}

/// The probabilities on either side of a point. The lower has derivative slope * exp(log_unit).
struct Tails {
  double lower;
  double upper;
  double slope;
  double log_unit;

  [[nodiscard]] Tails mirrored() const { return {upper, lower, -slope, log_unit}; }
  [[nodiscard]] double derivative(double log_divisor = 0) const {
    return slope * std::exp(log_unit - log_divisor);
  }
};

template <class T>
Tails tails_from_upper(T upper) {
  return {1 - value_part(upper), value_part(upper), -slope_part(upper), 0};
}

template <class T>
Tails tails_from_log_lower(T log_lower) {
  const double value = value_part(log_lower);
  return {std::exp(value), -std::expm1(value), slope_part(log_lower), value};
}

/// The lower tail is kernel / (first + a1 / (b1 + a2 / (b2 + ...))), where terms(m) is {am, bm}.
/// Steed's method turns the fraction into a sum, whose terms show when its slope has converged.
template <class T, class Terms>
Tails tails_from_fraction(T log_kernel, T first, const Terms& terms) {
  const auto [a1, b1] = terms(1);
  T inverse = 1 / b1;
  T change = a1 * inverse;
  T fraction = first + change;
  for (int m = 2; m < most_terms && !negligible(change, fraction); ++m) {
    const auto [a, b] = terms(m);
    const T carried = a * inverse;
    inverse = 1 / (b + carried);
    change = -change * (carried * inverse);
    fraction = fraction + change;
  }
  const double value = value_part(fraction);
  const double lower = std::exp(value_part(log_kernel)) / value;
  return {lower, 1 - lower, (slope_part(log_kernel) - slope_part(fraction) / value) / value,
          value_part(log_kernel)};
}

/// log(1 + a Σ c(n) / (a + n)) over n ≥ 1, where c(0) = 1 and c(n) = c(n - 1) factor(n) / n.
template <class T, class Factor>
T log_small_shape_series(T a, const Factor& factor) {
  using std::log1p;
  T c = 1;
  T sum = 0;
  for (int n = 1; n < most_terms; ++n) {
    c = c * (factor(n) * (1.0 / n));
    const T term = c / (a + n);
    sum = sum + term;
    if (negligible(term, sum)) break;
  }
  return log1p(a * sum);
}

}  // namespace triad::detail
