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
  Doubles move(Doubles gradient);

 private:
  void apply(const Adam& adam, Doubles& gradient);
  void apply(const Sgd& sgd, Doubles& gradient);

  std::variant<Adam, Sgd> optimizer_;
  Doubles velocity_;
  Doubles squares_;
  double steps_ = 0;
};

}  // namespace triad::detail
