// Free coordinates for constrained parameters.
//
// Each map folds back at a boundary, as x = u² does at 0. An optimum there is then an ordinary
// minimum of the coordinate, where under x = exp(u) the search would drift for ever.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <triad/estimators/fit/parameters.hpp>

#include "matrix.hpp"

namespace triad::detail {

/// Translates between the flattened values, which the objective sees, and the point that moves.
class Coordinates {
 public:
  explicit Coordinates(const std::vector<NamedParameter>& parameters);

  [[nodiscard]] const Doubles& start() const { return start_; }
  [[nodiscard]] const Doubles& start_values() const { return start_values_; }

  [[nodiscard]] Doubles values_at(const Doubles& point) const;

  /// Undoes rounding that has reached a boundary.
  [[nodiscard]] Doubles kept_inside(Doubles values) const;

  /// The gradient in the point, from the gradient in the values.
  [[nodiscard]] Doubles pull_back(const Doubles& point, const Doubles& gradient) const;

  /// For each coordinate, a move that changes its values by about their size.
  [[nodiscard]] Doubles reach(const Doubles& point) const;

  /// What each value's error is measured against.
  [[nodiscard]] Doubles sizes(const Doubles& values) const;

  /// Each value's distance to its nearest boundary: infinite if it has none.
  [[nodiscard]] Doubles clearances(const Doubles& values) const;

  /// How hard descent pushes each value towards that boundary.
  [[nodiscard]] Doubles pressures(const Doubles& values, const Doubles& gradient) const;

  [[nodiscard]] bool has_diverged(const Doubles& values) const;

 private:
  /// A number, or a whole simplex.
  struct Piece {
    Constraint constraint;
    std::size_t value = 0;       ///< The index of its first value.
    std::size_t coordinate = 0;  ///< The index of its first coordinate.
    std::size_t entries = 1;
    std::size_t pole = 0;  ///< The entry of a simplex that has no coordinate.
  };

  void add_number(double start, Constraint constraint);
  void add_simplex(const Doubles& start);

  std::vector<Piece> pieces_;
  Doubles start_;
  Doubles start_values_;
};

}  // namespace triad::detail
