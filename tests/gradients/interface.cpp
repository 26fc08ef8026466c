#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <random>
#include <span>
#include <vector>

#include "checks.hpp"

using triad::gradient_estimate;
using triad::jacobian_estimate;
using triad::Method;
using triad::Mode;
using triad::Real;
using triad::Rng;

namespace {

// Immigration at the rate p[0] and survival with probability p[1]: the mean after t steps is p[0] ·
// (1 + p[1] + ... + p[1]^(t - 1)).
const auto population = [](auto p, auto& rng) {
  std::array<triad::number_t<decltype(rng)>, 3> sizes;
  for (std::size_t t = 0; t < sizes.size(); ++t) {
    sizes[t] = rng.sample(triad::Poisson(p[0]));
    if (t > 0) sizes[t] += rng.sample(triad::Binomial(sizes[t - 1], p[1]));
  }
  return sizes;
};

Real branching(Reals p, Rng& rng) {
  if (rng.sample(triad::Bernoulli(p[0]))) rng.accumulate(rng.sample(triad::Normal(p[1], 1)));
  return p[0] * p[2];
}

}  // namespace

TEST_CASE("the Jacobian of a time series, under each method that applies") {
  const std::array<std::array<double, 2>, 3> exact{{{1, 0}, {1.5, 2}, {1.75, 4}}};
  for (const Method method : {Method::triples, Method::reinforce}) {
    for (const Mode mode : {Mode::one_by_one, Mode::forward, Mode::reverse}) {
      CAPTURE(mode);
      const auto estimate = jacobian_estimate(
          population, {2, 0.5}, {.samples = 100'000, .seed = 1, .method = method, .mode = mode});
      REQUIRE(estimate.jacobian.size() == 3);
      CHECK(estimate.mode == mode);
      CHECK(estimate.used_lanes);
      for (std::size_t i = 0; i < 6; ++i)
        check_unbiased(estimate.row(i / 2), i % 2, exact[i / 2][i % 2], 0.04);
      check_close(estimate.value[2], 3.5, 0.01);
    }
  }
}

// Each size is Poisson, and half of it survives a step. The standard errors are at most 0.017.
TEST_CASE("the covariances of a time series") {
  const auto estimate =
      jacobian_estimate(population, {2, 0.5},
                        {.samples = 100'000, .seed = 1, .sampling = triad::Sampling::independent});
  const std::array<std::array<double, 3>, 3> exact{{{2, 1, 0.5}, {1, 3, 1.5}, {0.5, 1.5, 3.5}}};
  for (std::size_t i = 0; i < 9; ++i)
    CHECK(std::abs(estimate.covariance(i / 3, i % 3) - exact[i / 3][i % 3]) <
          allowed_errors * 0.017);
  check_close(estimate.covariance(2, 2) / 100'000, std::pow(estimate.value_standard_error[2], 2));

  const auto without = jacobian_estimate(population, {2, 0.5}, {.covariance_limit = 2});
  check_throws<triad::ArgumentError>([&] { return without.covariance(0, 1); }, "covariance_limit");
  check_throws<triad::ArgumentError>([&] { return estimate.covariance(0, 3); }, "k is 3");
}

TEST_CASE("a derivative along a direction") {
  const auto series = triad::directional_derivative_estimate(population, {2, 0.5}, {1, -2},
                                                             {.samples = 50'000, .seed = 1});
  check_unbiased(series[2], 1.75 - 8, 0.04);
  check_unbiased(
      triad::directional_derivative_estimate(branching, {0.25, 3, 2}, {1, 4, 0}, {.seed = 1}), 6,
      0.03);
  check_throws<triad::ArgumentError>(
      [] { triad::directional_derivative_estimate(branching, {0.25, 3, 2}, {1, 0}); },
      "the size of the direction is 2");
}

TEST_CASE("the mode follows the numbers of parameters and results") {
  const auto copies = [](std::size_t count) {
    return [=](Reals p, Rng& /*rng*/) { return std::vector(count, sum(p)); };
  };
  const auto mode = [&](std::size_t parameters, std::size_t results,
                        Method method = Method::triples) {
    return jacobian_estimate(copies(results), std::vector(parameters, 1.0),
                             {.samples = 2, .method = method})
        .mode;
  };
  CHECK(mode(2, 1) == Mode::one_by_one);
  CHECK(mode(20, 3) == Mode::reverse);
  CHECK(mode(20, 30) == Mode::forward);
  CHECK(mode(20, 3, Method::finite_difference) == Mode::one_by_one);
}

TEST_CASE("the gradient of an ordinary function with native control flow") {
  const auto estimate = gradient_estimate(branching, {0.25, 3, 2}, {.seed = 1});
  check_unbiased(estimate, 0, 5, 0.02);
  check_unbiased(estimate, 1, 0.25, 0.005);
  check_unbiased(estimate, 2, 0.25, 0);
  CHECK(gradient_estimate(branching, {0.25, 3, 2}, {.seed = 1, .threads = 2}).gradient ==
        estimate.gradient);
  CHECK(gradient_estimate(branching, {0.25, 3, 2}, {.method = Method::finite_difference}).biased);
}

TEST_CASE("a gradient takes one seed from a generator, and a result may be the parameters") {
  int seeds = 0;
  const auto same = [](Reals p, Rng& /*rng*/) { return p; };
  const auto estimate = jacobian_estimate(same, std::vector(20, 1.0),
                                          {.samples = 2, .generator = [&] { return ++seeds; }});
  CHECK(seeds == 2);
  CHECK(estimate.jacobian[19][19] == 1);
  CHECK(estimate.jacobian[19][0] == 0);
}

TEST_CASE("a gradient names the parameter at fault") {
  check_throws<triad::ArgumentError>([] { gradient_estimate(branching, {}); },
                                     "gradient_estimate: the number of parameters is 0");
  check_throws<triad::ArgumentError>([] { gradient_estimate(branching, {0.5, NAN, 1}); },
                                     "parameter 1 is nan");
  check_throws<triad::ProgramError>([] { gradient_estimate(branching, {0.5, 1}); },
                                    "past the 2 parameters");
  const auto step = [](Reals p, Rng& rng) { return p[0] * rng.uniform() * (p[1] > 0.5); };
  check_throws<triad::Refusal>([&] { gradient_estimate(step, {1, 0.5}); }, "in parameter 1");
  const RealsProgram late_step = OF_SEVERAL(sum(p) * (p[777] > 0.5));
  check_throws<triad::Refusal>([&] { gradient_estimate(late_step, std::vector(1000, 0.5)); },
                               "in parameter 777");
  const auto several = [](Reals p, Rng& rng) { return std::array{branching(p, rng), p[0]}; };
  check_throws<triad::ProgramError>([&] { jacobian_estimate(several, {0.5, 1, 1}); },
                                    "rng.accumulate");
}
