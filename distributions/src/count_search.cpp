#include <triad/distributions/count_search.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

#include <triad/distributions/count_mass.hpp>
#include <triad/distributions/normal_quantile.hpp>

namespace triad::detail {
namespace {

// Term k shrinks like sd^-k, and the sd is at least 9 wherever a uniform can reach.
constexpr std::size_t series_terms = 11;
using Series = std::array<double, series_terms>;

// The Taylor series of w / y(w), where y y' = w (1 + alpha y - beta y²) and y'(0) = 1.
Series density_ratio(double alpha, double beta) {
  Series y{1};        // Of y / w.
  Series squared{1};  // Of y² / w².
  Series ratio{1};
#pragma GCC unroll 16
  for (std::size_t k = 1; k < series_terms; ++k) {
    squared[k] =
        (alpha * y[k - 1] - (k > 1 ? beta * squared[k - 2] : 0)) * (2 / static_cast<double>(k + 2));
    double cross = 0;
    double carried = 0;
#pragma GCC unroll 16
    for (std::size_t i = 1; i < k; ++i) {
      cross += y[i] * y[k - i];
      carried += y[i] * ratio[k - i];
    }
    y[k] = (squared[k] - cross) / 2;
    ratio[k] = -y[k] - carried;
  }
  return ratio;
}

// P(Beta(a, b) > (a + excess) / (a + b)), or with b infinite, P(Gamma(a) > a + excess). Both CDFs
// of counts are such tails, and Boost.Math's take time that grows with a. After Temme's uniform
// expansion: in the variable w for which the log density is -w² / 2, the density is the normal one
// times a short power series, which is integrated term by term.
double upper_tail(double a, double b, double excess) {
  const double deviance =
      2 * (half_deviance(a, excess) + (b < infinity ? half_deviance(b, -excess) : 0));
  const double w = std::copysign(std::sqrt(deviance), excess);
  const Series ratio = density_ratio((1 - a / b) / std::sqrt(a * (1 + a / b)), 1 / (a + b));

  // Integrals of t^k φ(t), over t > w and over all t, for this k and the one before.
  double boundary = std::exp(-w * w / 2) * (std::numbers::inv_sqrtpi / std::numbers::sqrt2);
  std::array<double, 2> tail{std::erfc(w / std::numbers::sqrt2) / 2, boundary};
  std::array<double, 2> whole{1, 0};
  double above = tail[0] + ratio[1] * tail[1];
  double total = 1;
#pragma GCC unroll 16
  for (std::size_t k = 2; k < series_terms; ++k) {
    boundary *= w;
    tail[k % 2] = static_cast<double>(k - 1) * tail[k % 2] + boundary;
    whole[k % 2] *= static_cast<double>(k - 1);
    above += ratio[k] * tail[k % 2];
    total += ratio[k] * whole[k % 2];
  }
  return above / total;
}

// `lean` is the third cumulant over the variance.
template <class Cdf>
Outcome<double> search_from_guess(double u, double mean, double variance, double lean,
                                  const Cdf& cdf) {
  const double z = normal_quantile(u);
  const double guess = std::round(mean + std::sqrt(variance) * z + lean * (z * z - 1) / 6);
  Outcome<double> x{guess, cdf(guess - 1), cdf(guess)};
  // The guess is within a few steps, so a longer search would only chase the CDF's rounding.
  for (int steps = 0; steps < 8; ++steps) {
    if (u < x.low) {
      x = {x.value - 1, cdf(x.value - 2), x.low};
    } else if (u >= x.high) {
      x = {x.value + 1, x.high, cdf(x.value + 1)};
    } else {
      break;
    }
  }
  return x;
}

}  // namespace

Outcome<double> invert_large_poisson(double u, double rate) {
  return search_from_guess(u, rate, rate, 1,
                           [&](double x) { return upper_tail(x + 1, infinity, rate - (x + 1)); });
}

Outcome<double> invert_large_binomial(double u, double n, double p) {
  return search_from_guess(u, n * p, n * p * (1 - p), 1 - 2 * p, [&](double x) {
    return upper_tail(x + 1, n - x, std::fma(p, n + 1, -(x + 1)));
  });
}

}  // namespace triad::detail
