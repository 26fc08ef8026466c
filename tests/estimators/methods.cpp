#include <cmath>

#include "checks.hpp"
#include "workloads.hpp"

using triad::Bernoulli;
using triad::Method;
using triad::Real;
using triad::Refusal;
using triad::Rng;

namespace {

constexpr double lecture_derivative = 56.607871;

Real cube_of_two_coins(Real p, Rng& rng) { return pow(rng.sample(triad::Binomial(2, p)), 3); }

}  // namespace

TEST_CASE("the transition matrices give the published derivatives") {
  check_close(workloads::LectureWalk().exact(0.5), lecture_derivative, 1e-8);
  check_close(workloads::PaperWalk().exact(200), 15.134901, 1e-7);
}

TEST_CASE("every method runs the same walk") {
  const auto run = [](triad::Options options) {
    options.samples = 40'000;
    return triad::derivative_estimate(workloads::LectureWalk(), 0.5, options);
  };
  check_unbiased(run({}), lecture_derivative, 0.035);
  check_unbiased(run({.slots = 1}), lecture_derivative, 0.1);
  check_unbiased(run({.pruning = triad::Pruning::eager}), lecture_derivative, 0.045);
  check_unbiased(run({.method = Method::reinforce}), lecture_derivative, 0.42);
  check_unbiased(run({.method = Method::reinforce_without_baseline}), lecture_derivative, 2.5);
  // The walk's mean is nearly linear in p, so the bias of a difference is far below its error.
  check_unbiased(run({.method = Method::finite_difference}), lecture_derivative, 0.35);
  check_unbiased(run({.method = Method::finite_difference_independent}), lecture_derivative, 3);
}

TEST_CASE("the walk written with if") {
  const auto estimate = triad::derivative_estimate(workloads::LectureWalkWithIf(), 0.5);
  check_unbiased(estimate, lecture_derivative, 0.085);
  CHECK(!estimate.used_lanes);
}

TEST_CASE("keeping all jumps leaves no variance from pruning") {
  const workloads::LectureWalk walk{20};
  const auto all = triad::derivative_estimate<triad::AllJumps>(walk, 0.5, {.samples = 5000});
  const auto roomy =
      triad::derivative_estimate<triad::Pruned<20>>(walk, 0.5, {.samples = 5000, .slots = 20});
  const auto pruned = triad::derivative_estimate(walk, 0.5, {.samples = 5000, .slots = 2});
  check_unbiased(all, walk.exact(0.5), 0.03);
  check_unbiased(roomy, walk.exact(0.5), 0.03);
  CHECK(all.variance < pruned.variance / 2);
}

