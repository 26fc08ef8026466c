#pragma once

#include <triad/distributions/location_scale.hpp>

namespace triad {
namespace detail {

struct StandardGumbel {
  static constexpr const char* name = "Gumbel";
  static constexpr const char* location = "location";
  static constexpr const char* scale = "scale";

  static auto quantile(const auto& u) { return -log(-log(u)); }
  static auto log_kernel(const auto& z) { return -z - exp(-z); }

  // Further out the CDF is 0 in any precision, and its slope would be 0 · ∞.
  template <Operand Z>
  static auto cdf(const Z& z) {
    return exp(-exp(min(-z, Z(700))));
  }

  template <Lanes V>
  static LaneOf<V> log_constant() {
    return 0;
  }
  template <Lanes V>
  static LaneOf<V> mean() {
    return euler_gamma<V>();
  }
  template <Lanes V>
  static LaneOf<V> variance() {
    return pi<V>() * pi<V>() / 6;
  }
};

}  // namespace detail

/// Has the CDF exp(-exp(-z)) in z = (x - location) / scale, as std::extreme_value_distribution
/// does.
template <Operand Location, Operand Scale>
struct Gumbel : detail::LocationScale<detail::StandardGumbel, Location, Scale> {
  TRIAD_INLINE Gumbel(const Location& location, const Scale& scale)
      : Gumbel::LocationScale(location, scale) {}
};

}  // namespace triad
