// The search: where to ask for the next gradient, with what batch, and when to stop.
//
// Short rounds refit the axes until the iterates circle one place. Long rounds then average them,
// each with less noise than the last, until two in a row agree and the later is precise enough.
// Under a given learning rate the axes are the coordinates, and stay so.
#pragma once

#include <cstdint>
#include <optional>

#include <triad/estimators/fit/settings.hpp>

#include "axes.hpp"
#include "coordinates.hpp"
#include "round.hpp"
#include "stepper.hpp"

namespace triad::detail {

class Search {
 public:
  /// The first two arguments must outlive it.
  Search(const Coordinates& coordinates, const FitSettings& settings, std::int64_t batch,
         bool can_grow_batch);

  /// The values at which the next gradient is wanted.
  [[nodiscard]] const Doubles& query() const { return query_values_; }
  [[nodiscard]] std::int64_t batch() const { return batch_; }

  /// Steps down the gradient found at `query()`.
  void step(const Doubles& gradient, double objective);

  [[nodiscard]] bool has_converged() const { return has_converged_; }
  [[nodiscard]] bool has_diverged() const { return has_diverged_; }

  /// The best answer so far. Its errors are infinite unless it has converged.
  [[nodiscard]] Average answer() const;

 private:
  Doubles slopes_for(const Doubles& gradient);
  void choose_query();
  void begin_round(bool is_long);
  void end_round();
  void judge(const Average& measured);
  void reduce_noise(double factor);
  void kick(const Doubles& centre, const Doubles& spreads);
  [[nodiscard]] bool needs_kicks() const { return origin_.size() > most_coupled; }

  /// The next of a fixed sequence of random numbers in (-1, 1).
  double next_sway();

  const Coordinates& coordinates_;
  const FitSettings& settings_;
  double rate_;
  bool is_tuned_;
  std::int64_t batch_;
  bool can_grow_batch_;
  std::int64_t block_length_;

  Axes axes_;
  Stepper stepper_;
  Round round_;
  Doubles origin_;  ///< The round's first point.
  Doubles offset_;
  double slope_unit_ = 0;

  Doubles values_;  ///< At the iterate.
  Doubles query_point_;
  Doubles query_values_;
  std::uint64_t sways_ = 0;
  double objective_ = 0;

  std::optional<Average> average_;   ///< Of the last round, unless it drifted.
  std::optional<Average> measured_;  ///< Of the last long round, if it mixed.
  Doubles kicked_from_;
  int agreements_ = 0;
  int agreements_needed_ = 1;
  int unmixed_rounds_ = 0;
  bool has_converged_ = false;
  bool has_diverged_ = false;
};

}  // namespace triad::detail
