#include <triad/estimators/exact.hpp>

#include <cmath>

#include <fmt/format.h>

#include <triad/core/error.hpp>

namespace triad::detail {

void check(const ExactOptions& options, double parameter) {
  constexpr const char* caller = "exact_derivative";
  refuse_nesting(caller);
  if (!std::isfinite(parameter)) Requirement{caller, "the parameter", "finite"}(parameter);
  check_range(caller, "max_paths", options.max_paths, 1, 1'000'000'000'000);
  if (!(options.tolerance >= 0 && options.tolerance < 1)) {
    Requirement{caller, "tolerance", "in [0, 1)"}(options.tolerance);
  }
}

void refuse_many_paths(std::int64_t limit) {
  refuse(fmt::format(
      "exact_derivative: the program's paths are too many or too long for max_paths = {}. Make the "
      "program smaller, raise max_paths or tolerance, or use derivative_estimate",
      limit));
}

void refuse_heavy_tail() {
  throw Refusal(
      "exact_derivative: the result grows as fast as its paths grow unlikely, so the mean may be "
      "infinite. Bound the result, or the loop");
}

void refuse_blurred_tail() {
  throw Refusal(
      "exact_derivative: the result depends on outcomes so unlikely that differences of a user's "
      "CDF lose them. Give the parameter as a triad::cpp_bin_float_100, or bound the result");
}

void throw_path_not_finite(double value, double derivative) {
  throw ProgramError(
      fmt::format("exact_derivative: on one path the program returned {} with the slope {}, but "
                  "both must be finite",
                  value, derivative));
}

template class PathTree<double>;
template class Enumeration<double>;

}  // namespace triad::detail
