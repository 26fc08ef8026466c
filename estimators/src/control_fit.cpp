#include "control_fit.hpp"

#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "fit/matrix.hpp"

namespace triad::detail {
namespace {

/// The root of a term's sum of squares, or 0 if it is not fit to use. Where the pilots have seen
/// few of the events in it, or none, it does not look like noise of mean 0, and a multiple that
/// suited them would add a large and rarely repaid amount to each sample.
double length_if_sound(std::span<const ControlTerms> terms, std::size_t i) {
  constexpr double fewest_sharing = 3;
  constexpr double allowed_errors = 4;
  double sum = 0;
  double squares = 0;
  for (const ControlTerms& sample : terms) {
    sum += sample[i];
    squares += sample[i] * sample[i];
  }
  double squared_shares = 0;
  for (const ControlTerms& sample : terms)
    squared_shares += std::pow(sample[i] * sample[i] / squares, 2);
  const bool sound =
      fewest_sharing * squared_shares < 1 && std::abs(sum) < allowed_errors * std::sqrt(squares);
  return sound ? std::sqrt(squares) : 0;
}

}  // namespace

ControlTerms fit_controls(std::span<const ControlTerms> terms,
                          std::span<const double> derivatives) {
  std::vector<std::size_t> used;
  Doubles lengths;
  for (std::size_t i = 0; i < ControlPlan::terms; ++i) {
    const double length = length_if_sound(terms, i);
    if (length == 0) continue;
    used.push_back(i);
    lengths.push_back(length);
  }

  // Least squares with an intercept, on terms of length 1.
  const auto count = static_cast<double>(terms.size());
  const double mean = std::reduce(derivatives.begin(), derivatives.end()) / count;
  Matrix products(used.size());
  Doubles with_derivative(used.size());
  Doubles sums(used.size());
  for (std::size_t k = 0; k < terms.size(); ++k) {
    for (std::size_t i = 0; i < used.size(); ++i) {
      const double term = terms[k][used[i]] / lengths[i];
      sums[i] += term;
      with_derivative[i] += term * (derivatives[k] - mean);
      for (std::size_t j = 0; j < used.size(); ++j)
        products(i, j) += term * terms[k][used[j]] / lengths[j];
    }
  }
  for (std::size_t i = 0; i < used.size(); ++i) {
    for (std::size_t j = 0; j < used.size(); ++j) products(i, j) -= sums[i] * sums[j] / count;
  }

  // Terms that nearly cancel in the pilots may not do so later.
  constexpr double least_eigenvalue = 0.01;
  const auto [values, vectors] = spectrum_of(products);
  Doubles solution = with_derivative * vectors;
  for (std::size_t i = 0; i < used.size(); ++i)
    solution[i] = values[i] > least_eigenvalue ? solution[i] / values[i] : 0;
  solution = vectors * solution;

  ControlTerms multiples{};
  for (std::size_t i = 0; i < used.size(); ++i) multiples[used[i]] = solution[i] / lengths[i];
  return multiples;
}

}  // namespace triad::detail
