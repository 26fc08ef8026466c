#pragma once

#include <triad/distributions/univariate.hpp>

namespace triad {

/// A whole number from low to high, both included.
template <Operand Low, Operand High>
class DiscreteUniform : public detail::Univariate<DiscreteUniform<Low, High>, Low, High> {
 public:
  static constexpr const char* name = "DiscreteUniform";
  static constexpr DrawKind kind = DrawKind::discrete;

  // A uniform has 52 bits, so up to the limit each outcome's chance is right to 1 part in 4,096.
  DiscreteUniform(const Low& low, const High& high)
      : low_(detail::whole(low, -0x1p51, 0x1p51, {name, "low", "a whole number in [-2^51, 2^51]"})),
        size_(detail::whole(detail::Stored<High>(high) - low_, 0, 0x1p40,
                            {name, "high - low", "a whole number in [0, 2^40]"}) +
              1) {}

  [[nodiscard]] auto mean() const { return low_ + (size_ - 1) / 2; }
  [[nodiscard]] auto variance() const { return (size_ * size_ - 1) / 12; }

  template <Lanes V>
  [[nodiscard]] Outcome<V> invert(const V& u) const {
    const V size = detail::value_of(size_);
    const V index = index_of(u, size);
    return {detail::value_of(low_) + index, index / size, (index + 1.0) / size};
  }

  template <Lanes V>
  void follow(auto& jumps, const V& x, const auto& turned) const {
    const auto redraw = [&](const auto& slot, const auto& low, const auto& size) {
      return low + index_of(turned(slot), size);
    };
    jumps.assign(x, redraw, detail::SlotNumber{}, detail::source_of(low_),
                 detail::source_of(size_));
  }

  void newborn_jumps(const auto& /*x*/, const auto& /*emit*/) const {}

  [[nodiscard]] auto lowest() const { return low_; }
  [[nodiscard]] auto highest() const { return low_ + (size_ - 1); }
  [[nodiscard]] auto mass(const auto& /*x*/) const { return 1 / size_; }
  [[nodiscard]] auto cumulative(const auto& x) const { return (x - low_ + 1) / size_; }
  [[nodiscard]] auto log_kernel(const auto& /*x*/) const { return -log(size_); }
  static bool support_moves() { return false; }

  [[nodiscard]] auto converted(const auto& f) const {
    return triad::DiscreteUniform(f(low_), f(highest()));
  }

 private:
  template <Lanes V>
  static V index_of(const V& u, const V& size) {
    return min(floor(u * size), size - 1.0);
  }

  detail::Kept<Low, High> low_;
  detail::Common<Low, High> size_;
};

}  // namespace triad
