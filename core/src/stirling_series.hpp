// Series behind stirling.hpp, on doubles or Sloped numbers.
#pragma once

#include <array>
#include <cmath>

#include "sloped.hpp"

namespace triad::detail {

inline constexpr double smallest_stirling_argument = 10;

/// Of x^-15, x^-13, ..., x^-1 in Stirling's series (DLMF 5.11.1).
inline constexpr std::array<double, 8> stirling_coefficients{
    -3617.0 / 122400, 1.0 / 156,  -691.0 / 360360, 1.0 / 1188,
    -1.0 / 1680,      1.0 / 1260, -1.0 / 360,      1.0 / 12};

template <class T>
T stirling_series(T x) {
  const T inverse = 1 / x;
  T sum = 0;
  for (const double c : stirling_coefficients) sum = sum * (inverse * inverse) + c;
  return sum * inverse;
}

/// 2 (s - log(1 + s)) / s², which is smooth at 0. From log(1 + s) = 2 atanh(s / (2 + s)).
template <class T>
T deviance_over_square(T s) {
  using std::log1p;
  if (std::abs(value_part(s)) > 0.5) return 2 * (s - log1p(s)) / (s * s);
  const T inverse = 1 / (2 + s);
  const T v = s * inverse;
  T power = 1;
  T sum = 1.0 / 3;
  for (int k = 5; value_part(power) > 1e-16; k += 2) {
    power = power * (v * v);
    sum = sum + power * (1.0 / k);
  }
  return 2 * inverse * (1 - 2 * v * inverse * sum);
}

/// log Γ(x + step) - log Γ(x), to full relative accuracy however small the step, which is below 1.
template <class T>
T log_gamma_rise(T x, T step) {
  using std::log, std::log1p;
  T growth = 0;  // The product of the (x + step) / x, less 1.
  for (; value_part(x) < smallest_stirling_argument; x = x + 1)
    growth = growth + (1 + growth) * (step / x);

  // Horner's rule for the series at p, and for its divided difference between p² and q².
  const T p = 1 / x;
  const T q = 1 / (x + step);
  T series = 0;
  T difference = 0;
  for (const double c : stirling_coefficients) {
    difference = difference * (q * q) + series;
    series = series * (p * p) + c;
  }
  const T series_fall = step * p * q * (series + q * (p + q) * difference);
  return (x - 0.5) * log1p(step * p) + step * (log(x + step) - 1) - series_fall - log1p(growth);
}

}  // namespace triad::detail
