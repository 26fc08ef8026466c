// A standard normal truncated to [a, b], on any numbers. The bounds are finite.
#pragma once

#include <tuple>

#include <triad/distributions/normal.hpp>
#include <triad/distributions/normal_interval.hpp>

namespace triad::detail {

/// The density at z, given the log of the interval's mass.
template <Single S>
S truncated_density(const S& z, const S& log_mass) {
  return exp(StandardNormal::log_kernel(z) + StandardNormal::log_constant<S>() - log_mass);
}

// Multiprecision has digits and range to spare, and takes the plain formulas.

template <class T>
Precise<T> normal_interval_log_mass(const Precise<T>& a, const Precise<T>& b) {
  const auto cdf = StandardNormal::cdf<Precise<T>>;
  return log(a > 0 ? cdf(-a) - cdf(-b) : cdf(b) - cdf(a));
}

template <class T>
Precise<T> truncated_normal_mean(const Precise<T>& a, const Precise<T>& b) {
  const auto log_mass = normal_interval_log_mass(a, b);
  return truncated_density(a, log_mass) - truncated_density(b, log_mass);
}

template <class T>
Precise<T> truncated_normal_variance(const Precise<T>& a, const Precise<T>& b) {
  const auto log_mass = normal_interval_log_mass(a, b);
  return 1 + a * truncated_density(a, log_mass) - b * truncated_density(b, log_mass) -
         pow(truncated_normal_mean(a, b), 2);
}

/// y = f(a, b). Widening an end adds mass there, and each unit of mass at z adds pull(z, a, b, y).
template <class F, class Pull, Operand A, Operand B>
auto interval_rule(const F& f, const Pull& pull, const A& low, const B& high) {
  const auto slope_at = [&]<Single S>(const S& z, const S& a, const S& b, const S& y) {
    return truncated_density(z, normal_interval_log_mass(a, b)) * pull(z, a, b, y);
  };
  return apply_rule(
      f,
      std::tuple(
          [&]<Single S>(const S& a, const S& b, const S& y) { return -slope_at(a, a, b, y); },
          [&]<Single S>(const S& a, const S& b, const S& y) { return slope_at(b, a, b, y); }),
      low, high);
}

auto interval_log_mass(const auto& low, const auto& high) {
  return interval_rule(
      []<Single S>(const S& a, const S& b) { return normal_interval_log_mass(a, b); },
      [](const auto&... /*unused*/) { return 1.0; }, low, high);
}

auto interval_mean(const auto& low, const auto& high) {
  return interval_rule(
      []<Single S>(const S& a, const S& b) { return truncated_normal_mean(a, b); },
      []<Single S>(const S& z, const S& /*a*/, const S& /*b*/, const S& y) { return z - y; }, low,
      high);
}

auto interval_variance(const auto& low, const auto& high) {
  return interval_rule(
      []<Single S>(const S& a, const S& b) { return truncated_normal_variance(a, b); },
      []<Single S>(const S& z, const S& a, const S& b, const S& y) {
        return pow(z - truncated_normal_mean(a, b), 2) - y;
      },
      low, high);
}

auto interval_quantile(const auto& low, const auto& high, const auto& uniform) {
  const auto density_ratio = [](const auto& end, const auto& z) {
    return exp((z - end) * (z + end) / 2.0);
  };
  return apply_rule(in_doubles(&truncated_normal_quantile),
                    std::tuple([=](const auto& a, const auto& /*b*/, const auto& u,
                                   const auto& z) { return (1.0 - u) * density_ratio(a, z); },
                               [=](const auto& /*a*/, const auto& b, const auto& u, const auto& z) {
                                 return u * density_ratio(b, z);
                               },
                               []<Single S>(const S& a, const S& b, const S& /*u*/, const S& z) {
                                 return 1 / truncated_density(z, normal_interval_log_mass(a, b));
                               }),
                    low, high, uniform);
}

}  // namespace triad::detail
