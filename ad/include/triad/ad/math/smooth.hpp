// The smooth functions of <cmath>: call them unqualified, or as triad::exp and so on.
//
// At a singular point the slope is its limit, which may be infinite. An argument that does not move
// gives no delta even there.
#pragma once

#include <concepts>
#include <tuple>

#include <triad/ad/arithmetic.hpp>
#include <triad/ad/lift.hpp>
#include <triad/ad/select.hpp>
#include <triad/core/plain_math.hpp>

namespace triad {

// y = name(x) has the derivative `slope`, a formula in x, y and constants of type C. Packs are used
// where both exist for them, but never for the slots of a scalar: its alternatives must round
// exactly as a replay's will.
#define TRIAD_SMOOTH(name, slope)                                                            \
  template <Symbolic X>                                                                      \
  TRIAD_INLINE auto name(const X& argument) {                                                \
    using C [[maybe_unused]] = LaneOf<detail::ValueAmong<X>>;                                \
    return detail::lift(                                                                     \
        []<detail::ValueOrLaneOf<X> V>(const V& x) -> decltype(name(x)) { return name(x); }, \
        []<class V>([[maybe_unused]] const V& x,                                             \
                    [[maybe_unused]] const V& y) -> decltype(V(slope)) { return slope; },    \
        argument);                                                                           \
  }

namespace detail {

template <class V, class X>
concept ValueOrLaneOf = Single<V> || std::same_as<V, ValueAmong<X>>;

/// factor × other, where 0 × ∞ is 0.
template <class S>
  requires Lanes<S> || Triple<S>
S product_from_zero(const S& factor, const S& other) {
  if constexpr (Triple<S>) {
    return blend(value_of(factor) == 0.0 && !(abs(value_of(other)) < infinity), S(0),
                 factor * other);
  } else if constexpr (is_pack<S>) {
    return select(factor == 0.0, 0.0, factor * other);
  } else {
    return factor == 0 ? S(0) : factor * other;
  }
}

template <Triple X>
X digamma(const X& argument) {
  return lift([](double x) { return digamma(x); },
              [](double x, double /*y*/) { return trigamma(x); }, argument);
}

}  // namespace detail

// clang-format off
TRIAD_SMOOTH(exp, y)
TRIAD_SMOOTH(exp2, y * log(C(2)))
TRIAD_SMOOTH(expm1, exp(x))
TRIAD_SMOOTH(log, 1 / x)
TRIAD_SMOOTH(log2, 1 / (x * log(C(2))))
TRIAD_SMOOTH(log10, 1 / (x * log(C(10))))
TRIAD_SMOOTH(log1p, 1 / (1 + x))
TRIAD_SMOOTH(sqrt, 0.5 / y)
TRIAD_SMOOTH(cbrt, 1 / (3 * y * y))
TRIAD_SMOOTH(sin, cos(x))
TRIAD_SMOOTH(cos, -sin(x))
TRIAD_SMOOTH(asin, 1 / sqrt((1 - x) * (1 + x)))
TRIAD_SMOOTH(acos, -1 / sqrt((1 - x) * (1 + x)))
TRIAD_SMOOTH(atan, 1 / (1 + x * x))
TRIAD_SMOOTH(sinh, cosh(x))
TRIAD_SMOOTH(cosh, sinh(x))
TRIAD_SMOOTH(tanh, 1 / cosh(x) / cosh(x))
TRIAD_SMOOTH(asinh, 1 / hypot(x, 1))
TRIAD_SMOOTH(acosh, 1 / (sqrt(x - 1) * sqrt(x + 1)))
TRIAD_SMOOTH(atanh, 1 / ((1 - x) * (1 + x)))
TRIAD_SMOOTH(erf, 2 / sqrt(detail::pi<C>()) * exp(-x * x))
TRIAD_SMOOTH(erfc, -2 / sqrt(detail::pi<C>()) * exp(-x * x))
TRIAD_SMOOTH(sigmoid, select(x < 0.0, y * (1 - y), y * y * exp(-x)))
TRIAD_SMOOTH(softplus, sigmoid(x))
TRIAD_SMOOTH(tgamma, y * detail::digamma(x))
// clang-format on

#undef TRIAD_SMOOTH

template <Symbolic X>
auto tan(const X& angle) {
  if constexpr (!is_pack<detail::ValueAmong<X>>) {
    if (detail::current_run != nullptr && detail::current_run->wants_singularities) {
      detail::note_singularity(detail::Singularity::pole, cos(angle));
    }
  }
  return detail::lift([]<Single S>(const S& x) { return tan(x); },
                      []<detail::SingleOrDual S>(const S& /*x*/, const S& y) { return 1 + y * y; },
                      angle);
}

template <Operand X>
auto lgamma(const X& x) {
  if constexpr (Constant<X>) {
    return detail::log_gamma(detail::value_of(x));
  } else {
    return detail::lift(
        []<Single S>(const S& v) { return detail::log_gamma(v); },
        []<detail::SingleOrDual S>(const S& v, const S& /*y*/) { return detail::digamma(v); }, x);
  }
}

/// x⁰ does not move with x, nor 0ⁿ with n.
template <class A, class B>
  requires Operands<A, B>
auto pow(const A& base, const B& exponent) {
  if constexpr (Constant<B>) {
    if (detail::value_of(exponent) == 2) return detail::as<detail::NumberAmong<A>>(base) * base;
  }
  detail::note_singularity(detail::Singularity::pole, base);
  detail::note_singularity(detail::Singularity::pole, exponent);
  return detail::lift([]<detail::ValueOrLaneOf<detail::NumberAmong<A, B>> S>(
                          const S& x, const S& n) { return pow(x, n); },
                      []<class S>(const S& x, const S& n, const S& /*y*/) {
                        return detail::product_from_zero(n, pow(x, n - 1));
                      },
                      []<class S>(const S& x, const S& /*n*/, const S& y) {
                        return detail::product_from_zero(y, log(x));
                      },
                      base, exponent);
}

/// At the origin the delta is the one for a growing parameter, as abs's is.
template <class A, class B>
  requires Operands<A, B>
auto hypot(const A& a, const B& b) {
  using namespace detail;
  using Value = ValueAmong<A, B>;
  const auto length = []<Single S>(const S& x, const S& y) { return hypot(x, y); };
  auto y = lift(
      length, [](const auto& u, const auto& /*v*/, const auto& r) { return u / r; },
      [](const auto& /*u*/, const auto& v, const auto& r) { return v / r; }, a, b);
  if constexpr (has_tangent<DeltaAmong<A, B>> && !is_second_order<DeltaAmong<A, B>>) {
    if (const auto at_origin = value_of(y) == 0.0; any(at_origin)) {
      const auto u = tangent<Value>(delta_of(a));
      const auto v = tangent<Value>(delta_of(b));
      const auto r = apply_to_lanes<Value>(length, u, v);
      const auto outwards = add_deltas(chain(delta_of(a), u / r), chain(delta_of(b), v / r));
      set_delta(y, blend_deltas(at_origin, outwards, delta_of(y)));
    }
  }
  return y;
}

template <class A, class B, class C>
  requires Operands<A, B, C>
auto hypot(const A& a, const B& b, const C& c) {
  return hypot(hypot(a, b), c);
}

/// Steps across the negative x axis, which counts as a comparison of y with 0.
template <class Y, class X>
  requires Operands<Y, X>
auto atan2(const Y& rise, const X& run) {
  if constexpr (Symbolic<Y>) {
    constexpr const char* cut = "the branch cut of atan2";
    if (any(detail::value_of(run) <= 0.0)) {
      detail::guard_comparison(cut, rise, 0.0);
    } else {
      detail::keep_place_of_test(cut, rise);
    }
  }
  detail::note_singularity(detail::Singularity::pole, run);
  return detail::lift([]<Single S>(const S& y, const S& x) { return atan2(y, x); },
                      []<detail::SingleOrDual S>(const S& y, const S& x, const S& /*angle*/) {
                        return x / hypot(x, y) / hypot(x, y);
                      },
                      []<detail::SingleOrDual S>(const S& y, const S& x, const S& /*angle*/) {
                        return -y / hypot(x, y) / hypot(x, y);
                      },
                      rise, run);
}

template <class A, class B, class C>
  requires Operands<A, B, C>
auto fma(const A& a, const B& b, const C& c) {
  using namespace detail;
  auto y =
      evaluate([]<Single S>(const S& u, const S& v, const S& w) { return fma(u, v, w); }, a, b, c);
  set_delta(y,
            add_deltas(add_deltas(chain(delta_of(a), value_of(b)), chain(delta_of(b), value_of(a))),
                       delta_of(c)));
  add_curvature(y, product_slopes, a, b);
  return y;
}

template <class A, class B, class C>
  requires Operands<A, B, C>
auto lerp(const A& a, const B& b, const C& t) {
  return detail::apply_rule(
      []<Single S>(const S& u, const S& v, const S& w) { return lerp(u, v, w); },
      std::tuple(
          [](const auto& /*u*/, const auto& /*v*/, const auto& w, const auto& /*y*/) {
            return 1.0 - w;
          },
          [](const auto& /*u*/, const auto& /*v*/, const auto& w, const auto& /*y*/) { return w; },
          [](const auto& u, const auto& v, const auto& /*w*/, const auto& /*y*/) { return v - u; }),
      a, b, t);
}

template <class A, class B>
  requires Operands<A, B>
auto midpoint(const A& a, const B& b) {
  return 0.5 * a + 0.5 * b;
}

template <Symbolic X>
auto ldexp(const X& x, int exponent) {
  return detail::lift([=]<Single S>(const S& v) { return ldexp(v, exponent); },
                      [=](const auto& /*v*/, const auto& /*y*/) {
                        return ldexp(LaneOf<detail::ValueAmong<X>>(1), exponent);
                      },
                      x);
}

template <Symbolic X>
auto scalbn(const X& x, int exponent) {
  return ldexp(x, exponent);
}

template <Symbolic X>
auto scalbln(const X& x, long exponent) {
  return ldexp(x, static_cast<int>(std::clamp(exponent, -100'000L, 100'000L)));
}

}  // namespace triad
