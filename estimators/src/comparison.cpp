#include <triad/estimators/comparison.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <tuple>

#include <triad/core/error.hpp>
#include <triad/estimators/derivative.hpp>
#include <triad/estimators/exact.hpp>

namespace triad {
namespace {

ComparisonRow measure(const detail::CompiledProgram& program, double parameter,
                      const Options& options) {
  ComparisonRow row{options.method};
  const auto start = std::chrono::steady_clock::now();
  try {
    row.estimate = detail::estimate("compare_estimators", program, parameter, options).entries[0];
  } catch (const Refusal& refusal) {
    row.refusal = refusal.what();
    return row;
  }
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  row.method = row.estimate->method;
  row.seconds_per_sample = took.count() / static_cast<double>(options.samples);
  return row;
}

// Within about the time of one method's scalar samples. Whatever stops it, the rows stand.
std::optional<double> exact_if_cheap(const detail::CompiledProgram& program, double parameter,
                                     const Options& options) {
  try {
    return detail::enumerate(
               *program.dual.make(), parameter,
               {.max_paths = std::clamp<std::int64_t>(options.samples, 1000, 1'000'000)})
        .derivative;
  } catch (...) {
    return std::nullopt;
  }
}

// One reference for all rows, or a noisy estimate would flatter its own method.
double most_precise_estimate(const std::vector<ComparisonRow>& rows) {
  const auto rank = [](const ComparisonRow& row) {
    const Estimate estimate = row.estimate.value_or(Estimate{});
    return std::tuple(!row.estimate, estimate.biased, estimate.standard_error, estimate.derivative);
  };
  const auto best = std::min_element(
      rows.begin(), rows.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  return std::get<3>(rank(*best));
}

}  // namespace

Comparison detail::compare(const CompiledProgram& program, double parameter, const Options& options,
                           const ComparisonOptions& comparison) {
  if (comparison.methods.empty())
    Requirement{"compare_estimators", "the number of methods", "at least 1"}(0);
  if (comparison.exact && !std::isfinite(*comparison.exact))
    Requirement{"compare_estimators", "exact", "finite"}(*comparison.exact);

  Comparison result{{}, comparison.exact};
  for (const Method method : comparison.methods) {
    Options with_method = options;
    with_method.method = method;
    result.rows.push_back(measure(program, parameter, with_method));
  }

  if (!result.exact && comparison.enumerate)
    result.exact = exact_if_cheap(program, parameter, options);
  const double target_error = 0.01 * result.exact.value_or(most_precise_estimate(result.rows));
  for (ComparisonRow& row : result.rows) {
    if (!row.estimate) continue;
    const double variance = row.estimate->variance;
    const double samples_needed =
        variance == 0 ? 1 : std::max(1.0, variance / target_error / target_error);
    row.seconds_to_one_percent = samples_needed * row.seconds_per_sample;
  }
  return result;
}

const ComparisonRow& Comparison::row(Method method) const {
  const auto found = std::find_if(rows.begin(), rows.end(),
                                  [&](const ComparisonRow& r) { return r.method == method; });
  if (found == rows.end())
    Requirement{"Comparison::row", "method", "one of those compared"}(name_of(method));
  return *found;
}

}  // namespace triad
