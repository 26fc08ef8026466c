// A control variate for the luck of jumps. Under a jump, a draw's outcome changes by more or less
// than its mean does. Summed over the jumps with their weights, that excess averages 0, so any
// multiple of it may be taken from the derivative. Pilots fit the multiples: one curve over the
// course of the run, for each place in the program that draws.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <source_location>
#include <span>

namespace triad::detail {

struct ControlPlan {
  static constexpr std::size_t most_sites = 4;
  static constexpr std::size_t knots = 4;  ///< Of a site's curve, which is straight between them.
  static constexpr std::size_t terms = most_sites * knots;

  double steps = 0;  ///< Of a usual run. 0 turns the controls off.
  bool takes_new_sites = false;
  std::size_t sites = 0;
  std::array<std::uint64_t, most_sites> places = {};
  std::array<double, terms> multiples = {};
  double variance_without = 0;  ///< Of one independent sample.
};

/// The excesses of one run, for each lane.
class Controls {
 public:
  /// The last two are for pilots: about what the excess's powers will average, seen or not.
  enum Moment : std::uint8_t { excess, second, fourth, moment_count };

  explicit Controls(const ControlPlan& plan) : plan_(plan) {}

  void begin();
  void add(const std::source_location& line, std::int64_t step, Moment moment,
           std::span<const double> amounts);

  /// The sum that one of the plan's multiples applies to.
  [[nodiscard]] double term(Moment moment, std::size_t i, std::size_t lane) const {
    return sums_[moment][i][lane];
  }

  void subtract_from(std::span<double> derivatives) const;

  [[nodiscard]] const ControlPlan& plan() const { return plan_; }

 private:
  ControlPlan plan_;
  std::array<std::array<std::array<double, 32>, ControlPlan::terms>, moment_count> sums_{};
};

}  // namespace triad::detail
