// Intervals are mirrored so that b ≥ |a|. Each is then narrow, or holds 0, or lies in the tail.
#include <triad/distributions/normal_interval.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include <triad/distributions/normal_quantile.hpp>

namespace triad::detail {
namespace {

constexpr double peak_density = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
constexpr double root_half = std::numbers::sqrt2 / 2;

double density(double x) { return peak_density * std::exp(-x * x / 2); }
double above(double x) { return std::erfc(x * root_half) / 2; }

// log(φ(a) / φ(b)).
double fall(double a, double b) { return (b - a) * (b + a) / 2; }

// Integrals of 1, t and t² against φ(origin + t) / φ(origin).
struct Integrals {
  double origin;
  double mass;
  double first;
  double second;

  [[nodiscard]] double log_mass() const {
    return std::log(peak_density * mass) - origin * origin / 2;
  }
  [[nodiscard]] double mean() const { return origin + first / mass; }
  [[nodiscard]] double variance() const { return second / mass - (first / mass) * (first / mass); }
};

bool is_narrow(double a, double b) { return (b - a) * b <= 1; }

// The Taylor series of the density about the middle, term by term.
Integrals over_narrow(double a, double b) {
  const double half = (b - a) / 2;
  const double middle = a + half;
  double even = 1;
  double odd = -middle * half;
  std::array<double, 3> sums{};
  for (int k = 0; k < 40 && std::abs(even) + std::abs(odd) > 1e-17; k += 2) {
    const double weight = 1.0 / (k + 3);
    sums = {sums[0] + even / (k + 1), sums[1] + odd * weight, sums[2] + even * weight};
    even = (middle * odd + half * even) * (-half / (k + 2));
    odd = (middle * even + half * odd) * (-half * weight);
  }
  return {middle, 2 * half * sums[0], 2 * half * half * sums[1], 2 * half * half * half * sums[2]};
}

// Over [a, ∞), for a ≥ 0. The recurrence between the integrals cancels when run forwards from a
// large a; backwards it is Laplace's continued fraction.
Integrals beyond(double a) {
  if (a < 3) {
    const double mass = above(a) / density(a);
    const double first = 1 - a * mass;
    return {a, mass, first, mass - a * first};
  }
  double second_over_first = 0;
  for (int k = 8 + static_cast<int>(80 / a + 300 / (a * a)); k >= 2; --k)
    second_over_first = k / (a + second_over_first);
  const double first_over_mass = 1 / (a + second_over_first);
  const double mass = 1 / (a + first_over_mass);
  return {a, mass, mass * first_over_mass, mass * first_over_mass * second_over_first};
}

Integrals over_tail(double a, double b) {
  const Integrals whole = beyond(a);
  if (fall(a, b) > 50) return whole;
  const Integrals cut = beyond(b);
  const double weight = std::exp(-fall(a, b));
  const double width = b - a;
  return {a, whole.mass - weight * cut.mass, whole.first - weight * (cut.first + width * cut.mass),
          whole.second - weight * (cut.second + width * (2 * cut.first + width * cut.mass))};
}

Integrals over_centre(double a, double b) {
  const double at_a = std::exp(-a * a / 2);
  if (at_a == 0) return {0, 1 / peak_density, 0, 1 / peak_density};
  const double mass = (1 - above(-a) - above(b)) / peak_density;
  const double first = -at_a * std::expm1(-fall(a, b));
  return {0, mass, first, mass + a * at_a - (std::isinf(b) ? 0 : b * std::exp(-b * b / 2))};
}

Integrals integrate(double a, double b) {
  if (is_narrow(a, b)) return over_narrow(a, b);
  return a < 0 ? over_centre(a, b) : over_tail(a, b);
}

// Beyond this, tail probabilities come near to underflow.
constexpr double far_out = 30;

// Newton's method for the t at which the tail beyond a + t has the right share of that beyond a.
double far_quantile(double a, double b, double u, double complement) {
  const double mills_ratio = beyond(a).mass;
  const double cut = fall(a, b) > 100 ? 0 : std::exp(-fall(a, b)) * beyond(b).mass / mills_ratio;
  const double depth = -std::log(complement + u * cut);
  double t = 2 * depth / (a + std::hypot(a, std::sqrt(2 * std::abs(depth))));
  for (int steps = 0; steps < 3; ++steps) {
    const double ratio = beyond(a + t).mass;
    t += (depth - t * (a + t / 2) + std::log(ratio / mills_ratio)) * ratio;
  }
  return a + t;
}

// The complement, 1 - u, is passed because mirroring must not round away a small u.
double mirrored_quantile(double a, double b, double u, double complement) {
  if (a > far_out) return far_quantile(a, b, u, complement);
  if (b < 1) {
    // Probabilities counted from 0 keep the digits of a narrow interval around it.
    const double offset = (complement * std::erf(a * root_half) + u * std::erf(b * root_half)) / 2;
    return offset * normal_centre(0.25 - offset * offset);
  }
  const double outside_a = above(std::abs(a));
  const double above_b = above(b);
  const double upper = complement * (a < 0 ? 1 - outside_a : outside_a) + u * above_b;
  if (upper <= 0.5) return -normal_quantile(upper);
  return normal_quantile(complement * (a < 0 ? outside_a : 1 - outside_a) + u * (1 - above_b));
}

}  // namespace

double normal_interval_log_mass(double a, double b) noexcept {
  if (a == b) return -std::numeric_limits<double>::infinity();
  if (b < -a) return normal_interval_log_mass(-b, -a);
  if (is_narrow(a, b)) return over_narrow(a, b).log_mass();
  if (a < 0) return std::log1p(-above(-a) - above(b));
  return a < far_out ? std::log(above(a) - above(b)) : over_tail(a, b).log_mass();
}

double truncated_normal_quantile(double a, double b, double u) noexcept {
  return std::clamp(
      b < -a ? -mirrored_quantile(-b, -a, 1 - u, u) : mirrored_quantile(a, b, u, 1 - u), a, b);
}

double truncated_normal_mean(double a, double b) noexcept {
  return b < -a ? -integrate(-b, -a).mean() : integrate(a, b).mean();
}

double truncated_normal_variance(double a, double b) noexcept {
  return (b < -a ? integrate(-b, -a) : integrate(a, b)).variance();
}

}  // namespace triad::detail
