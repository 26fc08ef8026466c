// A stretch of steps under constant axes, rate and batch, and what its iterates show.
#pragma once

#include <cstdint>
#include <vector>

#include "coordinates.hpp"
#include "scatter.hpp"

namespace triad::detail {

/// What a round notes at each step.
struct Visit {
  Doubles offset;     ///< From the round's first point, along its axes.
  Doubles slopes;     ///< Along its axes.
  Doubles values;     ///< At the iterate.
  Doubles pressures;  ///< Of the gradient on each value, towards its boundary.
  double objective = 0;
};

struct Average {
  Doubles values;
  Doubles errors;
  double objective = 0;
};

class Round {
 public:
  /// One block is enough to refit the axes. Several give an error, and are preceded by one more,
  /// which is dropped.
  Round(const Coordinates& coordinates, int blocks, std::int64_t block_length);

  void add(const Visit& visit);

  [[nodiscard]] bool is_over() const { return steps_left_ == 0; }
  [[nodiscard]] bool has_many_blocks() const { return blocks_ > 1; }
  [[nodiscard]] const Scatter& offsets() const { return offsets_; }
  [[nodiscard]] const Scatter& slopes() const { return slopes_; }

  /// Whether the slope along some axis has kept one sign more than noise would.
  [[nodiscard]] bool is_drifting() const;

  /// Whether the iterates forget their past well within a block, in every direction. Only then do
  /// they circle the optimum, and the blocks' means tell how closely.
  [[nodiscard]] bool has_mixed() const;

  /// The largest standard deviation of a value, as a share of its size.
  [[nodiscard]] double relative_spread() const;

  /// With infinite errors.
  [[nodiscard]] Average average() const;

  /// With errors, for a round that has mixed. `centre` is the values at the mean of its points.
  [[nodiscard]] Average measure(const Doubles& centre) const;

 private:
  [[nodiscard]] bool has_mixed_coupled() const;
  [[nodiscard]] bool has_mixed_apart() const;

  const Coordinates* coordinates_;
  int blocks_;
  std::int64_t block_length_;
  std::int64_t steps_left_;

  // Values are kept in units of their first size, and pressures of their first magnitude, so that
  // squares neither overflow nor vanish.
  Doubles value_units_;
  Doubles pressure_units_;

  Scatter offsets_;
  Scatter slopes_;
  Scatter values_;
  Scatter pressures_;
  double objective_ = 0;

  /// The running means at the end of each block.
  std::vector<Doubles> offset_means_;
  std::vector<Doubles> value_means_;
};

}  // namespace triad::detail
