#pragma once

#include <cstddef>
#include <variant>

#include <triad/estimators/fit/settings.hpp>

#include "matrix.hpp"

namespace triad::detail {

/// Adam's or SGD's rule, and its memory of earlier gradients.
class Stepper {
 public:
  Stepper(const std::variant<Adam, Sgd>& optimizer, std::size_t size)
      : optimizer_(optimizer), velocity_(size), squares_(size) {}

  /// The move downhill, for a learning rate of 1.
  Vector move(Vector gradient);

 private:
  void apply(const Adam& adam, Vector& gradient);
  void apply(const Sgd& sgd, Vector& gradient);

  std::variant<Adam, Sgd> optimizer_;
  Vector velocity_;
  Vector squares_;
  double steps_ = 0;
};

}  // namespace triad::detail
