#pragma once

#include <triad/distributions/location_scale.hpp>
#include <triad/distributions/normal_quantile.hpp>

namespace triad {
namespace detail {

struct StandardNormal {
  static constexpr const char* name = "Normal";
  static constexpr const char* location = "mean";
  static constexpr const char* scale = "sd";

  TRIAD_INLINE static auto quantile(const auto& u) { return normal_quantile(u); }
  TRIAD_INLINE static auto log_kernel(const auto& z) { return -0.5 * z * z; }

  template <Operand Z>
  static auto cdf(const Z& z) {
    return erfc(-z / sqrt(LaneOf<ValueAmong<Z>>(2))) / 2;
  }

  template <Lanes V>
  static LaneOf<V> log_constant() {
    return -log(2 * pi<V>()) / 2;
  }
  template <Lanes V>
  static LaneOf<V> mean() {
    return 0;
  }
  template <Lanes V>
  static LaneOf<V> variance() {
    return 1;
  }
};

}  // namespace detail

template <Operand Mean, Operand Sd>
struct Normal : detail::LocationScale<detail::StandardNormal, Mean, Sd> {
  TRIAD_INLINE Normal(const Mean& mean, const Sd& sd) : Normal::LocationScale(mean, sd) {}
};

}  // namespace triad
