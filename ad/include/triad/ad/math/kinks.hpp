// Continuous functions with a corner. At the corner the delta is the mean of the two sides', so it
// does not depend on the order of the arguments.
#pragma once

#include <functional>

#include <triad/ad/arithmetic.hpp>
#include <triad/ad/lift.hpp>
#include <triad/core/plain_math.hpp>

namespace triad {
namespace detail {

/// `b` where prefer_b(a, b), else `a`.
template <class Prefer, class A, class B>
TRIAD_INLINE auto choose(const Prefer& prefer_b, const A& a, const B& b) {
  using Value = ValueAmong<A, B>;
  note_singularity(Singularity::kink, a, b);
  auto y =
      evaluate([&](const auto& u, const auto& v) { return select(prefer_b(u, v), v, u); }, a, b);
  const Value u = value_of(a);
  const Value v = value_of(b);
  if constexpr (has_tangent<decltype(delta_of(y))>) {
    const auto of_a = tangent<Value>(delta_of(a));
    const auto of_b = tangent<Value>(delta_of(b));
    set_delta(y, select(u == v, 0.5 * (of_a + of_b), select(prefer_b(u, v), of_b, of_a)));
  }
  return y;
}

}  // namespace detail

template <class A, class B>
requires Operands<A, B> TRIAD_INLINE auto max(const A& a, const B& b) {
  return detail::choose(std::less{}, a, b);
}

template <class A, class B>
requires Operands<A, B> TRIAD_INLINE auto min(const A& a, const B& b) {
  return detail::choose(std::greater{}, a, b);
}

template <class X, class Low, class High>
requires Operands<X, Low, High>
auto clamp(const X& x, const Low& low, const High& high) {
  if constexpr (Operands<X, Low>) {
    return min(max(x, low), high);
  } else {
    return min(std::max<double>(x, low), high);
  }
}

// These three are more specialised than their namesakes in std, which would branch, and so win
// after `using std::max`.
template <class V, class D, class J>
TRIAD_INLINE auto max(const StochasticTriple<V, D, J>& a, const StochasticTriple<V, D, J>& b) {
  return detail::choose(std::less{}, a, b);
}

template <class V, class D, class J>
TRIAD_INLINE auto min(const StochasticTriple<V, D, J>& a, const StochasticTriple<V, D, J>& b) {
  return detail::choose(std::greater{}, a, b);
}

template <class V, class D, class J>
auto clamp(const StochasticTriple<V, D, J>& x, const StochasticTriple<V, D, J>& low,
           const StochasticTriple<V, D, J>& high) {
  return min(max(x, low), high);
}

template <class A, class B>
requires Operands<A, B>
auto fmax(const A& a, const B& b) {
  return detail::choose([](const auto& u, const auto& v) { return u < v || !(u <= u); }, a, b);
}

template <class A, class B>
requires Operands<A, B>
auto fmin(const A& a, const B& b) {
  return detail::choose([](const auto& u, const auto& v) { return v < u || !(u <= u); }, a, b);
}

template <class A, class B>
requires Operands<A, B>
auto fdim(const A& a, const B& b) { return max(a - b, 0.0); }

template <Symbolic X>
auto abs(const X& x) {
  detail::note_singularity(detail::Singularity::kink, x);
  return detail::lift([]<Lanes V>(const V& v) -> V { return abs(v); },
                      [](const auto& v, const auto& /*y*/) {
                        return select(v > 0.0, 1.0, select(v < 0.0, -1.0, 0.0));
                      },
                      x);
}

template <Symbolic X>
auto fabs(const X& x) {
  return abs(x);
}

}  // namespace triad
