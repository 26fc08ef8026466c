#pragma once

#include <triad/distributions/distribution.hpp>

namespace triad::detail {

/// For a discrete distribution that is `Inner` under other parameters.
template <DiscreteDistribution Inner>
class DrawnAs {
 public:
  static constexpr DrawKind kind = DrawKind::discrete;

  TRIAD_INLINE explicit DrawnAs(const auto& parameter) : inner_(parameter) {}

  [[nodiscard]] auto mean() const { return inner_.mean(); }
  [[nodiscard]] auto variance() const { return inner_.variance(); }

  [[nodiscard]] TRIAD_INLINE auto invert(const auto& u) const { return inner_.invert(u); }
  TRIAD_INLINE void follow(auto& jumps, const auto& x, const auto& turned) const {
    inner_.follow(jumps, x, turned);
  }
  TRIAD_INLINE void newborn_jumps(const auto& x, const auto& emit) const {
    inner_.newborn_jumps(x, emit);
  }
  template <Single S>
  [[nodiscard]] Leap<S> one_sided(const S& x, const Leap<S>& leap) const {
    return inner_.one_sided(x, leap);
  }

  [[nodiscard]] auto surprise_chance() const { return inner_.surprise_chance(); }

 protected:
  [[nodiscard]] const Inner& inner() const { return inner_; }

 private:
  Inner inner_;
};

}  // namespace triad::detail
