#pragma once

#include <triad/distributions/location_scale.hpp>

namespace triad {
namespace detail {

struct StandardLogistic {
  static constexpr const char* name = "Logistic";
  static constexpr const char* location = "location";
  static constexpr const char* scale = "scale";

  static auto quantile(const auto& u) { return log(u / (1.0 - u)); }
  static auto log_kernel(const auto& z) { return -softplus(z) - softplus(-z); }
  static auto cdf(const auto& z) { return sigmoid(z); }

  template <Lanes V>
  static LaneOf<V> log_constant() {
    return 0;
  }
  template <Lanes V>
  static LaneOf<V> mean() {
    return 0;
  }
  template <Lanes V>
  static LaneOf<V> variance() {
    return pi<V>() * pi<V>() / 3;
  }
};

}  // namespace detail

/// Has the CDF sigmoid((x - location) / scale).
template <Operand Location, Operand Scale>
struct Logistic : detail::LocationScale<detail::StandardLogistic, Location, Scale> {
  TRIAD_INLINE Logistic(const Location& location, const Scale& scale)
      : Logistic::LocationScale(location, scale) {}
};

}  // namespace triad
