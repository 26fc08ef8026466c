#pragma once

#include <triad/distributions/location_scale.hpp>

namespace triad {
namespace detail {

struct StandardLaplace {
  static constexpr const char* name = "Laplace";
  static constexpr const char* location = "location";
  static constexpr const char* scale = "scale";

  template <Lanes V>
  static V quantile(const V& u) {
    return select(u < 0.5, 1.0, -1.0) * log(2.0 * min(u, 1.0 - u));
  }

  static auto log_kernel(const auto& z) { return -abs(z); }
  static auto cdf(const auto& z) { return select(below(z, 0.0), exp(z) / 2, 1 - exp(-z) / 2); }

  template <Lanes V>
  static LaneOf<V> log_constant() {
    return -log(LaneOf<V>(2));
  }
  template <Lanes V>
  static LaneOf<V> mean() {
    return 0;
  }
  template <Lanes V>
  static LaneOf<V> variance() {
    return 2;
  }
};

}  // namespace detail

/// Has the density exp(-|z|) / 2 in z = (x - location) / scale.
template <Operand Location, Operand Scale>
struct Laplace : detail::LocationScale<detail::StandardLaplace, Location, Scale> {
  TRIAD_INLINE Laplace(const Location& location, const Scale& scale)
      : Laplace::LocationScale(location, scale) {}
};

}  // namespace triad
