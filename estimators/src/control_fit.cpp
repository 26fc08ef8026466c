#include "control_fit.hpp"

#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "fit/matrix.hpp"

namespace triad::detail {
namespace {

/// The root of a term's sum of squares, or 0 if it is not fit to use. An excess is a steady small
/// loss that a rare event repays. Where the pilots hold few such events or none, a huge multiple of
/// the loss can fit the derivative, and cancel it. So this goes by the events that were due.
double length_if_sound(std::span<const ControlTerms> terms, std::size_t i) {
  constexpr double fewest_events = 16;
  double squares = 0;
  double second = 0;
  double fourth = 0;
  for (const ControlTerms& sample : terms) {
    squares += std::pow(sample[Controls::excess][i], 2);
    second += sample[Controls::second][i];
    fourth += sample[Controls::fourth][i];
  }
  return second / fourth * second > fewest_events ? std::sqrt(squares) : 0;
}

}  // namespace

ForEachTerm fit_controls(std::span<const ControlTerms> terms, std::span<const double> derivatives) {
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
      const double term = terms[k][Controls::excess][used[i]] / lengths[i];
      sums[i] += term;
      with_derivative[i] += term * (derivatives[k] - mean);
      for (std::size_t j = 0; j < used.size(); ++j)
        products(i, j) += term * terms[k][Controls::excess][used[j]] / lengths[j];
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

  ForEachTerm multiples{};
  for (std::size_t i = 0; i < used.size(); ++i) multiples[used[i]] = solution[i] / lengths[i];
  return multiples;
}

}  // namespace triad::detail
