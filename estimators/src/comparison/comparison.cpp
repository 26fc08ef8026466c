// Checks a request for a comparison or a sweep, and runs its rows.
#include <triad/estimators/comparison.hpp>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <triad/core/error.hpp>
#include <triad/estimators/differentiator.hpp>

#include "../report/text.hpp"
#include "subject.hpp"

namespace triad::detail {
namespace {

std::vector<double> given_exact(const ComparisonOptions& comparison, std::size_t parameters) {
  std::vector<double> exact = comparison.exact_gradient;
  if (comparison.exact) {
    if (parameters > 1 || !exact.empty()) {
      Requirement{comparing, "exact",
                  "left out for a gradient, which takes exact_gradient"}(*comparison.exact);
    }
    exact = {*comparison.exact};
  }
  if (!exact.empty()) {
    const auto size = static_cast<std::int64_t>(parameters);
    check_range(comparing, "the size of exact_gradient", std::ssize(exact), size, size);
  }
  for (const double entry : exact) {
    if (!std::isfinite(entry)) Requirement{comparing, "exact", "finite"}(entry);
  }
  return exact;
}

void check(const ComparisonOptions& comparison) {
  if (comparison.methods.empty() && comparison.variants.empty())
    Requirement{comparing, "the number of methods", "at least 1 if there are no variants"}(0);
  if (!(comparison.relative_error > 0 && comparison.relative_error <= 1))
    Requirement{comparing, "relative_error", "in (0, 1]"}(comparison.relative_error);
  if (!(comparison.absolute_error >= 0 && std::isfinite(comparison.absolute_error)))
    Requirement{comparing, "absolute_error", "finite and at least 0"}(comparison.absolute_error);

  std::set<std::string_view> taken{""};
  for (const Method method : comparison.methods) taken.insert(name_of(method));
  for (const Variant& variant : comparison.variants) {
    if (taken.insert(variant.name).second) continue;
    Requirement{comparing, "a variant's name", "neither empty nor another row's"}(
        fmt::format("\"{}\"", report::printable(variant.name)));
  }
}

Options with_sampling_of(const Options& call, Options own) {
  const Options usual;
  const auto inherit = [&](auto... members) {
    ((own.*members = own.*members == usual.*members ? call.*members : own.*members), ...);
  };
  if (!own.generator) inherit(&Options::seed);
  if (own.samples == usual.samples && !own.until.is_set()) own.until = call.until;
  if (!own.on_progress) own.on_progress = call.on_progress;
  inherit(&Options::samples, &Options::threads, &Options::max_steps, &Options::progress_bar,
          &Options::cancel, &Options::keep_samples, &Options::across_ranks, &Options::sampling);
  return own;
}

// Checked before any row runs, and seeded so that timing repeats the estimate's own samples.
Options seeded(Options options) {
  options.seed = for_one_call(comparing, options).seed;
  return options;
}

/// The methods come first, with no names.
std::vector<Variant> contestants(const Options& options, const ComparisonOptions& comparison) {
  const Options call = seeded(options);
  std::vector<Variant> all;
  for (const Method method : comparison.methods) {
    Options with_method = call;
    with_method.method = method;
    all.push_back({"", seeded(with_method)});
  }
  for (const Variant& variant : comparison.variants)
    all.push_back({variant.name, seeded(with_sampling_of(call, variant.options))});
  return all;
}

bool was_cancelled(const Comparison& comparison) {
  return std::ranges::any_of(comparison.rows, [](const ComparisonRow& row) {
    return row.gradient && row.gradient->ending == Ending::cancelled;
  });
}

Comparison compare(const Subject& subject, const Options& options,
                   const ComparisonOptions& comparison) {
  check(comparison);
  Comparison result{
      .rows = {},
      .exact = std::nullopt,
      .exact_gradient = given_exact(comparison, subject.parameters.size()),
      .parameters = subject.parameters,
      .target_error = comparison.absolute_error,
      .relative_target = comparison.absolute_error > 0 ? 0 : comparison.relative_error};
  for (const Variant& variant : contestants(options, comparison)) {
    ComparisonRow& row = result.rows.emplace_back(measure(subject, variant.options));
    row.name = variant.name.empty() ? name_of(row.method) : variant.name;
  }
  if (result.exact_gradient.empty() && comparison.enumerate && !was_cancelled(result))
    result.exact_gradient = exact_if_cheap(subject, options.samples);
  if (!subject.takes_span && !result.exact_gradient.empty())
    result.exact = result.exact_gradient[0];
  judge(result);
  return result;
}

}  // namespace

Comparison compare(const CompiledProgram& program, double parameter, const Options& options,
                   const ComparisonOptions& comparison) {
  return compare(Subject{program, {parameter}, false}, options, comparison);
}

Comparison compare(const CompiledProgram& program, const std::vector<double>& parameters,
                   const Options& options, const ComparisonOptions& comparison) {
  return compare(Subject{program, checked_parameters(comparing, parameters), true}, options,
                 comparison);
}

ComparisonSweep compare_over(const char* caller, const char* usual_name,
                             const std::vector<double>& values, const SweepOptions& sweep,
                             const CompareAt& compare_at) {
  if (values.empty()) Requirement{caller, "the number of values", "at least 1"}(0);
  for (const double value : values) {
    if (!std::isfinite(value)) Requirement{caller, "a value", "finite"}(value);
  }
  ComparisonSweep result{sweep.name.empty() ? usual_name : sweep.name};
  for (std::size_t i = 0; i < values.size(); ++i) {
    try {
      ComparisonOptions comparison = sweep.comparison;
      if (sweep.exact) comparison.exact = sweep.exact(values[i]);
      if (sweep.exact_gradient) comparison.exact_gradient = sweep.exact_gradient(values[i]);
      result.points.push_back({values[i], compare_at(i, comparison)});
    } catch (Error& error) {
      error.add_context(fmt::format("at {} = {}", report::printable(result.name), values[i]));
      throw;
    }
    if (was_cancelled(result.points.back().comparison)) break;
  }
  return result;
}

}  // namespace triad::detail
