#include <triad/estimators/estimate.hpp>

#include <algorithm>
#include <cmath>
#include <ostream>

namespace triad {

std::string_view name_of(Method method) {
  switch (method) {
    case Method::triples:
      return "stochastic triples";
    case Method::reinforce:
      return "REINFORCE, leave-one-out";
    case Method::reinforce_without_baseline:
      return "REINFORCE, no baseline";
    case Method::pathwise:
      return "pathwise";
    case Method::finite_difference:
      return "differences, common";
    case Method::finite_difference_independent:
      return "differences, independent";
    case Method::smoothed:
      return "smoothed triples";
    case Method::straight_through:
      return "straight-through";
    case Method::hybrid:
      return "triples and scores";
    case Method::automatic:
      return "automatic";
  }
  return "unknown";
}

std::string_view name_of(Ending ending) {
  switch (ending) {
    case Ending::all_samples:
      return "all samples taken";
    case Ending::target_met:
      return "target met";
    case Ending::target_missed:
      return "target missed";
    case Ending::out_of_time:
      return "out of time";
    case Ending::out_of_samples:
      return "out of samples";
    case Ending::cancelled:
      return "cancelled";
  }
  return "unknown";
}

std::string detail::with_error(double mean, double error) {
  if (std::isinf(error)) return fmt::format("{:g} ± inf", mean);
  if (!(error > 1e-12 * std::abs(mean))) return fmt::format("{:g} ± 0", mean);
  const int last_digit = static_cast<int>(std::floor(std::log10(error))) - 1;
  if (last_digit >= -7 && last_digit <= 4) {
    return fmt::format("{0:.{2}f} ± {1:.{2}f}", mean, error, std::max(-last_digit, 0));
  }
  const int first_digit = static_cast<int>(std::floor(std::log10(std::max(std::abs(mean), error))));
  return fmt::format("{:.{}e} ± {:.1e}", mean, first_digit - last_digit, error);
}

const char* detail::caveat(bool biased, bool assumed_continuity) {
  if (biased) return " (biased)";
  return assumed_continuity ? " (assuming continuity)" : "";
}

std::string detail::doubts(bool few_samples_carry_variance, Ending ending) {
  std::string text =
      few_samples_carry_variance ? " (a few samples carry most of the variance)" : "";
  if (ending != Ending::all_samples && ending != Ending::target_met)
    text += fmt::format(" ({})", name_of(ending));
  return text;
}

std::string to_string(const Estimate& estimate) {
  const std::string text = detail::with_error(estimate.derivative, estimate.standard_error);
  return text + detail::caveat(estimate.biased, estimate.assumed_continuity) +
         detail::doubts(estimate.few_samples_carry_variance, estimate.ending);
}

std::ostream& operator<<(std::ostream& out, const Estimate& estimate) {
  return out << to_string(estimate);
}

}  // namespace triad
