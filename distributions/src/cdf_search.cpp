#include <triad/distributions/cdf_search.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include <fmt/format.h>
#include <boost/math/tools/toms748_solve.hpp>

#include <triad/core/boost_policy.hpp>
#include <triad/core/error.hpp>
#include <triad/distributions/parameters.hpp>

#include "valleys.hpp"

namespace triad::detail {
namespace {

// A formula such as x / p may run past 0 or 1 outside a support that the parameters set.
double level_at(const UserCdf& cdf, double x, const char* name) {
  const Dual still = cdf(x, 0, false);
  if (std::abs(delta_of(still)) > 0) {
    throw ProgramError(
        fmt::format("{}: the CDF captured a number that moves with the parameter. Pass that number "
                    "as one of the distribution's parameters",
                    name));
  }
  const double level = value_of(still);
  if (std::isnan(level))
    Requirement{name, fmt::format("the CDF at {}", x).c_str(), "in [0, 1]"}(level);
  return std::clamp(level, 0.0, 1.0);
}

[[noreturn]] void reject_short_cdf(const char* name, double x, double level) {
  throw ArgumentError({name, fmt::format("the CDF at {}", x).c_str(), x < 0 ? "0" : "1"}, level);
}

struct Bracket {
  double low;
  double high;
  double level_low = 0;
  double level_high = 1;
};

Bracket bracket_of(const UserCdf& cdf, const Support& support, double u) {
  Bracket bracket{support.low, support.high};
  for (double step = 1; !std::isfinite(bracket.high - bracket.low);
       step *= std::max(2.0, step / 16)) {
    const double x =
        std::isfinite(bracket.low)    ? bracket.low + std::max(step, 1e-9 * std::abs(bracket.low))
        : std::isfinite(bracket.high) ? bracket.high - std::max(step, 1e-9 * std::abs(bracket.high))
                                      : 0;
    if (!std::isfinite(x)) {
      x > 0 ? reject_short_cdf(continuous_cdf_name, bracket.low, bracket.level_low)
            : reject_short_cdf(continuous_cdf_name, bracket.high, bracket.level_high);
    }
    const double level = level_at(cdf, x, continuous_cdf_name);
    (level < u ? bracket.low : bracket.high) = x;
    (level < u ? bracket.level_low : bracket.level_high) = level;
  }
  return bracket;
}

/// The first outcome from `from` on at which the CDF is above `level`, which it is not before.
Outcome<double> first_above(const UserCdf& cdf, const Support& support, double from,
                            double level_before, double level) {
  const auto at = [&](double x) {
    return x >= support.high ? 1 : level_at(cdf, x, discrete_cdf_name);
  };
  double before = from - 1;
  Outcome<double> x{from, level_before, at(from)};
  for (double step = 1; x.high <= level; step *= 2) {
    // A CDF that is a sum would take for ever to reach the largest count.
    if (x.value >= largest_count || (step > 1e7 && x.high > 0 && x.high == x.low)) {
      reject_short_cdf(discrete_cdf_name, x.value, x.high);
    }
    before = x.value;
    const double next = std::min(before + step, support.high);
    x = {next, x.high, at(next)};
    if (x.high < x.low - negligible_change) {
      Requirement{discrete_cdf_name,
                  fmt::format("the CDF's rise from {} to {}", before, next).c_str(),
                  "at least 0"}(x.high - x.low);
    }
  }
  while (x.value - before > 1) {
    const double middle = before + std::floor((x.value - before) / 2);
    const double there = at(middle);
    (there > level ? x.value : before) = middle;
    (there > level ? x.high : x.low) = there;
  }
  return x;
}

}  // namespace

Support checked_support(double low, double high, bool discrete) {
  const char* const name = discrete ? discrete_cdf_name : continuous_cdf_name;
  if (!(high > low)) Requirement{name, "high - low", "above 0"}(high - low);
  if (discrete) {
    whole(low, -largest_count, largest_count, {name, "low", "a whole number in [-2^52, 2^52]"});
    // NOLINTNEXTLINE(readability-suspicious-call-argument)
    whole(high, -largest_count, infinity, {name, "high", "a whole number, or infinite"});
  }
  return {low, high};
}

Dual invert_continuous_cdf(const UserCdf& cdf, const Support& support, const Dual& uniform) {
  const double u = value_of(uniform);
  const Bracket bracket = bracket_of(cdf, support, u);
  std::uintmax_t iterations = 2200;
  const auto [left, right] = boost::math::tools::toms748_solve(
      [&](double x) { return level_at(cdf, x, continuous_cdf_name) - u; }, bracket.low,
      bracket.high, bracket.level_low - u, bracket.level_high - u,
      boost::math::tools::eps_tolerance<double>(50), iterations, QuietPolicy{});
  const double x = left + (right - left) / 2;

  const Dual level = cdf(x, 1, false);
  const double density = delta_of(level);
  const double resolution = 16 * std::numeric_limits<double>::epsilon() * std::abs(x);
  if (!(std::abs(value_of(level) - u) <= negligible_change + density * resolution && density > 0)) {
    refuse(fmt::format(
        "{}: the CDF does not rise smoothly through {:.6g} at {:.6g}. It must run from 0 to 1 with "
        "no step: draw an atom with Bernoulli, and use define_by_discrete_cdf for counts",
        continuous_cdf_name, u, x));
  }
  refuse_continuous_valley(cdf, support, x, u);
  return {x, (delta_of(uniform) - delta_of(cdf(x, 0, true))) / density};
}

Outcome<double> invert_discrete_cdf(const UserCdf& cdf, const Support& support, double u) {
  return first_above(cdf, support, support.low, 0, u);
}

NextOutcome jump_of_discrete_cdf(const UserCdf& cdf, const Support& support, double x) {
  const NextOutcome next = next_of_discrete_cdf(cdf, support, x);
  refuse_discrete_valley(cdf, support, x);
  return next;
}

NextOutcome next_of_discrete_cdf(const UserCdf& cdf, const Support& support, double x) {
  const auto at = [&](double k) {
    return k < support.low ? Dual(0) : k >= support.high ? Dual(1) : cdf(k, 0, true);
  };
  const Dual before = at(x - 1);
  const Dual here = at(x);
  const bool last = value_of(here) > 1 - 1e-13;
  const double next =
      last ? x : first_above(cdf, support, x + 1, value_of(here), value_of(here)).value;
  // The flow past x must reach the next outcome whole, and none may cross the support's ends.
  const double lost = last            ? delta_of(here)
                      : next == x + 1 ? 0
                                      : delta_of(here) - delta_of(at(next - 1));
  if (std::abs(lost) > negligible_change ||
      (value_of(before) <= 0 && std::abs(delta_of(before)) > negligible_change)) {
    refuse(fmt::format(
        "{}: an outcome next to {} has probability 0, but gains some as the parameter moves. Move "
        "the parameter off this point, or use Categorical",
        discrete_cdf_name, x));
  }
  return {next, last ? 0 : -delta_of(here) / (value_of(here) - value_of(before))};
}

}  // namespace triad::detail
