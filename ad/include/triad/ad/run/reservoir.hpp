#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <triad/ad/run/trail.hpp>
#include <triad/core/random_stream.hpp>

namespace triad::detail {

/// Where a jump was born: all that a replay needs to take it.
struct Origin {
  std::int64_t draw = 0;          ///< How many discrete draws came before.
  double outcome = 0;             ///< What the draw gives under the jump.
  std::uint64_t fingerprint = 0;  ///< Of the discrete draws up to this one.
  int slot = 0;
};

/// A jump that has left lockstep.
struct Departure {
  double weight = 0;
  Origin origin;
  Mark mark;
};

/// Keeps a few of any number of departures, reweighted so that every weight is right on average.
class Reservoir {
 public:
  void begin(std::size_t capacity, const RandomStream<double>& coins);

  void add(const Departure& departure) {
    entries_.push_back(departure);
    if (entries_.size() == 2 * (capacity_ + backlog)) thin_to(capacity_ + backlog);
  }

  [[nodiscard]] bool empty() const { return entries_.empty(); }

  /// At most `capacity` departures, spread evenly by weight over the run.
  std::span<const Departure> chosen();

 private:
  // Choosing among many at once stratifies better than choosing as they come.
  static constexpr std::size_t backlog = 1024;

  [[nodiscard]] double threshold_for(std::size_t count) const;
  void thin_to(std::size_t count);

  std::vector<Departure> entries_;
  std::size_t capacity_ = 0;
  RandomStream<double> coins_;
  std::uint64_t coins_used_ = 0;
};

}  // namespace triad::detail
