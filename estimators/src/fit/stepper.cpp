#include "stepper.hpp"

#include <cmath>

namespace triad::detail {

Doubles Stepper::move(Doubles gradient) {
  ++steps_;
  std::visit([&](const auto& optimizer) { apply(optimizer, gradient); }, optimizer_);
  return gradient;
}

void Stepper::apply(const Adam& adam, Doubles& gradient) {
  const double velocity_factor = 1 / (1 - std::pow(adam.beta1, steps_));
  const double squares_factor = 1 / (1 - std::pow(adam.beta2, steps_));
  const double epsilon = adam.learning_rate > 0 ? adam.epsilon : 0;
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    velocity_[i] += (1 - adam.beta1) * (gradient[i] - velocity_[i]);
    squares_[i] += (1 - adam.beta2) * (gradient[i] * gradient[i] - squares_[i]);
    const double typical = std::sqrt(squares_[i] * squares_factor) + epsilon;
    gradient[i] = typical > 0 ? -velocity_[i] * velocity_factor / typical : 0;
  }
}

void Stepper::apply(const Sgd& sgd, Doubles& gradient) {
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    velocity_[i] = sgd.momentum * velocity_[i] + gradient[i];
    gradient[i] = -velocity_[i];
  }
}

}  // namespace triad::detail
