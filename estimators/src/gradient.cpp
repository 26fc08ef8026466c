#include <triad/estimators/gradient.hpp>

#include <algorithm>
#include <ostream>
#include <utility>

#include <fmt/format.h>

#include <triad/core/error.hpp>
#include <triad/estimators/summary.hpp>

namespace triad {

std::string detail::with_errors(const std::vector<double>& means,
                                const std::vector<double>& errors) {
  std::string text = "[";
  for (std::size_t j = 0; j < means.size(); ++j) {
    text += (j == 0 ? "" : ", ") + with_error(means[j], errors[j]);
  }
  return text + "]";
}

JacobianEstimate detail::assemble(Estimates passes) {
  std::vector<Estimate>& estimates = passes.entries;
  const std::size_t results = passes.results;
  const std::size_t directions = estimates.size() / results;
  JacobianEstimate all;
  all.jacobian.assign(results, std::vector<double>(directions));
  all.standard_error = all.variance = all.variance_standard_error = all.jacobian;
  if (!estimates[0].kept.values.empty()) all.kept.resize(results);
  all.samples = std::ranges::min_element(estimates, {}, &Estimate::samples)->samples;
  all.ending = estimates.back().ending;
  all.method = estimates[0].method;
  all.covariances = std::move(passes.covariances);
  for (std::size_t i = 0; i < results; ++i) {
    all.value.push_back(estimates[i].value);
    all.value_standard_error.push_back(estimates[i].value_standard_error);
    double doubtful_less_sound = 0;
    for (std::size_t j = 0; j < directions; ++j) {
      Estimate& estimate = estimates[j * results + i];
      all.jacobian[i][j] = estimate.derivative;
      all.standard_error[i][j] = estimate.standard_error;
      all.variance[i][j] = estimate.variance;
      if (estimate.method == Method::hybrid) all.method = Method::hybrid;
      all.biased |= estimate.biased;
      all.used_lanes |= estimate.used_lanes;
      all.assumed_continuity |= estimate.assumed_continuity;
      all.variance_standard_error[i][j] = estimate.variance_standard_error;
      doubtful_less_sound +=
          estimate.few_samples_carry_variance ? estimate.variance : -estimate.variance;
      if (!all.kept.empty()) all.kept[i].push_back(std::move(estimate.kept));
    }
    all.few_samples_carry_variance.push_back(doubtful_less_sound > 0);
  }
  return all;
}

GradientEstimate JacobianEstimate::row(std::size_t i) const {
  detail::check_range("JacobianEstimate::row", "i", static_cast<std::int64_t>(i), 0,
                      std::ssize(value) - 1);
  GradientEstimate one{.gradient = jacobian[i],
                       .standard_error = standard_error[i],
                       .variance = variance[i],
                       .value = value[i],
                       .value_standard_error = value_standard_error[i],
                       .samples = samples,
                       .method = method,
                       .biased = biased,
                       .mode = mode,
                       .used_lanes = used_lanes,
                       .assumed_continuity = assumed_continuity,
                       .ending = ending};
  if (i < variance_standard_error.size()) one.variance_standard_error = variance_standard_error[i];
  one.few_samples_carry_variance =
      i < few_samples_carry_variance.size() && few_samples_carry_variance[i];
  if (i < kept.size()) one.kept = kept[i];
  return one;
}

double JacobianEstimate::covariance(std::size_t i, std::size_t k) const {
  constexpr const char* name = "JacobianEstimate::covariance";
  detail::check_range(name, "i", static_cast<std::int64_t>(i), 0, std::ssize(value) - 1);
  detail::check_range(name, "k", static_cast<std::int64_t>(k), 0, std::ssize(value) - 1);
  if (covariances.empty()) {
    Requirement{name, "the number of results",
                "at most the option covariance_limit"}(static_cast<double>(value.size()));
  }
  const std::size_t row = std::max(i, k);
  return covariances[row * (row + 1) / 2 + std::min(i, k)];
}

std::string to_string(const GradientEstimate& estimate) {
  const char* const note = estimate.consistent_only
                               ? " (consistent only)"
                               : detail::caveat(estimate.biased, estimate.assumed_continuity);
  return detail::with_errors(estimate.gradient, estimate.standard_error) + note +
         detail::doubts(estimate.few_samples_carry_variance, estimate.ending);
}

std::string to_string(const JacobianEstimate& estimate) {
  std::string text;
  for (std::size_t i = 0; i < estimate.value.size(); ++i) {
    text += (i == 0 ? "" : "\n") + to_string(estimate.row(i));
  }
  return text;
}

std::ostream& operator<<(std::ostream& out, const GradientEstimate& estimate) {
  return out << to_string(estimate);
}

std::ostream& operator<<(std::ostream& out, const JacobianEstimate& estimate) {
  return out << to_string(estimate);
}

}  // namespace triad
