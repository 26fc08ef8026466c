// What the estimators ask of a distribution. Every draw is by inversion of one uniform, so that
// draws with nearby parameters stay close.
#pragma once

#include <concepts>
#include <cstddef>

#include <triad/ad/ad.hpp>
#include <triad/ad/checked.hpp>

namespace triad {

/// A discrete draw, and the interval [F(value - 1), F(value)) of the uniforms that give it.
template <Lanes V>
struct Outcome {
  V value;
  V low;
  V high;
};

template <class D>
concept DistributionBase = requires(const D& d, double x) {
  { D::name } -> std::convertible_to<const char*>;
  { D::discrete } -> std::convertible_to<bool>;
  /// The triple type among the parameters, or void if all are plain.
  typename D::Number;
  /// The part of the log density that depends on the parameters, for x in the support.
  d.log_kernel(x);
  /// The lanes in which the parameters' deltas bring new outcomes into the support.
  d.support_moves();
};

/// Has these, where u and x are doubles or packs:
///   invert(u)                 the Outcome
///   follow(jumps, x, turned)  assigns the draw's jumps from the parameters', inverting
///   turned(slot) newborn_jumps(x, emit)    calls emit(outcome, weight) for each jump that the
///   deltas give
template <class D>
concept DiscreteDistribution = DistributionBase<D> && D::discrete;

/// A draw is transform(noise(u)), where the noise does not depend on the parameters.
template <class D>
concept ContinuousDistribution = DistributionBase<D> && requires(const D& d, double u) {
  d.transform(D::noise(u));
};

template <class D>
concept Distribution = DiscreteDistribution<D> || ContinuousDistribution<D>;

namespace detail {

/// Builds the densities from a distribution's `supports` and `log_inside`.
template <class D>
class Densities {
 public:
  /// -∞ outside the support.
  template <Operand X>
  [[nodiscard]] auto log_density(const X& x) const {
    const auto& self = static_cast<const D&>(*this);
    const Stored<X> at = x;
    return select(self.supports(at), self.log_inside(at), -infinity);
  }

  /// The probability of x, for a discrete distribution.
  template <Operand X>
  [[nodiscard]] auto density(const X& x) const {
    return exp(log_density(x));
  }

  /// The log density inside the support, for a distribution whose kernel is all of it.
  [[nodiscard]] auto log_inside(const auto& x) const {
    return static_cast<const D&>(*this).log_kernel(x);
  }
};

template <class X>
auto is_count(const X& x) {
  return (x >= 0) & (x == floor(x));
}

/// count × log_chance, where no count of an impossible event is possible.
template <class Count, class LogChance>
TRIAD_INLINE auto times_log(const Count& count, const LogChance& log_chance) {
  return select(count == 0, 0.0, count * log_chance);
}

/// The delta of a parameter, in the lanes of V.
template <Lanes V, Operand P>
TRIAD_INLINE V change_in(const P& parameter) {
  return tangent<V>(delta_of(parameter));
}

/// The lanes in which a probability leaves 0 or 1. One that has only rounded to 1, as 1 - exp(-50)
/// does, moves too little to matter.
template <Lanes V, Operand P>
auto leaves_certainty(const P& p) {
  const V value = value_of(p);
  return (value == 0.0 || value == 1.0) && beyond_rounding<V>(change_in<V>(p), value);
}

/// Replaces the mask's lanes of `x` with invert(arguments...).
template <Lanes V, class LaneMask, class Invert, class... Args>
void invert_lanes(Outcome<V>& x, const LaneMask& mask, const Invert& invert,
                  const Args&... arguments) {
  if (!any(mask)) return;
  auto values = to_array(x.value);
  auto lows = to_array(x.low);
  auto highs = to_array(x.high);
  for_each_bit(lane_bits(mask), [&](std::size_t i) {
    const Outcome<double> one = invert(to_array(arguments)[i]...);
    values[i] = one.value;
    lows[i] = one.low;
    highs[i] = one.high;
  });
  x = {load_lanes<V>(values.data()), load_lanes<V>(lows.data()), load_lanes<V>(highs.data())};
}

// Parameter checks, written so that NaN fails them.
inline constexpr auto is_finite = [](const auto& x) { return abs(x) < infinity; };
inline constexpr auto is_non_negative = [](const auto& x) { return x >= 0.0 && x < infinity; };
inline constexpr auto is_positive = [](const auto& x) { return x > 0.0 && x < infinity; };
inline constexpr auto is_probability = [](const auto& p) { return p >= 0.0 && p <= 1.0; };

/// Counts stay well below 2^53, past which a double cannot tell x + 1 from x.
inline constexpr double largest_count = 0x1p52;

}  // namespace detail
}  // namespace triad
