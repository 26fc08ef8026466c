#include <triad/estimators/many_parameters.hpp>

#include <cmath>

#include <fmt/format.h>

#include <triad/core/error.hpp>
#include <triad/estimators/derivative.hpp>

namespace triad::detail {

JacobianEstimate estimate_along_axes(const char* caller, const CompiledProgram& program,
                                     const std::vector<double>& parameters, std::size_t& axis,
                                     const Options& options) {
  require_some(caller, "the number of parameters", parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (!std::isfinite(parameters[i]))
      Requirement{caller, fmt::format("parameter {}", i).c_str(), "finite"}(parameters[i]);
  }
  const Options seeded = for_one_call(caller, options);
  std::vector<Estimate> estimates;
  for (axis = 0; axis < parameters.size(); ++axis) {
    try {
      const auto more = estimate(caller, program, parameters[axis], seeded);
      estimates.insert(estimates.end(), more.begin(), more.end());
    } catch (Refusal& refusal) {
      refusal.add_context(fmt::format("in parameter {}", axis));
      throw;
    }
  }
  return assemble(estimates, parameters.size());
}

}  // namespace triad::detail
