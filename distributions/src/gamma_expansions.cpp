// The coefficients follow from differential equations, with ε = 1 / shape.
#include <triad/distributions/gamma_expansions.hpp>

#include <array>
#include <cstddef>
#include <vector>

namespace triad::detail {
namespace {

constexpr std::size_t order = ShapeExpansion::largest_order;

// Of ε^k x^n, at [k][n].
using Series = std::vector<std::array<long double, order + 1>>;

long double product_term(const Series& f, const Series& g, std::size_t k, std::size_t n) {
  long double sum = 0;
  for (std::size_t j = 0; j <= k; ++j)
    for (std::size_t i = 0; i <= n; ++i) sum += f[j][i] * g[k - j][n - i];
  return sum;
}

// With x = z sqrt(ε), equal probabilities make (e^t - 1) t' = x + ε t'' / t'. Terms not yet found
// are 0, so each product leaves out the unknown one.
ShapeExpansion expand_quantile() {
  ShapeExpansion result{};
  Series t(order / 2);
  Series slope(order / 2);   // t'.
  Series growth(order / 2);  // e^t - 1.
  Series bend(order / 2);    // t'' / t'.
  t[0][1] = slope[0][0] = growth[0][1] = 1;
  for (std::size_t k = 0; k < order / 2; ++k) {
    for (std::size_t n = k == 0 ? 2 : 0; n + 2 * k < order; ++n) {
      // What e^t has beyond t, from its derivative in x, or at x = 0 from that in ε.
      if (n > 0) {
        growth[k][n] = product_term(growth, slope, k, n - 1) / n;
      } else {
        for (std::size_t j = 1; j < k; ++j) growth[k][0] += j * t[j][0] * growth[k - j][0] / k;
      }
      t[k][n] = ((k > 0 ? bend[k - 1][n] : 0) - product_term(growth, slope, k, n)) / (n + 1);
      growth[k][n] += t[k][n];
      if (n > 0) slope[k][n - 1] = n * t[k][n];
    }
    for (std::size_t n = 0; n + 2 * k < order; ++n) {
      bend[k][n] = (n + 1) * slope[k][n + 1] - product_term(bend, slope, k, n);
      result.coefficients[n][k] = static_cast<double>(t[k][n]);
    }
  }
  return result;
}

// Conservation of probability makes (e^t - 1) s = t + ε s' + c(ε), where c keeps s finite at 0.
ShapeExpansion expand_slope() {
  ShapeExpansion result{};
  Series s(order / 2);
  Series growth(order / 2);  // (e^t - 1) / t.
  growth[0][0] = s[0][0] = 1;
  for (std::size_t n = 1; n < order; ++n) growth[0][n] = growth[0][n - 1] / (n + 1);
  for (std::size_t k = 0; k < order / 2; ++k) {
    for (std::size_t n = 0; n + 2 * k < order; ++n) {
      if (k + n > 0)
        s[k][n] = (k > 0 ? (n + 2) * s[k - 1][n + 2] : 0) - product_term(growth, s, k, n);
      result.coefficients[n][k] = static_cast<double>(s[k][n]);
    }
  }
  return result;
}

}  // namespace

const ShapeExpansion& gamma_quantile_expansion() {
  static const ShapeExpansion expansion = expand_quantile();
  return expansion;
}

const ShapeExpansion& gamma_slope_expansion() {
  static const ShapeExpansion expansion = expand_slope();
  return expansion;
}

}  // namespace triad::detail
