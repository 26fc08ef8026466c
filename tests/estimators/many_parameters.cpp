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
using triad::Real;
using triad::Rng;

namespace {

using Parameters = std::span<const Real>;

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

Real branching(Parameters p, Rng& rng) {
  if (rng.sample(triad::Bernoulli(p[0]))) rng.accumulate(rng.sample(triad::Normal(p[1], 1)));
  return p[0] * p[2];
}

}  // namespace

TEST_CASE("the Jacobian of a time series, under each method that applies") {
  const std::array<std::array<double, 2>, 3> exact{{{1, 0}, {1.5, 2}, {1.75, 4}}};
  for (const Method method : {Method::triples, Method::reinforce}) {
    const auto estimate =
        jacobian_estimate(population, {2, 0.5}, {.samples = 100'000, .seed = 1, .method = method});
    REQUIRE(estimate.jacobian.size() == 3);
    for (std::size_t i = 0; i < 6; ++i)
      check_unbiased(estimate.row(i / 2), i % 2, exact[i / 2][i % 2], 0.04);
    check_close(estimate.value[2], 3.5, 0.01);
  }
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
  const auto same = [](Parameters p, Rng& /*rng*/) { return p; };
  const auto estimate = jacobian_estimate(same, std::vector(20, 1.0),
                                          {.samples = 2, .generator = [&] { return ++seeds; }});
  CHECK(seeds == 2);
  CHECK(estimate.jacobian[19][19] == 1);
  CHECK(estimate.jacobian[19][0] == 0);
}

TEST_CASE("a gradient names the parameter at fault") {
  check_throws<triad::ArgumentError>([] { gradient_estimate(branching, {}); },
                                     "gradient_estimate: the number of parameters is 0");
  check_throws<triad::ArgumentError>(
      [] {
        gradient_estimate(branching, {0.5, NAN, 1});
      },
      "parameter 1 is nan");
  const auto step = [](Parameters p, Rng& rng) { return p[0] * (rng.uniform() < p[1]); };
  check_throws<triad::Refusal>([&] { gradient_estimate(step, {1, 0.5}); }, "in parameter 1");
  const auto several = [](Parameters p, Rng& rng) { return std::array{branching(p, rng), p[0]}; };
  check_throws<triad::ProgramError>(
      [&] {
        jacobian_estimate(several, {0.5, 1, 1});
      },
      "rng.accumulate");
}
