#include <triad/ad/run/reservoir.hpp>

#include <cmath>
#include <limits>

#include <triad/core/error.hpp>

namespace triad::detail {

void Reservoir::begin(std::size_t capacity, const RandomStream<double>& coins) {
  entries_.clear();
  capacity_ = capacity;
  coins_ = coins;
  coins_used_ = 0;
}

std::span<const Departure> Reservoir::chosen() {
  thin_to(capacity_);
  return entries_;
}

// The level at which keeping each entry with probability min(1, |weight| / level) keeps `count`
// (Fearnhead and Clifford, 2003).
double Reservoir::threshold_for(std::size_t count) const {
  double level = std::numeric_limits<double>::infinity();
  for (;;) {
    std::size_t heavy = 0;
    double light = 0;
    for (const Departure& entry : entries_) {
      const double size = std::abs(entry.weight);
      if (size > level) {
        ++heavy;
      } else {
        light += size;
      }
    }
    if (!std::isfinite(light)) {
      throw ProgramError("a discrete draw's parameter has no finite derivative at this point");
    }
    // Only rounding fills every place with heavy entries.
    if (heavy >= count) return level;
    const double lower = light / static_cast<double>(count - heavy);
    if (lower >= level) return level;
    level = lower;
  }
}

// Heavy entries stay as they are; the others are sampled systematically, in the order they left.
void Reservoir::thin_to(std::size_t count) {
  if (entries_.size() <= count) return;
  const double level = threshold_for(count);
  double gap = level * coins_.uniform(coins_used_++);
  std::size_t kept = 0;
  for (const Departure& entry : entries_) {
    double weight = entry.weight;
    if (std::abs(weight) <= level) {
      gap -= std::abs(weight);
      if (gap >= 0) continue;
      gap += level;
      weight = std::copysign(level, weight);
    }
    entries_[kept] = entry;
    entries_[kept++].weight = weight;
  }
  entries_.resize(kept);
}

}  // namespace triad::detail
