#include "axes.hpp"

#include <algorithm>
#include <cmath>

namespace triad::detail {
namespace {

// In units of a coordinate's reach. Noise could otherwise lengthen the steps until they leave the
// optimum's basin, and a gradient of zero would shrink them to nothing.
constexpr double longest_axis = 0.25;
constexpr double shortest_axis = 1e-14;

/// What to multiply an axis by. Where all axes are too long, they shrink without hesitation.
double stretch(double variance, double overall_spread, double trust) {
  const double shared = std::clamp(overall_spread, 0.1, 1.0);
  // Variances are blended, not their logarithms, which would shrink the axes by chance alone.
  const double blend = (1 - trust) * shared * shared + trust * std::max(variance, 0.0);
  return std::min(std::sqrt(blend), 4.0);
}

/// The change of basis that cuts `columns` down to the longest allowed, in each direction.
Matrix shortening(const Matrix& columns, Doubles reach) {
  for (double& length : reach) length = 1 / (longest_axis * length);
  const Matrix relative = Matrix::diagonal(reach) * columns;
  auto [factors, directions] = spectrum_of(transposed(relative) * relative);
  for (double& factor : factors) factor = 1 / std::sqrt(std::max(factor, 1.0));
  return directions * Matrix::diagonal(factors);
}

}  // namespace

Axes::Axes(const Doubles& lengths) {
  if (lengths.size() <= most_coupled) {
    columns_ = Matrix::diagonal(lengths);
  } else {
    lengths_ = lengths;
  }
}

Doubles Axes::displacement(Doubles move) const {
  if (is_coupled()) return columns_ * move;
  for (std::size_t i = 0; i < move.size(); ++i) move[i] *= lengths_[i];
  return move;
}

Doubles Axes::slopes(Doubles gradient) const {
  return is_coupled() ? gradient * columns_ : displacement(std::move(gradient));
}

void Axes::scale(double factor) {
  columns_ = columns_ * Matrix::diagonal(Doubles(columns_.size(), factor));
  for (double& length : lengths_) length *= factor;
}

double Axes::adapt(const Scatter& offsets, const Scatter& slopes, double trust,
                   const Doubles& reach) {
  return is_coupled() ? adapt_coupled(offsets, slopes, trust, reach)
                      : adapt_apart(offsets, trust, reach);
}

double Axes::adapt_coupled(const Scatter& offsets, const Scatter& slopes, double trust,
                           const Doubles& reach) {
  auto [factors, directions] = spectrum_of(offsets.covariance());
  const double spread = std::sqrt(*std::ranges::max_element(factors));
  for (double& factor : factors) factor = stretch(factor, spread, trust);
  Matrix change = directions * Matrix::diagonal(factors);
  change = change * shortening(columns_ * change, reach);

  // Adam rescales each axis alone, so the axes are turned until their slopes are uncorrelated.
  Matrix products = slopes.covariance();
  for (std::size_t i = 0; i < products.size(); ++i) {
    for (std::size_t j = 0; j < products.size(); ++j) {
      products(i, j) += slopes.mean()[i] * slopes.mean()[j];
    }
  }
  columns_ = columns_ * change * spectrum_of(transposed(change) * products * change).vectors;

  for (std::size_t i = 0; i < columns_.size(); ++i) {
    double length = 0;
    for (std::size_t j = 0; j < columns_.size(); ++j) length = std::hypot(length, columns_(i, j));
    const double factor = std::max(shortest_axis * reach[i] / length, 1.0);
    for (std::size_t j = 0; j < columns_.size(); ++j) columns_(i, j) *= factor;
  }
  return spread;
}

double Axes::adapt_apart(const Scatter& offsets, double trust, const Doubles& reach) {
  double total = 0;
  for (std::size_t i = 0; i < lengths_.size(); ++i) total += offsets.variance(i);
  const double spread = std::sqrt(total / static_cast<double>(lengths_.size()));
  for (std::size_t i = 0; i < lengths_.size(); ++i) {
    lengths_[i] = std::clamp(lengths_[i] * stretch(offsets.variance(i), spread, trust),
                             shortest_axis * reach[i], longest_axis * reach[i]);
  }
  return spread;
}

}  // namespace triad::detail
