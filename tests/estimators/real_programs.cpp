#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "checks.hpp"
#include "separate_model.hpp"

using triad::Method;

TEST_CASE("a function compiled in its own file serves every method") {
  // The mean is 10p + (1 - (1 - p)²⁰) / 2.
  const double exact = 10 + 10 * std::pow(0.9, 19);
  for (const Method method : {Method::triples, Method::reinforce,
                              Method::reinforce_without_baseline, Method::finite_difference}) {
    check_unbiased(triad::derivative_estimate(separate_model, 0.1,
                                              {.samples = 100'000, .threads = 2, .method = method}),
                   exact, 0.25);
  }
  const std::function<triad::Real(const triad::Real&, triad::Rng&)> wrapped = separate_model;
  CHECK(triad::derivative_estimate(wrapped, 0.1).derivative ==
        triad::derivative_estimate(&separate_model, 0.1).derivative);
}

TEST_CASE("draws have the program's number type") {
  const auto program = [](auto p, auto& rng) {
    using Number = triad::number_t<decltype(rng)>;
    static_assert(std::same_as<Number, decltype(p)>);
    static_assert(std::same_as<Number, decltype(rng.uniform())>);
    static_assert(std::same_as<Number, decltype(rng.sample(triad::Bernoulli(0.5)))>);
    return p * p;
  };
  CHECK(triad::derivative_estimate(program, 3).derivative == 6);
  STATIC_REQUIRE(!triad::Program<double (*)(double, triad::Rng&)>);
}

TEMPLATE_TEST_CASE_SIG("an array that fits on a stack as doubles does not overflow it", "",
                       ((int Size), Size), 10'000, 500'000) {
  const auto program = [](auto p, auto& rng) {
    std::array<decltype(p), Size> coins;
    coins.fill(rng.sample(triad::Bernoulli(p)));
    return std::accumulate(coins.begin(), coins.end(), decltype(p)(0));
  };
  const auto estimate = triad::derivative_estimate(program, 0.3, {.samples = 32, .threads = 2});
  CHECK(estimate.derivative == Size);
  CHECK(estimate.used_lanes == (Size == 10'000));
}
