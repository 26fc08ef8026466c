// Expansions of the Gamma quantile for large shapes, in t = log(x / shape), after Temme
// (Mathematics of Computation 58, 1992, 755-764). Each is a power series in 1 / shape and one more
// variable.
#pragma once

#include <array>
#include <cstddef>

#include <triad/core/lanes.hpp>

namespace triad::detail {

struct ShapeExpansion {
  static constexpr std::size_t largest_order = 32;

  /// Of x^n / shape^k, at [n][k].
  std::array<std::array<double, largest_order / 2>, largest_order> coefficients;

  /// The terms with n + 2k below the order: x is of the size of 1 / sqrt(shape).
  template <std::size_t Order, Lanes V>
  [[nodiscard]] V sum(const V& x, const V& inverse_shape) const {
    static_assert(Order % 2 == 0 && Order <= largest_order);
    const V square = x * x;
    V total = 0.0;
    for (std::size_t terms = 1; terms <= Order / 2; ++terms) {
      const auto& even_row = coefficients[Order - 2 * terms];
      const auto& odd_row = coefficients[Order - 2 * terms + 1];
      V even = even_row[terms - 1];
      V odd = odd_row[terms - 1];
      for (std::size_t k = terms - 1; k-- > 0;) {
        even = even * inverse_shape + even_row[k];
        odd = odd * inverse_shape + odd_row[k];
      }
      total = total * square + (even + odd * x);
    }
    return total;
  }
};

/// t, as a series in z / sqrt(shape), where z is the normal quantile of the same uniform.
const ShapeExpansion& gamma_quantile_expansion();

/// The shape times the derivative of log x in the shape, as a series in t.
const ShapeExpansion& gamma_slope_expansion();

}  // namespace triad::detail
