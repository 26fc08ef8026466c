// Programs of several parameters and several results.
#pragma once

#include <vector>

#include <triad/estimators/differentiator.hpp>
#include <triad/estimators/vector_program.hpp>

namespace triad {

/// The derivative of the program's mean in each of its parameters.
template <VectorProgram F>
GradientEstimate gradient_estimate(F&& program, const std::vector<double>& parameters,
                                   const Options& options = {}) {
  static_assert(
      detail::returns_number<F>,
      "the program must return one number: for a container of them, call jacobian_estimate");
  constexpr const char* name = "gradient_estimate";
  return detail::estimate_jacobian(name, detail::compile_vector(program),
                                   detail::checked_parameters(name, parameters), options)
      .row(0);
}

/// The same for a program that returns a container of numbers, such as a time series.
template <VectorProgram F>
JacobianEstimate jacobian_estimate(F&& program, const std::vector<double>& parameters,
                                   const Options& options = {}) {
  constexpr const char* name = "jacobian_estimate";
  return detail::estimate_jacobian(name, detail::compile_vector(program),
                                   detail::checked_parameters(name, parameters), options);
}

/// The derivative in t of the mean at `parameters + t · direction`, at the cost of one parameter's.
/// It is an Estimate, or a std::vector of them if the program returns a container.
template <VectorProgram F>
auto directional_derivative_estimate(F&& program, const std::vector<double>& parameters,
                                     const std::vector<double>& direction,
                                     const Options& options = {}) {
  constexpr const char* name = "directional_derivative_estimate";
  auto estimates =
      detail::estimate_along(name, detail::compile_vector(program),
                             detail::checked_parameters(name, parameters), direction, options)
          .entries;
  if constexpr (detail::returns_number<F>) {
    return estimates[0];
  } else {
    return estimates;
  }
}

}  // namespace triad
