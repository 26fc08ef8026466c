// Programs of several parameters and several results.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include <triad/distributions/weights.hpp>
#include <triad/estimators/gradient.hpp>
#include <triad/estimators/program.hpp>

namespace triad {
namespace detail {

template <class F, class Number>
concept RunsOnSpanOf = requires(F& program, std::span<const Number>& parameters,
                                BasicRng<Number>& rng) {
  program(parameters, rng);
};

/// `program` as a program of the parameter `axis` alone.
template <class F>
struct AlongAxis {
  static constexpr bool has_many_results = true;

  F& program;
  const std::vector<double>& parameters;
  std::size_t axis = 0;

  template <Triple Number>
  requires RunsOnSpanOf<F, Number>
  auto operator()(const Number& moving, BasicRng<Number>& rng) const {
    Table<Number> numbers(parameters.begin(), parameters.end());
    numbers[axis] = moving;
    std::span<const Number> view(numbers.data(), numbers.size());
    // Copied, since the result may be a view of the parameters.
    return map_numbers(program(view, rng), ConvertTo<Number>());
  }
};

/// Runs `program` once for each parameter, on the same draws, with its index in `axis` meanwhile.
JacobianEstimate estimate_along_axes(const char* caller, const CompiledProgram& program,
                                     const std::vector<double>& parameters, std::size_t& axis,
                                     const Options& options);

template <class F>
JacobianEstimate estimate_jacobian(const char* caller, F& program,
                                   const std::vector<double>& parameters, const Options& options) {
  AlongAxis<F> along{program, parameters};
  return estimate_along_axes(caller, compile<DefaultJumps, true>(along), parameters, along.axis,
                             options);
}

}  // namespace detail

/// A callable `(parameters, rng)`: either generic, or an ordinary function of a `std::span<const
/// triad::Real>` and a `triad::Rng&`.
template <class F>
concept VectorProgram = detail::RunsOnSpanOf<F, Real>;

/// The derivative of the program's mean in each of its parameters.
template <VectorProgram F>
GradientEstimate gradient_estimate(F&& program, const std::vector<double>& parameters,
                                   const Options& options = {}) {
  static_assert(
      Operand<std::remove_cvref_t<std::invoke_result_t<F&, std::span<const Real>&, Rng&>>>,
      "the program must return one number: for a container of them, call jacobian_estimate");
  return detail::estimate_jacobian("gradient_estimate", program, parameters, options).row(0);
}

/// The same for a program that returns a container of numbers, such as a time series.
template <VectorProgram F>
JacobianEstimate jacobian_estimate(F&& program, const std::vector<double>& parameters,
                                   const Options& options = {}) {
  return detail::estimate_jacobian("jacobian_estimate", program, parameters, options);
}

}  // namespace triad
