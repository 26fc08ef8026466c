#include "valleys.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>

#include <fmt/format.h>

namespace triad::detail {
namespace {

// Less of the mass than this is beyond the reach of any sample, and near the rounding of a CDF.
constexpr double unreachable = 1e-13;

struct Reading {
  double x;
  double level;
  double flow;  // Of mass past x, as the parameter changes by its own size.
  double density;

  [[nodiscard]] double tail() const { return std::min(level, 1 - level); }
};

class Survey {
 public:
  Survey(const UserCdf& cdf, const Support& support, bool discrete, double draw)
      : cdf_(cdf), support_(support), discrete_(discrete), draw_(read(draw)) {}

  [[nodiscard]] const Reading& draw() const { return draw_; }

  /// False once there is no more mass on that side.
  [[nodiscard]] bool inspect(double x) const {
    if (!(x >= support_.low && x < support_.high)) return false;
    const Reading there = read(x);
    if (!(there.tail() >= 0)) return false;
    const double mass_nearby = there.density * std::abs(x - draw_.x);
    const bool beyond_mass = there.tail() < unreachable;
    if (there.flow > std::max(negligible_change, 10 * mass_nearby) &&
        (beyond_mass ? mass_nearby < unreachable && there.flow > draw_.flow / 10
                     : lies_between_modes(there))) {
      refuse(
          fmt::format("{}: the CDF is flat near {:.4g}, at a level that moves with the parameter, "
                      "so mass crosses a stretch where next to no draws fall. Draw the component "
                      "with Bernoulli or Categorical first{}",
                      discrete_ ? discrete_cdf_name : continuous_cdf_name, x,
                      discrete_ && !beyond_mass ? ", or draw with Method::reinforce" : ""));
    }
    return !beyond_mass;
  }

 private:
  [[nodiscard]] double level(double x) const {
    return x < support_.low ? 0 : x >= support_.high ? 1 : value_of(cdf_(x, 0, false));
  }

  [[nodiscard]] Reading read(double x) const {
    if (x >= support_.high) return {x, 1, 0, discrete_ ? 1 - level(x - 1) : infinity};
    const Dual moving = cdf_(x, 0, true);
    const double scale = current_run == nullptr ? 1 : current_run->parameter_scale;
    return {x, value_of(moving), std::abs(delta_of(moving)) * scale,
            discrete_ ? value_of(moving) - level(x - 1) : delta_of(cdf_(x, 1, false))};
  }

  // Draws here move far faster than those in the modes on either side.
  [[nodiscard]] bool lies_between_modes(const Reading& there) const {
    // A jump passes over outcomes that have no mass at all.
    if (discrete_ && there.density <= 0) return false;
    const auto is_outrun = [&](double side) {
      const auto mode = flank(there, side);
      return mode && there.flow * mode->density > 30 * mode->flow * there.density;
    };
    return is_outrun(-1) && is_outrun(1);
  }

  // Where a quarter of the tail has come on one side, if it comes 25 times faster than it does
  // here. Around a single mode it cannot on both.
  [[nodiscard]] std::optional<Reading> flank(const Reading& there, double side) const {
    const auto snap = [&](double x) { return discrete_ ? std::floor(x) : x; };
    const auto has_come = [&](double step) {
      return std::abs(level(there.x + side * step) - there.level) > there.tail() / 4;
    };
    // A discrete CDF may be a sum, which takes time in proportion to x.
    const double reach =
        snap(std::min(there.tail() / 100 / std::abs(there.density), discrete_ ? 1e7 : 1e300));
    double before = 0;
    double after = std::min(reach, std::abs(there.x - draw_.x));
    while (!has_come(after)) {
      if (!(after > 0 && after < reach)) return std::nullopt;
      before = std::exchange(after, std::min(2 * after, reach));
    }
    for (int i = 0; i < 60 && after - before > (discrete_ ? 1 : 0); ++i) {
      const double middle = snap((before + after) / 2);
      (has_come(middle) ? after : before) = middle;
    }
    return read(there.x + (side < 0 ? -before : after));
  }

  const UserCdf& cdf_;
  const Support& support_;
  bool discrete_;
  Reading draw_;
};

}  // namespace

void refuse_continuous_valley(const UserCdf& cdf, const Support& support, double x, double u) {
  const Survey survey(cdf, support, false, x);
  const std::uint64_t lot = scramble(std::bit_cast<std::uint64_t>(u));
  const double distance =
      std::pow(10, 6 * to_unit_interval<double>(lot) - 3) / survey.draw().density;
  std::ignore = survey.inspect(lot % 2 == 0 ? x - distance : x + distance);
}

void refuse_discrete_valley(const UserCdf& cdf, const Support& support, double x) {
  const Survey survey(cdf, support, true, x);
  for (const double side : {-1, 1}) {
    double step = 1;
    while (step <= 2 * (x - support.low) + 64 && survey.inspect(x + side * step)) step *= 2;
  }
}

}  // namespace triad::detail
