// Quantiles and densities against Boost.Math in long double.
#include <cmath>
#include <vector>

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/geometric.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/poisson.hpp>

#include "checks.hpp"

namespace {

using triad::SamplePack;
using triad::detail::first_lane;

const std::vector<double> uniforms{1e-13, 1e-6, 0.0123,   0.21,     0.4999,
                                   0.63,  0.97, 1 - 1e-6, 1 - 1e-11};

template <class Distribution, class Reference>
void check_inversion(const Distribution& distribution, const Reference& reference,
                     double tolerance = 1e-12) {
  for (const double u : uniforms) {
    const triad::Outcome<double> x = distribution.invert(u);
    CAPTURE(u, x.value);
    CHECK((x.low <= u && u < x.high));
    check_close(x.high, static_cast<double>(cdf(reference, x.value)), tolerance);
    check_close(x.low, x.value == 0 ? 0 : static_cast<double>(cdf(reference, x.value - 1)),
                tolerance);
    CHECK(first_lane(distribution.invert(SamplePack(u)).value) == x.value);
    if (x.value < 1e4 && mean(reference) < 1e4) {
      check_close(distribution.log_density(x.value),
                  static_cast<double>(std::log(pdf(reference, x.value))), 1e-10);
    }
  }
}

}  // namespace

TEST_CASE("Poisson is drawn by inversion") {
  const double rate = GENERATE(1e-3, 0.7, 12.0, 255.9, 256.1, 1000.0, 3e4, 1e7);
  CAPTURE(rate);
  check_inversion(triad::Poisson(rate), boost::math::poisson_distribution<long double>(rate));
}

TEST_CASE("Binomial is drawn by inversion") {
  const auto [n, p] = GENERATE(table<double, double>({{1, 0.5},
                                                      {10, 0.3},
                                                      {10, 0.9},
                                                      {511, 0.5},
                                                      {513, 0.5},
                                                      {2000, 0.87},
                                                      {3e4, 0.01},
                                                      {1e7, 0.4}}));
  CAPTURE(n, p);
  check_inversion(triad::Binomial(n, p), boost::math::binomial_distribution<long double>(n, p));
}

TEST_CASE("Binomial with a huge n and a tiny p is Poisson, density included") {
  const auto [n, p] =
      GENERATE(table<double, double>({{16e6, 3.14e-10}, {0x1p52, 1e-15}, {0x1p52, 1e-12}}));
  CAPTURE(n, p);
  for (const double u : uniforms)
    CHECK(triad::Binomial(n, p).invert(u).value == triad::Poisson(n * p).invert(u).value);
  const double x = std::floor(n * p);
  check_close(triad::Binomial(n, p).log_density(x), triad::Poisson(n * p).log_density(x), 1e-9);
}

TEST_CASE("huge counts are normal") {
  const boost::math::normal_distribution<long double> normal;
  for (const double u : uniforms) {
    const auto z = static_cast<double>(quantile(normal, u));
    check_close((triad::Poisson(1e12).invert(u).value - 1e12) / 1e6, z, 1e-5);
    check_close((triad::Binomial(4e14, 0.5).invert(u).value - 2e14) / 1e7, z, 1e-5);
  }
  check_close(triad::Poisson(1e12).log_density(1e12),
              std::log(static_cast<double>(pdf(normal, 0)) / 1e6), 1e-9);
}

TEST_CASE("Geometric is drawn by inversion") {
  const double p = GENERATE(1e-3, 0.3, 0.95);
  check_inversion(triad::Geometric(p), boost::math::geometric_distribution<long double>(p));
}

TEST_CASE("the ends of the parameter ranges give sure outcomes") {
  for (const double u : {0x1p-53, 0.5, 1 - 0x1p-53}) {
    const auto outcome = [&](const auto& distribution) { return distribution.invert(u).value; };
    CHECK(std::vector{outcome(triad::Bernoulli(0)), outcome(triad::Bernoulli(1)),
                      outcome(triad::Binomial(7, 0)), outcome(triad::Binomial(7, 1)),
                      outcome(triad::Binomial(0, 0.5)), outcome(triad::Poisson(0)),
                      outcome(triad::Geometric(1)), outcome(triad::Categorical(0, 0, 3, 0))} ==
          std::vector<double>{0, 1, 0, 7, 0, 0, 0, 2});
    CHECK(std::abs(outcome(triad::Poisson(200)) - 200) < 150);
    CHECK(std::abs(outcome(triad::Poisson(300)) - 300) < 170);
    CHECK(outcome(triad::Geometric(1e-14)) < 0x1p52);
  }
}

TEST_CASE("Categorical takes weights in any form") {
  const std::vector weights{1, 0, 3};
  CHECK(triad::Categorical(weights).invert(0.24).value == 0);
  CHECK(triad::Categorical({1.0, 0.0, 3.0}).invert(0.25).value == 2);
  CHECK(triad::Categorical(1, 0.0, 3U).density(2) == 0.75);
  CHECK(triad::Categorical(std::vector(1000, 1.0)).invert(0.7775).value == 777);
  CHECK(triad::Categorical(weights).density(1) + triad::Categorical(weights).density(3) +
            triad::Categorical(weights).density(0.5) ==
        0);
}

TEST_CASE("the normal quantile is good to a few ulp") {
  const boost::math::normal_distribution<long double> normal;
  std::vector levels{0x1p-53, 1e-13, 1e-9, 0.001001, 0.001002, 0.8, 0.999, 1 - 0x1p-53};
  for (int i = 0; i < 1000; ++i) levels.push_back(0.5 * std::pow(0.99, i));
  for (const double u : levels) {
    check_close(triad::detail::normal_quantile(u), static_cast<double>(quantile(normal, u)), 1e-15);
    check_close(first_lane(triad::detail::normal_quantile(SamplePack(u))),
                static_cast<double>(quantile(normal, u)), 1e-15);
  }
}

TEST_CASE("densities inside, at the edge of, and outside the support") {
  CHECK(triad::Binomial(1, 1).log_density(1) == 0);
  CHECK(triad::Poisson(0).density(0) == 1);
  CHECK(triad::Geometric(1).density(0) == 1);
  check_close(triad::Bernoulli(0.3).density(0), 0.7);
  check_close(triad::Normal(1, 2).density(3),
              static_cast<double>(pdf(boost::math::normal_distribution<long double>(1, 2), 3)));
  check_close(triad::Exponential(2).density(1.5), 2 * std::exp(-3));
  check_close(triad::Uniform(1, 5).density(2), 0.25);
  CHECK(std::vector{triad::Bernoulli(0.3).density(2), triad::Binomial(3, 0.3).density(4),
                    triad::Poisson(2).density(1.5), triad::Geometric(0.3).density(-1),
                    triad::Exponential(2).density(-1),
                    triad::Uniform(1, 5).density(6)} == std::vector(6, 0.0));
}
