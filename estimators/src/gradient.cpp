#include <triad/estimators/gradient.hpp>

#include <ostream>

#include <fmt/format.h>

namespace triad {
namespace {

std::string listed(const std::vector<double>& means, const std::vector<double>& errors) {
  std::string text = "[";
  for (std::size_t j = 0; j < means.size(); ++j) {
    text += (j == 0 ? "" : ", ") + detail::with_error(means[j], errors[j]);
  }
  return text + "]";
}

}  // namespace

JacobianEstimate detail::assemble(const std::vector<Estimate>& estimates, std::size_t directions) {
  const std::size_t results = estimates.size() / directions;
  JacobianEstimate all;
  all.jacobian.assign(results, std::vector<double>(directions));
  all.standard_error = all.variance = all.jacobian;
  all.samples = estimates[0].samples;
  all.method = estimates[0].method;
  for (std::size_t i = 0; i < results; ++i) {
    all.value.push_back(estimates[i].value);
    all.value_standard_error.push_back(estimates[i].value_standard_error);
    for (std::size_t j = 0; j < directions; ++j) {
      const Estimate& estimate = estimates[j * results + i];
      all.jacobian[i][j] = estimate.derivative;
      all.standard_error[i][j] = estimate.standard_error;
      all.variance[i][j] = estimate.variance;
      all.biased |= estimate.biased;
    }
  }
  return all;
}

GradientEstimate JacobianEstimate::row(std::size_t i) const {
  detail::check_range("JacobianEstimate::row", "i", static_cast<std::int64_t>(i), 0,
                      std::ssize(value) - 1);
  return {jacobian[i],
          standard_error[i],
          variance[i],
          value[i],
          value_standard_error[i],
          samples,
          method,
          biased};
}

std::string to_string(const GradientEstimate& estimate) {
  return listed(estimate.gradient, estimate.standard_error) + (estimate.biased ? " (biased)" : "");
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
