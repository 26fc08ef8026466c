#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include <triad/estimators/estimate.hpp>
#include <triad/estimators/options.hpp>
#include <triad/estimators/program.hpp>

namespace triad {

struct ComparisonOptions {
  /// The true derivative, if known. Otherwise `exact_derivative` supplies it where that is cheap.
  std::optional<double> exact = std::nullopt;

  std::vector<Method> methods = {
      Method::triples,  Method::reinforce,         Method::reinforce_without_baseline,
      Method::pathwise, Method::finite_difference, Method::finite_difference_independent};

  /// Whether to try `exact_derivative`, which runs the program on unlikely paths too.
  bool enumerate = true;
};

struct ComparisonRow {
  Method method = Method::triples;
  std::optional<Estimate> estimate = std::nullopt;  ///< Empty if the method refused.
  std::string refusal = {};
  double seconds_per_sample = 0;  ///< By the wall clock, on the threads asked for.

  /// Until the standard error is 1 % of the exact derivative, or else of the most precise estimate.
  double seconds_to_one_percent = 0;
};

struct Comparison {
  std::vector<ComparisonRow> rows;
  std::optional<double> exact;

  /// Throws if the method was not compared.
  [[nodiscard]] const ComparisonRow& row(Method method) const;
};

/// A table, with the reasons for refusals below it.
std::string to_string(const Comparison& comparison);
std::ostream& operator<<(std::ostream& out, const Comparison& comparison);

namespace detail {

Comparison compare(const CompiledProgram& program, double parameter, const Options& options,
                   const ComparisonOptions& comparison);

}  // namespace detail

/// Runs `derivative_estimate` with each method in turn. A method that refuses gets a row saying so;
/// an error in the program itself is thrown.
template <JumpsFor<double> Jumps = DefaultJumps, Program<Jumps> F>
Comparison compare_estimators(F&& program, double parameter, const Options& options = {},
                              const ComparisonOptions& comparison = {}) {
  return detail::compare(detail::compile<Jumps, true>(program), parameter, options, comparison);
}

}  // namespace triad

template <>
struct fmt::formatter<triad::Comparison> : triad::detail::TextFormatter<triad::Comparison> {};
