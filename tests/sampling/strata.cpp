// Stratified samples lower the variance, and keep the mean and an honest standard error.
#include <cmath>
#include <cstdint>
#include <numbers>
#include <stdexcept>

#include "checks.hpp"

using triad::Bernoulli;
using triad::Method;
using triad::Real;
using triad::Rng;
using triad::Sampling;

namespace {

// Its mean is 10 p (1 - p) + 100 p² + p² + 1.
Real count_and_noise(Real p, Rng& rng) {
  return pow(rng.sample(triad::Binomial(10, p)), 2) + pow(rng.sample(triad::Normal(p, 1)), 2);
}
constexpr double slope_at_three_tenths = 10 + 182 * 0.3;

/// The share of 95 % intervals that hold `exact`, over 400 seeds. Its standard error is 0.011.
double coverage(RealProgram program, double p, double exact, triad::Options options) {
  int covered = 0;
  for (options.seed = 0; options.seed < 400; ++options.seed) {
    const auto estimate = triad::derivative_estimate(program, p, options);
    covered += std::abs(estimate.derivative - exact) <= 1.96 * estimate.standard_error ? 1 : 0;
  }
  return covered / 400.0;
}

}  // namespace

TEST_CASE("triples are stratified from 2,048 samples, and other methods when asked") {
  const auto run = [](const triad::Options& options) {
    const auto estimate = triad::derivative_estimate(count_and_noise, 0.3, options);
    check_unbiased(estimate, slope_at_three_tenths, 5);
    CHECK(estimate.samples == options.samples);
    check_close(estimate.standard_error,
                std::sqrt(estimate.variance / static_cast<double>(options.samples)));
    return estimate.variance;
  };
  const double independent = run({.sampling = Sampling::independent});
  CHECK(run({}) < independent / 5);
  CHECK(run({.samples = 2051}) < independent / 5);
  CHECK(run({.samples = 2047}) > independent / 1.2);
  check_close(run({.keep_samples = true}), independent);
  CHECK(run({.method = Method::reinforce, .sampling = Sampling::stratified}) <
        run({.method = Method::reinforce}));
  check_estimate_throws<triad::ArgumentError>(
      count_and_noise, 0.3, "keep_samples",
      {.keep_samples = true, .sampling = Sampling::stratified});
}

TEST_CASE("a covariance is that of single results, however they were sampled") {
  const auto estimate =
      triad::jacobian_estimate(OF_SEVERAL(rng.sample(triad::Normal(p[0], 3))), {1});
  CHECK(std::abs(estimate.covariance(0, 0) - 9) < allowed_errors * 9 * std::sqrt(2 / 1e4));
  CHECK(estimate.value_standard_error[0] < 0.03 / 2);
}

TEST_CASE("stratified intervals cover") {
  // With fewer samples, the allowance for odd ones makes these intervals a little wide.
  const auto options = GENERATE(triad::Options{.samples = 8199},
                                triad::Options{.samples = 2055, .method = Method::hybrid},
                                triad::Options{.samples = 2048, .until = {.absolute_error = 0.04}});
  CHECK(std::abs(coverage(count_and_noise, 0.3, slope_at_three_tenths, options) - 0.95) < 0.04);
}

TEST_CASE("an interval covers though all blocks agree") {
  const double chance = GENERATE(0.5002, 0.501, 0.0635, 0.064);
  static double of_heads = 0;
  of_heads = chance;
  CHECK(coverage(PROGRAM(p * rng.sample(Bernoulli(of_heads))), 1, chance, {.samples = 2048}) >
        0.92);
}

TEST_CASE("a baseline from the other blocks leaves no bias, with a short block too") {
  // One that held the sample's own block would take about 0.045 from this slope.
  const RealProgram rare = PROGRAM(10 + 30 * rng.sample(Bernoulli(p / 30)));
  triad::Options options{
      .samples = 271, .method = Method::reinforce, .sampling = Sampling::stratified};
  constexpr int calls = 8000;
  double sum = 0;
  double squares = 0;
  for (options.seed = 0; options.seed < calls; ++options.seed) {
    const double miss = triad::derivative_estimate(rare, 0.5, options).derivative - 1;
    sum += miss;
    squares += miss * miss;
  }
  check_unbiased({.derivative = 1 + sum / calls, .standard_error = std::sqrt(squares) / calls}, 1,
                 0.0095);
}

TEST_CASE("a stratified estimate is the mean of its samples, rerun one by one") {
  const triad::Options options{.samples = 2053, .seed = 4};
  const RealProgram indexed =
      PROGRAM(count_and_noise(p, rng) + p * static_cast<double>(rng.sample_index()));
  double sum = 0;
  for (std::int64_t i = 0; i < options.samples; ++i)
    sum += triad::rerun_sample(indexed, 0.3, {.index = i}, options).derivative;
  check_close(triad::derivative_estimate(indexed, 0.3, options).derivative, sum / 2053);
}

TEST_CASE("a block's samples get raw bits of their own") {
  const RealProgram program = PROGRAM(p * static_cast<double>(rng() % 2));
  check_unbiased(triad::derivative_estimate(program, 1), 0.5, 0.0055);
}

TEST_CASE("a hidden step on a rare branch is found as on independent samples") {
  const RealProgram sign = [](Real p, Rng& rng) -> Real {
    if (rng.sample(Bernoulli(0.2)) == 0) return 0;
    const Real x = rng.sample(triad::Normal(0, 1)) - p;
    return x / abs(x);
  };
  for (int seed = 0; seed < 12; ++seed) {
    check_unbiased(triad::derivative_estimate(sign, 0, {.samples = 16'384, .seed = seed}),
                   -0.4 / std::sqrt(2 * std::numbers::pi), 0.01);
  }
}

TEST_CASE("a failed sample fails again, whether pilot or stratified") {
  static double highest = 0;
  highest = GENERATE(0.9, 0.99, 0.999);
  const RealProgram fails = [](Real p, Rng& rng) -> Real {
    if (rng.uniform() > highest) throw std::runtime_error("too high");
    return p;
  };
  int failures = 0;
  for (int seed = 0; seed < 10; ++seed) {
    try {
      triad::derivative_estimate(fails, 1, {.seed = seed});
    } catch (const std::runtime_error&) {
      const triad::SampleId id = triad::failed_sample().value_or(triad::SampleId());
      check_throws<std::runtime_error>([&] { triad::rerun_sample(fails, 1, id); }, "too high");
      ++failures;
    }
  }
  CHECK(failures == 10);
}
