// Numerical kernels against Boost.Math in long double and in 75 digits.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/multiprecision/cpp_bin_float.hpp>

#include <triad/core/incomplete_functions.hpp>
#include <triad/distributions/count_mass.hpp>
#include <triad/distributions/count_search.hpp>
#include <triad/distributions/gamma_quantile.hpp>
#include <triad/distributions/normal_interval.hpp>

#include "catch.hpp"

namespace {

namespace math = boost::math;
namespace kernels = triad::detail;
using kernels::infinity;
using triad::SamplePack;
using Long = long double;
// The normal density at 1e6 needs the long exponent, and the variance there the digits.
using Wide =
    boost::multiprecision::number<boost::multiprecision::cpp_bin_float<
                                      75, boost::multiprecision::digit_base_10, void, std::int64_t>,
                                  boost::multiprecision::et_off>;

const std::vector<double> uniforms{0x1p-53, 1e-9, 1e-4,   0.0123,   0.21,     0.4999,     0.63,
                                   0.9,     0.99, 0.9989, 1 - 9e-4, 1 - 1e-6, 1 - 0x1p-53};

/// The error is relative to `floor` plus the size of the expected value.
template <class T>
void check_near(double actual, const T& reference, double tolerance, double floor = 1e-300) {
  const auto expected = static_cast<double>(reference);
  const double error_in_tolerances = (actual - expected) / (floor + std::abs(expected)) / tolerance;
  CAPTURE(actual, expected);
  CHECK(std::abs(error_in_tolerances) <= 1);
}

/// The derivative of a tail in a shape, by a difference of the fourth order. The step follows the
/// scale on which the tail changes: a shorter one would magnify Boost's own error.
template <class F>
Long by_shape(const F& tail, Long shape, Long other_shape = HUGE_VALL) {
  const Long scale = std::min(shape, std::sqrt(shape * (1 + shape / other_shape)));
  const Long depth = std::clamp(-std::log(std::abs(tail(shape))), 1.0L, 1000.0L);
  const Long h = std::exp2(std::floor(std::log2(scale / depth)) - 9);
  return (8 * (tail(shape + h) - tail(shape - h)) - (tail(shape + 2 * h) - tail(shape - 2 * h))) /
         (12 * h);
}

// Differences are taken of the smaller tail, which keeps its digits.
Long gamma_p_by_shape(Long a, Long x) {
  const bool lower = math::gamma_p(a, x) < 0.5;
  return by_shape([&](Long s) { return lower ? math::gamma_p(s, x) : -math::gamma_q(s, x); }, a);
}

Long beta_inc_by(bool first, Long a, Long b, Long x) {
  const bool lower = math::ibeta(a, b, x) < 0.5;
  const auto tail = [&](Long s, Long t) {
    return lower ? math::ibeta(s, t, x) : -math::ibetac(s, t, x);
  };
  return first ? by_shape([&](Long s) { return tail(s, b); }, a, b)
               : by_shape([&](Long s) { return tail(a, s); }, b, a);
}

/// Stirling's series after a shift. Boost's own takes long to compile for this type.
Wide log_gamma(Wide x) {
  Wide product = 1;
  for (; x < 100; x += 1) product *= x;
  const Wide s = 1 / (x * x);
  const Wide series = (1 - s * (1 - s * (2 - s * 3 / 2) / 7) / 30) / (12 * x);
  return (x - 0.5) * log(x) - x + log(math::constants::root_two_pi<Wide>() / product) + series;
}

Wide log_choose(const Wide& n, const Wide& k) {
  return log_gamma(n + 1) - log_gamma(k + 1) - log_gamma(n - k + 1);
}

Wide normal_density(const Wide& x) {
  return abs(x) > 1e7 ? Wide(0) : exp(-x * x / 2) / math::constants::root_two_pi<Wide>();
}

/// The Taylor series near 0, and Laplace's continued fraction beyond (DLMF 7.6.2 and 7.9.1).
Wide normal_above(const Wide& x) {
  if (x < 0) return 1 - normal_above(-x);
  if (x > 1e7) return 0;
  Wide sum = 0;
  if (x < 5) {
    for (int k = 301; k >= 1; k -= 2) sum = (1 + sum * x * x) / k;
    return 0.5 - normal_density(x) * x * sum;
  }
  for (int k = 200; k >= 1; --k) sum = k / (x + sum);
  return normal_density(x) / (x + sum);
}

Wide normal_mass(const Wide& a, const Wide& b) {
  return b < 0 ? normal_above(-b) - normal_above(-a) : normal_above(a) - normal_above(b);
}

}  // namespace

