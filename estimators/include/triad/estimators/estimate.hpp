#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <triad/ad/snapshot.hpp>
#include <triad/estimators/options.hpp>

namespace triad {

/// Each sample's result, and the derivative that it alone suggests. Empty without
/// `Options::keep_samples`.
struct KeptSamples {
  std::vector<double> values;
  std::vector<double> derivatives;
};

/// An estimate of the derivative of a program's mean, and of the mean itself.
struct Estimate {
  double derivative = 0;
  double standard_error = 0;
  double variance = 0;  ///< Of one sample of the derivative: standard_error² · samples.
  double value = 0;
  double value_standard_error = 0;
  std::int64_t samples = 0;
  Method method = Method::triples;
  bool biased = false;
  bool used_lanes = false;
  int slots = 0;                    ///< The K that stochastic triples ran with.
  bool assumed_continuity = false;  ///< `assume_continuous` has left out boundary terms.
  double variance_standard_error = 0;

  /// If so the standard error is itself uncertain, and tends to be too small.
  bool few_samples_carry_variance = false;

  Ending ending = Ending::all_samples;
  KeptSamples kept = {};
};

/// Like `56.59 ± 0.02`, with a note if it is biased or assumes continuity.
std::string to_string(const Estimate& estimate);
std::ostream& operator<<(std::ostream& out, const Estimate& estimate);

namespace detail {

/// `mean ± error`, with the error to two digits and the mean to match.
std::string with_error(double mean, double error);

/// What follows an estimate that is not simply unbiased.
const char* caveat(bool biased, bool assumed_continuity);

/// What follows one whose error is in doubt, or larger than was asked for.
std::string doubts(bool few_samples_carry_variance, Ending ending);

/// Formats a T as its `to_string`.
template <class T>
struct TextFormatter {
  static constexpr auto parse(fmt::format_parse_context& context) { return context.begin(); }

  auto format(const T& x, fmt::format_context& context) const {
    return write_text(to_string(x), context);
  }
};

}  // namespace detail
}  // namespace triad

template <>
struct fmt::formatter<triad::Estimate> : triad::detail::TextFormatter<triad::Estimate> {};
