#pragma once

#include <cstdint>
#include <functional>
#include <variant>
#include <vector>

#include <triad/estimators/gradient.hpp>

namespace triad {

struct Adam {
  /// 0 fits the length and the directions of the steps to the objective, as the search goes.
  double learning_rate = 0;
  double beta1 = 0.9;
  double beta2 = 0.999;
  double epsilon = 1e-8;  ///< Only with a learning rate, since it depends on the loss's scale.
};

struct Sgd {
  double learning_rate = 0.01;
  double momentum = 0;
};

/// What a callback sees. The references last until it returns.
struct FitProgress {
  std::int64_t step;                      ///< From 1.
  const std::vector<double>& parameters;  ///< As the objective got them.
  const GradientEstimate& estimate;       ///< As the objective gave it.
};

enum class FitAction { proceed, stop };

struct FitSettings {
  std::variant<Adam, Sgd> optimizer = Adam{};

  /// The Monte-Carlo error to reach, as a share of each parameter's size. 0 is plain training: the
  /// fit runs to a limit, and leaves the batch and a given learning rate as they are.
  double tolerance = 1e-3;

  /// A step is one call of the objective.
  std::int64_t max_steps = 100'000;

  /// The samples of each step. 0 lets them grow from the objective's `options().samples`, or from
  /// 32 if that was left at its default.
  std::int64_t batch = 0;

  /// The fit stops once its steps have drawn this many samples in all.
  std::int64_t max_samples = 100'000'000;

  /// Called at each step.
  std::function<FitAction(const FitProgress&)> callback = nullptr;
};

}  // namespace triad
