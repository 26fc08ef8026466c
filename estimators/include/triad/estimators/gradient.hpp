#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include <triad/estimators/estimate.hpp>

namespace triad {

/// An estimate of a mean, and of its derivative in each parameter. Vectors among the parameters
/// count entry by entry, and matrices column by column.
struct GradientEstimate {
  std::vector<double> gradient;
  std::vector<double> standard_error;
  std::vector<double> variance;  ///< Per sample: standard_error² × samples.
  double value = 0;
  double value_standard_error = 0;
  std::int64_t samples = 0;
  Method method = Method::triples;
  bool biased = false;
};

/// The same for a vector of means: jacobian[i][j] is the derivative of mean i in parameter j.
struct JacobianEstimate {
  std::vector<std::vector<double>> jacobian;
  std::vector<std::vector<double>> standard_error;
  std::vector<std::vector<double>> variance;
  std::vector<double> value;
  std::vector<double> value_standard_error;
  std::int64_t samples = 0;
  Method method = Method::triples;
  bool biased = false;

  /// The gradient of one mean.
  [[nodiscard]] GradientEstimate row(std::size_t i) const;
};

/// Like `[2.72 ± 0.01, 2.70 ± 0.03]`, a line for each row, with a note if the method is biased.
std::string to_string(const GradientEstimate& estimate);
std::string to_string(const JacobianEstimate& estimate);
std::ostream& operator<<(std::ostream& out, const GradientEstimate& estimate);
std::ostream& operator<<(std::ostream& out, const JacobianEstimate& estimate);

namespace detail {

/// `estimates` has those of all results for one direction, then for the next.
JacobianEstimate assemble(const std::vector<Estimate>& estimates, std::size_t directions);

}  // namespace detail
}  // namespace triad

template <>
struct fmt::formatter<triad::GradientEstimate>
    : triad::detail::TextFormatter<triad::GradientEstimate> {};

template <>
struct fmt::formatter<triad::JacobianEstimate>
    : triad::detail::TextFormatter<triad::JacobianEstimate> {};
