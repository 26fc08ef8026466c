// A number and its derivative, so that the formula for a function also gives its slope.
#pragma once

#include <cmath>

namespace triad::detail {

struct Sloped {
  double value;
  double slope;

  constexpr Sloped(double x = 0, double dx = 0) : value(x), slope(dx) {}

  friend Sloped operator-(Sloped a) { return {-a.value, -a.slope}; }
  friend Sloped operator+(Sloped a, Sloped b) { return {a.value + b.value, a.slope + b.slope}; }
  friend Sloped operator-(Sloped a, Sloped b) { return {a.value - b.value, a.slope - b.slope}; }
  friend Sloped operator*(Sloped a, double b) { return {a.value * b, a.slope * b}; }
  friend Sloped operator*(double a, Sloped b) { return b * a; }
  friend Sloped operator*(Sloped a, Sloped b) {
    return {a.value * b.value, a.slope * b.value + a.value * b.slope};
  }
  friend Sloped operator/(Sloped a, Sloped b) {
    const double quotient = a.value / b.value;
    return {quotient, (a.slope - quotient * b.slope) / b.value};
  }

  friend Sloped log(Sloped a) { return {std::log(a.value), a.slope / a.value}; }
  friend Sloped log1p(Sloped a) { return {std::log1p(a.value), a.slope / (1 + a.value)}; }
  friend Sloped sqrt(Sloped a) {
    const double root = std::sqrt(a.value);
    return {root, a.slope / (2 * root)};
  }
};

inline double value_part(double x) { return x; }
inline double value_part(Sloped x) { return x.value; }
inline double slope_part(double /*x*/) { return 0; }
inline double slope_part(Sloped x) { return x.slope; }

/// A double or a Sloped with these parts.
template <class T>
T from_parts(double value, double /*slope*/) {
  return value;
}
template <>
inline Sloped from_parts<Sloped>(double value, double slope) {
  return {value, slope};
}

/// Whether a series has converged. Its slope can go on changing after its value has stopped.
template <class T>
bool negligible(T term, T sum) {
  return std::abs(value_part(term)) <= 1e-16 * std::abs(value_part(sum)) &&
         std::abs(slope_part(term)) <= 1e-14 * std::abs(slope_part(sum));
}

}  // namespace triad::detail
