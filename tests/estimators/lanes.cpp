// Lanes and threads change the time, and never the samples.
#include <array>

#include "checks.hpp"
#include "workloads.hpp"

using triad::Method;
using triad::Pruning;

namespace {

// Uses every distribution and every lane-wise operation. Now and then a branch makes the lanes
// disagree, after which the others would meet a bad parameter.
constexpr auto mixture = [](auto p, auto& rng) noexcept {
  decltype(p) x = 0;
  std::array<decltype(p), 3> history{p, 1, 2};
  for (int i = 0; i < 6; ++i) {
    const auto k = rng.sample(triad::Categorical(p, 1 + x * x, 2));
    x += rng.sample(triad::Binomial(k + 1, p)) -
         rng.stream(i % 2).sample(triad::Poisson(p * exp(-x * x)));
    x = triad::select(x > 2, rng.sample(triad::Geometric(1 - p / 2)), x);
    history[0] = triad::at(history, k) + max(x, 0);
    rng.accumulate(sin(x) * rng.sample(triad::Normal(p, 1)));
  }
  const auto rare = rng.sample(triad::Bernoulli(0.01));
  if (rare == 0) x += rng.sample(triad::Bernoulli(p + 5 * rare));
  return history[0] + x * rng.sample(triad::Exponential(1 + p)) + rng.uniform();
};

}  // namespace

TEST_CASE("lanes, and their fallback, give the samples that scalars give") {
  auto options =
      GENERATE(triad::Options{.slots = 1}, triad::Options{.slots = 3}, triad::Options{.slots = 8},
               triad::Options{.slots = 2, .pruning = Pruning::eager},
               triad::Options{.method = Method::reinforce},
               triad::Options{.method = Method::finite_difference_independent});
  options.samples = 3001;
  CAPTURE(options.slots, triad::name_of(options.method));
  const auto packed = triad::derivative_estimate(mixture, 0.4, options);
  options.lanes = false;
  const auto scalar = triad::derivative_estimate(mixture, 0.4, options);
  CHECK((packed.used_lanes && !scalar.used_lanes));
  check_close(packed.value, scalar.value);
  check_close(packed.derivative, scalar.derivative, 1e-10);
  check_close(packed.variance, scalar.variance, 1e-10);
}

TEST_CASE("any number of threads gives the same bits") {
  const Method method = GENERATE(Method::triples, Method::reinforce);
  const auto run = [&](int threads, int seed) {
    const auto estimate = triad::derivative_estimate(
        mixture, 0.4, {.samples = 20'011, .seed = seed, .threads = threads, .method = method});
    return std::array{estimate.derivative, estimate.standard_error, estimate.value,
                      estimate.value_standard_error};
  };
  const auto alone = run(1, 5);
  for (const int threads : {2, 3, 0}) CHECK(run(threads, 5) == alone);
  CHECK(run(1, 6) != alone);
}

TEST_CASE("the walk is unbiased in lanes") {
  const auto estimate =
      triad::derivative_estimate(workloads::PaperWalk{50}, 100, {.samples = 40'000});
  CHECK(estimate.used_lanes);
  check_unbiased(estimate, 7.558188, 0.012);
}
