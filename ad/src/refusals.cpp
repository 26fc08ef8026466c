// The messages of the checks that the AD layer's templates make.
#include <fmt/format.h>

#include <triad/ad/observe.hpp>
#include <triad/ad/select.hpp>
#include <triad/ad/threshold.hpp>
#include <triad/core/error.hpp>

namespace triad::detail {

void refuse_threshold(const char* operation, bool noisy_crossing, bool in_lanes) {
  RunState* const run = current_run;
  if (run == nullptr ? !noisy_crossing : !run->guards_thresholds) return;
  if (run != nullptr && in_lanes) {
    run->abandon_lanes();
    return;
  }
  if (noisy_crossing) {
    refuse(fmt::format(
        "{} involves both continuous noise and the parameter, and so needs a boundary term, which "
        "Triad does not compute. For rng.uniform() < p write rng.sample(triad::Bernoulli(p)); "
        "where the result is continuous, use min, max, abs or clamp, called unqualified; or move "
        "the parameter into the distribution, as in Normal(p, 1), and use Method::reinforce",
        operation));
  }
  refuse(fmt::format(
      "{} sits exactly on its threshold and moves with the parameter, so the program may have no "
      "derivative here. Move the parameter off this point, use min, max or abs for a corner, or "
      "compare triad::stop_gradient(x) in a check that does not shape the result",
      operation));
}

void refuse_conversion() {
  refuse(
      "converting this number to double would drop its derivative. Keep it as the program's number "
      "type, or write triad::stop_gradient(x) if dropping it is meant");
}

void reject_integer(double value, double lowest, double highest) {
  const std::string range = fmt::format("in [{:.0f}, {:.0f}]", lowest, highest);
  throw ArgumentError({"conversion to an integer", "the number", range.c_str()}, value);
}

void reject_index(double index, std::size_t size) {
  const std::string range = fmt::format("in [0, {})", size);
  throw ArgumentError({"at", "index", range.c_str()}, index);
}

}  // namespace triad::detail
