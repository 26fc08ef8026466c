// Scores in place of jumps, where they are steady and pilots find them cheaper.
#include <array>
#include <cmath>

#include "checks.hpp"

using triad::Bernoulli;
using triad::Method;
using triad::Real;
using triad::Rng;

namespace {

// Every cell copies the parity of a neighbouring pair, so one flip spreads round the ring. At p =
// 1/2 each cell is fair, and stays so to first order, so only the last coin moves the mean.
struct Ring {
  double edge_at_half = 0.5;

  auto operator()(auto p, auto& rng) const {
    std::array<decltype(p), 12> cells;
    for (auto& cell : cells) cell = rng.sample(Bernoulli(p));
    for (int step = 0; step < 7; ++step) {
      auto left = cells.back();
      for (auto& cell : cells) {
        const auto odd = left != cell;
        left = cell;
        cell = odd != rng.sample(Bernoulli(p / 4));
      }
    }
    return triad::sum(cells) + 3 * rng.sample(Bernoulli(edge_at_half + (p - 0.5)));
  }
};

}  // namespace

TEST_CASE("pilots choose scores where jumps spread, unless triples are named") {
  const auto chosen = triad::derivative_estimate(Ring(), 0.5, {.samples = 40'000});
  CHECK((chosen.method == Method::hybrid && chosen.used_lanes && !chosen.biased));
  check_unbiased(chosen, 3, 0.15);
  for (const auto& options : {triad::Options{.method = Method::triples}, triad::Options{.slots = 8},
                              triad::Options{.samples = 500}})
    CHECK(triad::derivative_estimate(Ring(), 0.5, options).method == Method::triples);
}

TEST_CASE("a draw that a score would miss keeps its jumps") {
  const Ring ring{GENERATE(0.0, 1e-9, 1.0)};
  check_unbiased(triad::derivative_estimate(ring, 0.5, {.method = Method::hybrid}), 3, 0.25);

  const RealProgram others =
      PROGRAM(rng.sample(triad::Poisson(p)) + 2 * rng.sample(triad::Binomial(3, p)) +
              rng.sample(triad::Categorical(1 - p, 0, p)) + rng.sample(triad::Geometric(1 - p)));
  check_unbiased(triad::derivative_estimate(others, 1e-9, {.method = Method::hybrid}), 10, 1e-3);
}

TEST_CASE("rare failures that must coincide are not left to scores") {
  const RealProgram system = [](Real p, Rng& rng) -> Real {
    Real all_fail = 1;
    const Real count = Ring()(p, rng);
    for (int part = 0; part < 3; ++part) all_fail *= rng.sample(Bernoulli(0.02 + (p - 0.5)));
    return count + 10'000 * all_fail;
  };
  check_unbiased(triad::derivative_estimate(system, 0.5, {.samples = 100'000}), 3 + 12, 5);
}

TEST_CASE("scores and jumps mix in one run, in lanes as without") {
  // After n successes the chance is p^(1 + n / 3), which is rare from the third on.
  const auto fading = [](auto p, auto& rng) {
    decltype(p) n = 0;
    for (int i = 0; i < 4; ++i) n += rng.sample(Bernoulli(pow(p, 1 + n / 3)));
    return n * n * p;
  };
  triad::Options options{.samples = 100'000, .method = Method::hybrid};
  const auto packed = triad::derivative_estimate(fading, 0.3, options);
  check_unbiased(packed, triad::exact_derivative(fading, 0.3).derivative, 0.02);
  options.lanes = false;
  CHECK(packed.used_lanes);
  check_close(packed.derivative, triad::derivative_estimate(fading, 0.3, options).derivative,
              1e-10);
}

TEST_CASE("a program that scores would refuse stays on triples") {
  const RealProgram stopping = [](Real p, Rng& rng) -> Real {
    const Real count = Ring()(p, rng);
    return count + triad::stop_gradient(count);
  };
  check_estimate_throws<triad::Refusal>(stopping, 0.5, "stop_gradient", {.method = Method::hybrid});
  const auto estimate = triad::derivative_estimate(stopping, 0.5);
  CHECK(estimate.method == Method::triples);
  check_unbiased(estimate, 3, 0.5);
}
