#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>

#include <triad/core/stirling.hpp>
#include <triad/distributions/count_mass.hpp>
#include <triad/distributions/count_search.hpp>
#include <triad/distributions/normal_quantile.hpp>

#include "bracket_search.hpp"

namespace triad::detail {
namespace {

constexpr double largest_mean_summed = 100;

constexpr auto factorials = [] {
  std::array<double, 171> table{1};
  long double product = 1;
  for (std::size_t n = 1; n < table.size(); ++n) table[n] = static_cast<double>(product *= n);
  return table;
}();

double choose(double n, double k) {
  const auto factorial = [](double m) { return factorials[static_cast<std::size_t>(m)]; };
  return factorial(n) / (factorial(k) * factorial(n - k));
}

// a b - c d, to full accuracy though the products are rounded (Kahan).
double determinant(double a, double b, double c, double d) {
  const double product = c * d;
  return std::fma(a, b, -product) - std::fma(c, d, -product);
}

// The log of the Poisson probability of a count at its own mean.
double log_peak(double count) {
  return count == 0 ? 0 : -std::log(2 * std::numbers::pi * count) / 2 - stirling_error(count);
}

struct Urn {
  double successes;
  double failures;
  double draws;

  [[nodiscard]] double population() const { return successes + failures; }
  [[nodiscard]] double lowest() const { return std::max(0.0, draws - failures); }
  [[nodiscard]] double highest() const { return std::min(successes, draws); }
  [[nodiscard]] double mean() const { return successes * draws / population(); }
  [[nodiscard]] bool tabulated() const { return population() < factorials.size(); }

  // The urn whose count is this one's less its lowest: the failures left, if some must be.
  [[nodiscard]] Urn from_zero() const {
    return draws > failures ? Urn{failures, successes, population() - draws} : *this;
  }

  // P(x) / P(x - 1).
  [[nodiscard]] double ratio(double x) const {
    return (successes - x + 1) * (draws - x + 1) / (x * (failures - draws + x));
  }

  // The four cells of the table, drawn or left by success or failure, are Poisson counts given
  // their margins. Each is equally far from its mean.
  [[nodiscard]] double log_mass_of_cells(double x) const {
    const double total = population();
    const double left = total - draws;
    const double gap = determinant(successes, draws, x, total) / total;
    const auto cell = [&](double count, double row, double column, double to_mean) {
      const double mean = row * column / total;
      if (count == 0) return -mean;
      return log_peak(count) - half_deviance(count, to_mean, std::log(mean / count));
    };
    return cell(x, successes, draws, gap) + cell(successes - x, successes, left, -gap) +
           cell(draws - x, failures, draws, -gap) +
           cell(failures - draws + x, failures, left, gap) + log_peak(total) - log_peak(successes) -
           log_peak(failures) - log_peak(draws) - log_peak(left);
  }

  // For x in the support.
  [[nodiscard]] double mass(double x) const {
    if (tabulated())
      return choose(successes, x) * choose(failures, draws - x) / choose(population(), draws);
    if (x > 0 || highest() > 24) return std::exp(log_mass_of_cells(x));
    // Few enough factors not to overflow.
    const double misses = population() - std::max(successes, draws);
    double top = 1;
    double bottom = 1;
    for (int i = 0; i < highest(); ++i) {
      top *= misses - i;
      bottom *= population() - i;
    }
    return top / bottom;
  }

  // F(x), for x below about the mean, where the terms fall all the way.
  [[nodiscard]] double sum_down_from(double x) const {
    const double peak = mass(x);
    double term = 1;
    double sum = 1;
    for (; x > lowest() && term > 1e-17 * sum; x -= 1) {
      term /= ratio(x);
      sum += term;
    }
    return peak * sum;
  }

  [[nodiscard]] double cdf(double x) const {
    if (x < lowest()) return 0;
    if (x >= highest()) return 1;
    if (x + 0.5 < mean()) return sum_down_from(x);
    return 1 - Urn{failures, successes, draws}.sum_down_from(draws - x - 1);
  }

  // Cornish and Fisher's expansion to the skewness.
  [[nodiscard]] double guess(double u) const {
    const double total = population();
    const double variance = mean() * (failures / total) * (total - draws) / (total - 1);
    const double lean = (failures - successes) / total * (total - 2 * draws) / (total - 2);
    const double z = normal_quantile(u);
    return std::round(mean() + std::sqrt(variance) * z + lean * (z * z - 1) / 6);
  }
};

}  // namespace

double hypergeometric_log_mass(double x, double successes, double failures, double draws) {
  const Urn urn{successes, failures, draws};
  if (x < urn.lowest() || x > urn.highest() || x != std::floor(x)) return -infinity;
  if (urn.lowest() == urn.highest()) return 0;
  return urn.tabulated() ? std::log(urn.mass(x)) : urn.log_mass_of_cells(x);
}

double hypergeometric_cdf(double x, double successes, double failures, double draws) {
  return std::isnan(x) ? x : Urn{successes, failures, draws}.cdf(std::floor(x));
}

Outcome<double> invert_hypergeometric(double u, double successes, double failures, double draws) {
  const Urn urn{successes, failures, draws};
  if (urn.lowest() == urn.highest()) return {urn.lowest(), 0, 1};
  const Urn shifted = urn.from_zero();
  if (shifted.mean() > largest_mean_summed)
    return search_by_bracket(u, urn.guess(u), [&](double x) { return urn.cdf(x); });

  Outcome<double> x =
      search_from_zero(u, shifted.mass(0), [&](double k) { return shifted.ratio(k); });
  x.value += urn.lowest();
  // Rounding leaves the sum a little to either side of 1, and the last outcome takes the rest.
  if (x.high <= u || x.high > 1 || x.value == urn.highest()) x.high = 1;
  return x;
}

}  // namespace triad::detail