TEST_CASE("the Gamma quantile and its slope, in both tails") {
  const double a = GENERATE(1e-9, 1e-6, 1e-3, 0.02, 0.3, 1.0, 1.49, 1.51, 2.5, 6.99, 7.0, 12.0,
                            30.0, 47.0, 60.0, 1e3, 1e6);
  for (const double u : uniforms) {
    CAPTURE(a, u);
    const double log_x = kernels::log_gamma_quantile(a, u);
    const double slope = kernels::log_gamma_quantile_slope(a, log_x);
    const Long shape = a;
    const Long x = std::exp(Long{log_x});
    if (log_x < -100) {
      check_near(log_x, (std::log(Long{u}) + std::log1p(math::tgamma1pm1(shape))) / a, 1e-12);
      check_near(slope, (math::digamma(shape + 1) - log_x) / a, 1e-12);
    } else {
      const Long kernel = x * math::gamma_p_derivative(shape, x);
      const Long miss = u < 0.5 ? math::gamma_p(shape, x) - u : (1 - u) - math::gamma_q(shape, x);
      check_near(log_x, log_x - miss / kernel, 1e-12, 1);
      check_near(slope, -gamma_p_by_shape(a, x) / kernel, 1e-9);
    }
  }
}

TEST_CASE("the Gamma quantile of a huge shape is the normal one, with its skew") {
  const double a = GENERATE(1e11, 1e15);
  for (const double u : uniforms) {
    const Long z = kernels::normal_quantile(u);
    const Long x = a + std::sqrt(Long{a}) * z + (z * z - 1) / 3;
    const double log_x = kernels::log_gamma_quantile(a, u);
    check_near(log_x, std::log(x), 1e-15);
    check_near(kernels::log_gamma_quantile_slope(a, log_x), (1 + z / std::sqrt(4 * a)) / x, 1e-12);
  }
}

TEST_CASE("a lane's Gamma quantile is that of a double, whatever the other lanes hold") {
  const std::vector<double> shapes{1e-9, 0.4, 1, 3, 8, 40, 1e15};
  for (std::size_t start = 0; start < shapes.size() * uniforms.size(); ++start) {
    kernels::LaneArray<SamplePack> a;
    kernels::LaneArray<SamplePack> u;
    for (std::size_t i = 0; i < a.size(); ++i) {
      a[i] = shapes[(start + i) % shapes.size()];
      u[i] = uniforms[(start + i) % uniforms.size()];
    }
    const auto shape = SamplePack::load(a.data());
    const SamplePack log_xs = kernels::log_gamma_quantile(shape, SamplePack::load(u.data()));
    const double log_x = kernels::to_array(log_xs)[1];
    const double slope = kernels::to_array(kernels::log_gamma_quantile_slope(shape, log_xs))[1];
    CAPTURE(a[1], u[1]);
    check_near(log_x, kernels::log_gamma_quantile(a[1], u[1]), 1e-12, 1);
    check_near(slope, kernels::log_gamma_quantile_slope(a[1], log_x), 1e-10);
    const SamplePack same(a[1]);
    CHECK(all(kernels::log_gamma_quantile(same, SamplePack(u[1])) == log_x));
    CHECK(all(kernels::log_gamma_quantile_slope(same, SamplePack(log_x)) == slope));
  }
}

TEST_CASE("the incomplete gamma function and its derivatives") {
  const double a = GENERATE(1e-9, 1e-3, 0.5, 1.0, 2.0, 9.5, 199.0, 200.0, 3e3, 1e6);
  std::vector<double> xs{1e-20, 0.01, 1, 2.49, 2.51, 40};
  for (const double z : {-12.0, -3.1, -2.9, -0.5, 0.0, 0.2, 2.9, 3.1, 12.0})
    xs.push_back(a + z * std::sqrt(a));
  for (const Long x : xs) {
    if (x <= 0 || (a > 1e3 && x < 50)) continue;
    CAPTURE(a, x);
    const auto at = static_cast<double>(x);
    check_near(kernels::gamma_p(a, at), math::gamma_p(Long{a}, x), 1e-12);
    check_near(kernels::gamma_q(a, at), math::gamma_q(Long{a}, x), 1e-12);
    check_near(kernels::gamma_p_by_x(a, at), math::gamma_p_derivative(Long{a}, x), 1e-12);
    check_near(kernels::gamma_p_by_shape(a, at), gamma_p_by_shape(a, x), 1e-9);
  }
}