TEST_CASE("lazy pruning forgets jumps that merge, and the pilots choose the slots") {
  const auto lazy = triad::derivative_estimate(workloads::queue, 0.4, {.samples = 20'000});
  const auto eager = triad::derivative_estimate(
      workloads::queue, 0.4, {.samples = 20'000, .slots = 1, .pruning = triad::Pruning::eager});
  check_unbiased(lazy, 6, 0.085);
  check_unbiased(eager, 6, 0.6);
  CHECK(lazy.variance < eager.variance / 10);
  CHECK(lazy.slots <= 2);
  CHECK(triad::derivative_estimate(workloads::LectureWalk(), 0.5,
                                   {.sampling = triad::Sampling::independent})
            .slots == 8);
}

TEST_CASE("the other workloads with exact answers") {
  check_unbiased(triad::derivative_estimate(workloads::toy, 0.6, {.samples = 200'000}), 203.04,
                 0.2);
  check_unbiased(triad::derivative_estimate(workloads::ingarch, 5, {.samples = 200'000}), 1.4056257,
                 0.008);
}

TEST_CASE("smoothing runs only by name, and says that it is biased") {
  // The mean of X³ is 2p + 6p², with slope 8 at 0.5. Smoothing sees 3X² × 2, whose mean is 9.
  CHECK(!triad::derivative_estimate(cube_of_two_coins, 0.5).biased);
  check_unbiased(triad::derivative_estimate(cube_of_two_coins, 0.5), 8, 0.06);
  const auto generic = [](auto p, auto& rng) { return pow(rng.sample(triad::Binomial(2, p)), 3); };
  for (const auto& smoothed :
       {triad::derivative_estimate(cube_of_two_coins, 0.5, {.method = Method::smoothed}),
        triad::derivative_estimate<triad::Smoothed>(generic, 0.5)}) {
    CHECK(smoothed.biased);
    CHECK(fmt::format("{}", smoothed).ends_with("(biased)"));
    check_unbiased(smoothed, 9, 0.1);
  }
}

TEST_CASE("the pathwise method refuses a discrete draw that moves, and only that") {
  check_estimate_throws<Refusal>(cube_of_two_coins, 0.5, "a Binomial draw depends on the parameter",
                                 {.method = Method::pathwise});
  const RealProgram still = [](Real p, Rng& rng) {
    return p * p * rng.sample(Bernoulli(Real(0.25)));
  };
  check_unbiased(triad::derivative_estimate(still, 2, {.method = Method::pathwise}), 1, 0.02);
}

TEST_CASE("REINFORCE refuses where the support moves") {
  const auto check = [](RealProgram program, double p, double exact) {
    check_estimate_throws<Refusal>(program, p, "support", {.method = Method::reinforce});
    check_unbiased(triad::derivative_estimate(program, p), exact, 0.011);
  };
  check([](Real p, Rng& rng) { return rng.sample(triad::Uniform(0, p)); }, 2, 0.5);
  check([](Real p, Rng& rng) { return rng.sample(Bernoulli(p)); }, 0, 1);
  check([](Real p, Rng& rng) { return rng.sample(triad::Binomial(3, p)); }, 1, 3);
  check([](Real p, Rng& rng) { return rng.sample(triad::Poisson(p)); }, 0, 1);
  check([](Real p, Rng& rng) { return rng.sample(triad::Geometric(p)); }, 1, -1);
  check([](Real p, Rng& rng) { return rng.sample(triad::Categorical(1, p)); }, 0, 1);
  check([](Real p, Rng& rng) { return rng.sample(triad::Normal(p, 0)); }, 1, 1);
}

TEST_CASE("REINFORCE takes a probability that has only rounded to 1") {
  const RealProgram program = [](Real p, Rng& rng) {
    return p * rng.sample(Bernoulli(1 - exp(-201 * p)));
  };
  check_unbiased(triad::derivative_estimate(program, 0.3, {.method = Method::reinforce}), 1, 1e-12);
}

TEST_CASE("the leave-one-out error bar covers a fair coin, whose leading variance is 0") {
  const RealProgram coin = [](Real p, Rng& rng) { return rng.sample(Bernoulli(p)); };
  for (int seed = 0; seed < 200; ++seed) {
    check_unbiased(triad::derivative_estimate(
                       coin, 0.5, {.samples = 1000, .seed = seed, .method = Method::reinforce}),
                   1, 0.01);
  }
}

TEST_CASE("REINFORCE counts the direct term") {
  const RealProgram program = [](Real p, Rng& rng) { return p * rng.sample(triad::Normal(p, 1)); };
  check_unbiased(
      triad::derivative_estimate(program, 2, {.samples = 40'000, .method = Method::reinforce}), 4,
      0.02);
}

TEST_CASE("the leave-one-out baseline is unbiased on two samples, and its error bar is honest") {
  const RealProgram program = [](Real p, Rng& rng) {
    return 1e6 + rng.sample(triad::Normal(p, 1));
  };
  constexpr int calls = 4000;
  double mean = 0;
  double mean_square_z = 0;
  for (int seed = 0; seed < calls; ++seed) {
    mean += triad::derivative_estimate(program, 0,
                                       {.samples = 2, .seed = seed, .method = Method::reinforce})
                .derivative /
            calls;
    const auto estimate = triad::derivative_estimate(
        program, 0, {.samples = 500, .seed = seed, .method = Method::reinforce});
    mean_square_z += std::pow((estimate.derivative - 1) / estimate.standard_error, 2) / calls;
  }
  // On two samples the estimate is χ² with one degree of freedom, as is each z²: variance 2.
  CHECK(std::abs(mean - 1) < allowed_errors * std::sqrt(2.0 / calls));
  CHECK(std::abs(mean_square_z - 1) < allowed_errors * std::sqrt(2.0 / calls));
}

TEST_CASE("an estimate also has the value, and single triples average to the derivative") {
  const RealProgram program = [](Real p, Rng& rng) {
    rng.accumulate(2 * rng.sample(Bernoulli(p)));
    return p + (rng.sample(Bernoulli(p)) ? 4 : 0) + rng.sample(Bernoulli(p));
  };
  const auto estimate =
      triad::derivative_estimate(program, 0.3, {.sampling = triad::Sampling::independent});
  CHECK(estimate.samples == 10'000);
  CHECK(std::abs(estimate.value - 2.4) < allowed_errors * estimate.value_standard_error);
  check_close(estimate.value_standard_error, std::sqrt(21 * 0.21 / 1e4), 1e-3);
  for (int seed = 0; seed < 20; ++seed)
    CHECK(derivative_contribution(triad::stochastic_triple(program, 0.3, {.seed = seed})) == 8);
}
