// Fits straight from a program. For options such as a seed, pass an Estimator or a LossEstimator.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include <triad/estimators/estimator.hpp>
#include <triad/estimators/fit/minimize.hpp>
#include <triad/estimators/loss.hpp>

namespace triad {

/// Minimises the program's mean, with seed 0.
template <VectorProgram F>
Fit minimize(F&& program, const std::vector<NamedParameter>& parameters,
             const FitSettings& settings = {}) {
  return minimize(Estimator(std::ref(program), {.seed = 0}), parameters, settings);
}

template <VectorProgram F>
Fit maximize(F&& program, const std::vector<NamedParameter>& parameters,
             const FitSettings& settings = {}) {
  return maximize(Estimator(std::ref(program), {.seed = 0}), parameters, settings);
}

/// Minimises a loss of the means of the program's results, with seed 0.
template <VectorProgram F, Loss L>
Fit minimize(F&& program, L loss, const std::vector<NamedParameter>& parameters,
             const FitSettings& settings = {}) {
  return minimize(LossEstimator(std::ref(program), std::move(loss), {.seed = 0}), parameters,
                  settings);
}

template <VectorProgram F, Loss L>
Fit maximize(F&& program, L loss, const std::vector<NamedParameter>& parameters,
             const FitSettings& settings = {}) {
  return maximize(LossEstimator(std::ref(program), std::move(loss), {.seed = 0}), parameters,
                  settings);
}

}  // namespace triad