TEST_CASE("the incomplete beta function and its derivatives") {
  const double a = GENERATE(1e-9, 0.01, 0.7, 1.0, 3.0, 45.5, 450.5, 2e4);
  const double b = GENERATE(1e-9, 0.3, 1.0, 2.0, 17.5, 400.5, 3e4);
  const double mean = a / (a + b);
  std::vector<double> xs{(a + 1) / (a + b + 2)};
  if (a + b < 100) xs.insert(xs.end(), {1e-6, 0.3, 0.9, 1 - 1e-6});
  for (const double z : {-9.0, -3.1, -2.9, 0.0, 0.4, 2.9, 3.1, 9.0})
    xs.push_back(mean + z * std::sqrt(mean * (1 - mean) / (a + b + 1)));
  for (const double x : xs) {
    if (x <= 0 || x >= 1) continue;
    CAPTURE(a, b, x);
    check_near(kernels::beta_inc(a, b, x), math::ibeta(Long{a}, Long{b}, Long{x}), 1e-12);
    check_near(kernels::beta_inc_by_x(a, b, x), math::ibeta_derivative(Long{a}, Long{b}, Long{x}),
               1e-12);
    check_near(kernels::beta_inc_by_a(a, b, x), beta_inc_by(true, a, b, x), 1e-8);
    check_near(kernels::beta_inc_by_b(a, b, x), beta_inc_by(false, a, b, x), 1e-8);
  }
}

TEST_CASE("Beta with one huge shape is Gamma") {
  const double a = GENERATE(1e-9, 0.5, 3.0, 300.0);
  const double b = 0x1p52;
  for (const double x : {a / 2, a, a + 2, 2 * a + 5}) {
    CAPTURE(a, x);
    check_near(kernels::beta_inc(a, b, x / b), math::gamma_p(Long{a}, Long{x}), 2e-11);
    check_near(kernels::beta_inc_by_a(a, b, x / b), gamma_p_by_shape(a, x), 1e-9);
    check_near(kernels::beta_inc_by_b(a, b, x / b),
               math::gamma_p_derivative(Long{a}, Long{x}) * x / b, 1e-9);
  }
}

TEST_CASE("incomplete functions at the ends of their domains, and beyond") {
  CHECK(std::vector{kernels::gamma_p(2, 0), kernels::gamma_q(2, infinity),
                    kernels::gamma_p_by_shape(2, 0), kernels::gamma_p_by_shape(2, infinity),
                    kernels::gamma_p_by_x(2, 0), kernels::gamma_p_by_x(2, infinity),
                    kernels::gamma_q(1e-9, 1e308), kernels::gamma_p_by_shape(3, 1e308),
                    kernels::beta_inc(2, 3, 0), kernels::beta_inc_by_a(2, 3, 1),
                    kernels::beta_inc_by_b(2, 3, 0),
                    kernels::beta_inc_by_x(2, 3, 1)} == std::vector(12, 0.0));
  CHECK(kernels::gamma_p_by_x(1, 0) == 1);
  CHECK(kernels::beta_inc_by_x(1, 3, 0) == 3);
  CHECK(kernels::beta_inc_by_x(2, 0.5, 1) == infinity);
  check_near(kernels::beta_inc(0x1p52, 0x1p52, 0.5), 0.5, 1e-15);
  check_near(kernels::trigamma(1), math::constants::pi_sqr_div_six<double>(), 1e-15);
  const double nan = std::numeric_limits<double>::quiet_NaN();
  for (const double y : {kernels::gamma_p(0, 1), kernels::gamma_q(1, -1), kernels::gamma_p(nan, 1),
                         kernels::gamma_p_by_shape(1, nan), kernels::gamma_p_by_x(infinity, 1),
                         kernels::beta_inc(1, -1, 0.5), kernels::beta_inc_by_a(1, 1, 2),
                         kernels::beta_inc_by_x(1, 1, nan), kernels::trigamma(nan)})
    CHECK(std::isnan(y));
}

