// How a jump's path shares random numbers with the run. It takes the run's uniform, turned inside
// the interval that gave the run's outcome. With equal parameters that gives the same outcome, so
// paths can merge; with different turns, paths do not all merge at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <triad/core/pooled_map.hpp>
#include <triad/distributions/distribution.hpp>
#include <triad/estimators/processes/path_record.hpp>

namespace triad::detail {

/// An interval of uniforms, closed into a circle. The empty one turns nothing.
template <Lanes V>
struct Circle {
  V high = 0.0;
  V width = 0.0;

  /// Keeps clear of the interval's ends, which rounding may put on either side of an outcome.
  TRIAD_INLINE static Circle around(const V& u, const Outcome<V>& outcome) {
    const double margin = rounding_unit<V>() == 0 ? 0 : 1e-10;
    const V low = outcome.low + margin;
    const V high = outcome.high - margin;
    return {high, select(u >= low && u < high, high - low, 0.0)};
  }

  /// Moves u round by the fraction `turn` of the circle, which leaves it uniform.
  template <Lanes Row>
  [[nodiscard]] TRIAD_INLINE Row turn(const V& u, const Row& turn) const {
    const Row moved = u + turn * width;
    return moved - indicator(moved >= high) * width;
  }
};

/// A place in one stream's list of circles.
using Link = std::uint32_t;
inline constexpr Link no_link = 0;
inline constexpr Link main_link = 1;

/// The circles of a run's draws, stream by stream, for its replays.
template <Single S>
class CouplingRecord {
 public:
  /// A process is coupled event by event instead.
  PathRecord paths;

  void clear() {
    paths.clear();
    entries_.assign(2, {});
    starts_.clear();
  }

  Link open(std::uint64_t stream) {
    entries_.emplace_back();
    return starts_.obtain(stream) = last();
  }

  void append(Link& link, const Circle<S>& circle) {
    entries_.push_back({circle});
    link = entries_[link].next = last();
  }

  [[nodiscard]] Link find(std::uint64_t stream) const {
    const Link* const start = starts_.find(stream);
    return start == nullptr ? no_link : *start;
  }

  /// Steps to the stream's next circle; past the last, all are empty.
  const Circle<S>& advance(Link& link) const {
    link = entries_[link].next;
    return entries_[link].circle;
  }

 private:
  struct Entry {
    Circle<S> circle;
    Link next = no_link;
  };

  [[nodiscard]] Link last() const { return static_cast<Link>(entries_.size() - 1); }

  std::vector<Entry> entries_;
  PooledMap<Link> starts_;
};

}  // namespace triad::detail
