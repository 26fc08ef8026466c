// The gamma distribution of scale 1, on any numbers. Gamma, Beta, Dirichlet and StudentT rest on
// it.
#pragma once

#include <tuple>

#include <triad/core/incomplete_functions.hpp>
#include <triad/distributions/count_mass.hpp>
#include <triad/distributions/distribution.hpp>
#include <triad/distributions/gamma_quantile.hpp>

namespace triad::detail {

#define TRIAD_PRECISE_INCOMPLETE(name)                                \
  template <class T, std::same_as<Precise<T>>... Rest>                \
  Precise<T> name(const Precise<T>& first, const Rest&... rest) {     \
    return IncludeTriadMultiprecisionHeader<T>::name(first, rest...); \
  }

// clang-format off
TRIAD_PRECISE_INCOMPLETE(gamma_p)
TRIAD_PRECISE_INCOMPLETE(gamma_p_by_shape)
TRIAD_PRECISE_INCOMPLETE(beta_inc)
TRIAD_PRECISE_INCOMPLETE(beta_inc_by_a)
TRIAD_PRECISE_INCOMPLETE(beta_inc_by_b)
// clang-format on

#undef TRIAD_PRECISE_INCOMPLETE

/// log(base^exponent), which is 0 for 0^0.
template <Operand Base, Operand Exponent>
auto log_of_power(const Base& base, const Exponent& exponent) {
  return apply_rule(
      []<Single S>(const S& x, const S& n) { return times_log(n, log(x)); },
      std::tuple([]<SingleOrDual S>(const S& x, const S& n,
                                    const S& /*y*/) { return product_from_zero<S>(n, 1 / x); },
                 []<SingleOrDual S>(const S& x, const S& /*n*/, const S& /*y*/) { return log(x); }),
      base, exponent);
}

template <Operand Shape, Operand X>
auto log_gamma_density(const Shape& shape, const X& point) {
  const auto value = []<Single S>(const S& a, const S& x) -> S {
    if constexpr (!is_precise<S>) {
      if (a > 30) return poisson_log_mass(a - 1, x);
    }
    return times_log(a - 1, log(x)) - x - log_gamma(a);
  };
  return apply_rule(value,
                    std::tuple([]<SingleOrDual S>(const S& a, const S& x,
                                                  const S& /*y*/) { return log(x) - digamma(a); },
                               []<SingleOrDual S>(const S& a, const S& x, const S& /*y*/) {
                                 return product_from_zero<S>(a - 1, 1 / x) - 1;
                               }),
                    shape, point);
}

/// The log of the quantile at u. Its slope in the shape is the implicit reparametrization gradient,
/// -∂F / density (Figurnov, Mohamed and Mnih, NeurIPS 2018).
template <Operand Shape, Operand U>
auto log_gamma_draw(const Shape& shape, const U& uniform) {
  using V = ValueAmong<Shape, U>;
  const auto by_u = []<Single S>(const S& a, const S& /*u*/, const S& y) {
    return exp(log_gamma(a) + exp(y) - a * y);
  };
  if constexpr (is_pack<V>) {
    return apply_rule([](const V& a, const V& u) { return log_gamma_quantile(a, u); },
                      std::tuple([](const V& a, const V& /*u*/,
                                    const V& y) { return log_gamma_quantile_slope(a, y); },
                                 by_u),
                      shape, uniform);
  } else {
    return apply_rule(in_doubles([](double a, double u) { return log_gamma_quantile(a, u); }),
                      std::tuple(in_doubles([](double a, double /*u*/, double y) {
                                   return log_gamma_quantile_slope(a, y);
                                 }),
                                 in_doubles(by_u)),
                      shape, uniform);
  }
}

}  // namespace triad::detail
