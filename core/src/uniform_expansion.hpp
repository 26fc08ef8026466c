// Tails of Gamma and Beta distributions with large shapes, on doubles or Sloped numbers. After
// Temme's uniform expansion: in the variable w for which the log density is -w² / 2, the density is
// the normal one times a short power series, which is integrated term by term.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "sloped.hpp"
#include "stirling_series.hpp"

namespace triad::detail {

// Term k shrinks like sd^-k, and the sd is at least 9 wherever a uniform can reach.
inline constexpr std::size_t expansion_terms = 11;

/// The Taylor series of w / y(w), where y y' = w (1 + alpha y - beta y²) and y'(0) = 1.
template <class T>
std::array<T, expansion_terms> density_ratio(T alpha, T beta) {
  std::array<T, expansion_terms> y{1};        // Of y / w.
  std::array<T, expansion_terms> squared{1};  // Of y² / w².
  std::array<T, expansion_terms> ratio{1};
#pragma GCC unroll 16
  for (std::size_t k = 1; k < expansion_terms; ++k) {
    squared[k] =
        (alpha * y[k - 1] - (k > 1 ? beta * squared[k - 2] : 0)) * (2 / static_cast<double>(k + 2));
    T cross = 0;
    T carried = 0;
#pragma GCC unroll 16
    for (std::size_t i = 1; i < k; ++i) {
      cross = cross + y[i] * y[k - i];
      carried = carried + y[i] * ratio[k - i];
    }
    y[k] = (squared[k] - cross) * 0.5;
    ratio[k] = -y[k] - carried;
  }
  return ratio;
}

/// See `upper_tail`. The Gamma distribution has inverse_b = 0.
template <class T>
T expand_upper_tail(T a, T inverse_b, T excess) {
  using std::sqrt;
  const T w = excess * sqrt(deviance_over_square(excess / a) / a +
                            deviance_over_square(-excess * inverse_b) * inverse_b);
  const T odds = a * inverse_b;
  const auto ratio = density_ratio<T>((1 - odds) / sqrt(a * (1 + odds)), inverse_b / (1 + odds));

  // Integrals of t^k φ(t), over t > w and over all t, for this k and the one before.
  const double at = value_part(w);
  const double density = std::exp(-at * at / 2) * (std::numbers::inv_sqrtpi / std::numbers::sqrt2);
  const double density_dw = density * slope_part(w);
  T boundary = from_parts<T>(density, -at * density_dw);
  std::array<T, 2> tail{from_parts<T>(std::erfc(at / std::numbers::sqrt2) / 2, -density_dw),
                        boundary};
  std::array<double, 2> whole{1, 0};
  T above = tail[0] + ratio[1] * tail[1];
  T total = 1;
#pragma GCC unroll 16
  for (std::size_t k = 2; k < expansion_terms; ++k) {
    boundary = boundary * w;
    tail[k % 2] = static_cast<double>(k - 1) * tail[k % 2] + boundary;
    whole[k % 2] *= static_cast<double>(k - 1);
    above = above + ratio[k] * tail[k % 2];
    total = total + ratio[k] * whole[k % 2];
  }
  return above / total;
}

}  // namespace triad::detail
