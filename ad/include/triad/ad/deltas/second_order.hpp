#pragma once

#include <concepts>
#include <numbers>

#include <triad/ad/deltas/tangent.hpp>

namespace triad {

/// The derivatives along two directions, and the second derivative along both. The operations here
/// take slopes to be constant; `add_curvature` (lift.hpp) adds what their own change gives.
template <Lanes V>
struct SecondOrder {
  using tangent_type = V;

  V inner = 0.0;
  V outer = 0.0;
  V cross = 0.0;

  SecondOrder() = default;

  template <std::convertible_to<V> T>
  SecondOrder(const T& tangent) : inner(static_cast<V>(tangent)) {}

  SecondOrder(const V& first, const V& second, const V& both)
      : inner(first), outer(second), cross(both) {}

  /// For the checks on comparisons: a mix that is 0 only where all three are.
  [[nodiscard]] V tangent() const {
    return inner + std::numbers::egamma * outer + std::numbers::ln2 * cross;
  }

  [[nodiscard]] SecondOrder plus(const SecondOrder& other) const {
    return {inner + other.inner, outer + other.outer, cross + other.cross};
  }

  [[nodiscard]] SecondOrder scaled(const auto& factor) const {
    return {inner * factor, outer * factor, cross * factor};
  }

  [[nodiscard]] SecondOrder chained(const auto& slope) const {
    using detail::chain_tangent;
    return {chain_tangent(inner, slope), chain_tangent(outer, slope), chain_tangent(cross, slope)};
  }

  [[nodiscard]] bool is_zero() const { return !any(tangent() != 0.0); }

  static SecondOrder blend(const auto& mask, const SecondOrder& a, const SecondOrder& b) {
    return {select(mask, a.inner, b.inner), select(mask, a.outer, b.outer),
            select(mask, a.cross, b.cross)};
  }
};

namespace detail {

template <class Delta>
inline constexpr bool is_second_order = false;
template <class V>
inline constexpr bool is_second_order<SecondOrder<V>> = true;

}  // namespace detail
}  // namespace triad