TEST_CASE("the truncated normal, however narrow or far out") {
  const double a = GENERATE(-infinity, -40.0, -2.0, -0.6, -4e-10, 0.0, 0.5, 2.99, 3.01, 5.42, 29.9,
                            30.1, 1e3, 1e6);
  const double width = GENERATE(1e-9, 1e-5, 0.04, 0.4, 1.2, 5.0, infinity);
  const double b = (std::isinf(a) ? -2 : a) + width;
  CAPTURE(a, b);
  const Wide mass = normal_mass(a, b);
  const auto edge = [](double x) { return std::isinf(x) ? Wide(0) : x * normal_density(x); };
  const Wide mean = (normal_density(a) - normal_density(b)) / mass;
  const Wide variance = 1 + (edge(a) - edge(b)) / mass - mean * mean;
  check_near(kernels::normal_interval_log_mass(a, b), log(mass), 1e-14, 1);
  check_near(kernels::truncated_normal_mean(a, b), mean, 1e-13, 1e-20);
  check_near(kernels::truncated_normal_variance(a, b), variance, 2e-12);
  CHECK(kernels::truncated_normal_mean(-b, -a) == -kernels::truncated_normal_mean(a, b));
  for (const double u : {0x1p-53, 0.3, 1 - 0x1p-53}) {
    const double x = kernels::truncated_normal_quantile(a, b, u);
    CAPTURE(u);
    CHECK((a <= x && x <= b));
    check_near(x, x - (normal_mass(a, x) - u * mass) / normal_density(x), 4e-15,
               std::min(1.0, b - a));
  }
  CHECK(kernels::normal_interval_log_mass(a, a) == -infinity);
}

TEST_CASE("the negative binomial") {
  const double r = GENERATE(1e-9, 0.05, 1.0, 7.5, 2e3, 1e12);
  const double p = GENERATE(1e-12, 1e-4, 0.2, 0.9, 1 - 1e-10);
  if (r * (1 - p) / p > 1e13) return;
  for (const double u : uniforms) {
    const auto [x, low, high] = kernels::invert_large_negative_binomial(u, r, p);
    CAPTURE(r, p, u, x);
    CHECK((low <= u && u < high));
    CHECK(low == (x == 0 ? 0 : kernels::beta_inc(r, x, p)));
    const Wide log_mass = log_choose(Wide(x) + r - 1, x) + r * log(Wide(p)) + x * log(1 - Wide(p));
    check_near(kernels::negative_binomial_log_mass(x, r, p), log_mass, 1e-13, 1);
    const auto mass = static_cast<Long>(exp(log_mass));
    check_near(high - low, mass, 1e-12, high);
    // Beyond these, Boost is slow or loses digits.
    if (r > 1e4 || x > 1e6) continue;
    check_near(high, math::ibeta(Long{r}, Long{x + 1}, Long{p}), 1e-12);
    check_near(kernels::negative_binomial_flux(x, r, p), -beta_inc_by(true, r, x + 1, p) / mass,
               1e-8);
  }
  CHECK(kernels::invert_large_negative_binomial(0.5, r, 1).value == 0);
  CHECK(kernels::negative_binomial_log_mass(0, r, 1) == 0);
  CHECK(kernels::negative_binomial_log_mass(1, r, 1) == -infinity);
}

TEST_CASE("the hypergeometric") {
  const auto [successes, failures, draws] =
      GENERATE(table<double, double, double>({{0, 0, 0},
                                              {5, 0, 3},
                                              {0, 5, 3},
                                              {4, 6, 10},
                                              {1, 1, 1},
                                              {7, 13, 5},
                                              {30, 4, 20},
                                              {85, 85, 85},
                                              {86, 85, 85},
                                              {200, 200, 200},
                                              {500, 700, 900},
                                              {20, 1e10, 5e9},
                                              {1e10, 3, 9e9},
                                              {1e5, 1e10, 1e6},
                                              {4e9, 6e9, 3e3},
                                              {3e4, 5e4, 2e4},
                                              {4e9, 6e9, 3e9}}));
  CAPTURE(successes, failures, draws);
  const auto log_mass = [s = successes, f = failures, n = draws](double x) -> Wide {
    return log_choose(s, x) + log_choose(f, n - x) - log_choose(s + f, n);
  };
  const double lowest = std::max(0.0, draws - failures);
  for (const double u : uniforms) {
    const auto [x, low, high] = kernels::invert_hypergeometric(u, successes, failures, draws);
    CAPTURE(u, x);
    CHECK((low <= u && u < high));
    const Wide exact = log_mass(x);
    check_near(kernels::hypergeometric_log_mass(x, successes, failures, draws), exact, 1e-13, 1);
    const auto mass = static_cast<Long>(exp(exact));
    Long below = 0;
    Long term = mass;
    for (Long k = x; k > lowest && term > 1e-25 * below; k -= 1) {
      term *= k * (failures - draws + k) / ((successes - k + 1) * (draws - k + 1));
      below += term;
    }
    check_near(low, below, 1e-12);
    check_near(high, below + mass, 1e-12);
    check_near(kernels::hypergeometric_cdf(x, successes, failures, draws), below + mass, 1e-12);
  }
  CHECK(kernels::hypergeometric_log_mass(lowest - 1, successes, failures, draws) == -infinity);
  CHECK(kernels::hypergeometric_log_mass(draws + 1, successes, failures, draws) == -infinity);
}
