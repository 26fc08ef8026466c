// The axes along which Adam steps. Each is as long as the recent iterates were spread along it, so
// it grows during a drift, shrinks around a sharp minimum, and turns to lie along a valley.
#pragma once

#include "matrix.hpp"
#include "scatter.hpp"

namespace triad::detail {

class Axes {
 public:
  /// Along the coordinates. They stay so if there are over `most_coupled`.
  explicit Axes(const Doubles& lengths);

  /// The change of coordinates for a move along each axis.
  [[nodiscard]] Doubles displacement(Doubles move) const;

  /// The gradient along each axis.
  [[nodiscard]] Doubles slopes(Doubles gradient) const;

  void scale(double factor);

  /// Refits the axes to the `offsets` and `slopes` seen along them. `trust`, up to 1, is how much
  /// of a change of shape to accept. Returns the spread that was seen, in lengths of the old axes.
  double adapt(const Scatter& offsets, const Scatter& slopes, double trust, const Doubles& reach);

 private:
  double adapt_coupled(const Scatter& offsets, const Scatter& slopes, double trust,
                       const Doubles& reach);
  double adapt_apart(const Scatter& offsets, double trust, const Doubles& reach);

  [[nodiscard]] bool is_coupled() const { return lengths_.empty(); }

  Matrix columns_;
  Doubles lengths_;
};

}  // namespace triad::detail
