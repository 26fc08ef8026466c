#include <array>
#include <stdexcept>
#include <utility>

#include "checks.hpp"

using triad::Bernoulli;
using triad::propagate;
using triad::Real;
using triad::Rng;

namespace {

void check_program(RealProgram program, double exact, double largest_error) {
  for (const int slots : {1, 8}) {
    CAPTURE(slots);
    check_unbiased(triad::derivative_estimate(program, 0.3, {.samples = 60'000, .slots = slots}),
                   exact, largest_error);
  }
}

}  // namespace

TEST_CASE("propagate branches without leaving lockstep") {
  int runs = 0;
  const auto program = [&](Real p, Rng& rng) {
    ++runs;
    return propagate([](int k) { return k == 0 ? 1 : 3; }, rng.sample(Bernoulli(p)));
  };
  CHECK(triad::derivative_estimate(program, 0.3, {.samples = 1000}).derivative == 2);
  CHECK(runs < 1100);
}

TEST_CASE("propagate takes the number, integers or doubles, and returns one number or several") {
  const auto program = [](auto p, auto& rng) {
    const auto [low, high] =
        propagate([](auto a, auto b) { return a < b ? std::pair(a, b) : std::pair(b, a); },
                  rng.sample(Bernoulli(p)), rng.sample(Bernoulli(p)));
    return propagate([](double x, int scale) { return std::exp2(x) * scale; }, low, 3) + high;
  };
  // 3 (1 + p²) + 2p - p².
  check_both_kinds(program, 0.3, 4 * 0.3 + 2, 0.01);
  CHECK(propagate([](int k) { return 2 * k; }, 4) == 8);
}

TEST_CASE("propagate carries an argument's delta, or refuses to drop it") {
  check_program(
      [](Real p, Rng& rng) {
        return propagate([](Real x, int k) { return k == 0 ? x : x * x; }, p,
                         rng.sample(Bernoulli(p)));
      },
      1 - 2 * 0.3 + 3 * 0.09, 0.002);
  check_estimate_throws<triad::Refusal>(
      [](Real p, Rng& /*rng*/) { return propagate([](double x) { return x; }, p); }, 0.3,
      "drop its derivative");
}

TEST_CASE("the function may draw, as often as it likes, with the parameter") {
  // k + Binomial(k, p) for k ~ Binomial(3, p), then a coin from the main stream.
  check_program(
      [](Real p, Rng& rng) {
        const auto grow = [&](int k) {
          Real total = k;
          for (int i = 0; i < k; ++i) total += rng.sample(Bernoulli(p)) ? 1 : 0;
          return total;
        };
        const Real grown = propagate(grow, rng.sample(triad::Binomial(3, p)));
        return grown + rng.sample(Bernoulli(grown / 6));
      },
      (3 + 6 * 0.3) * 7 / 6, 0.02);
}

TEST_CASE("every jump, and every replay, restarts the call's private stream") {
  // Two calls' noise cancels exactly between the run and its jumps only if they share it.
  const RealProgram program = [](Real p, Rng& rng) {
    const auto noisy = [](int k, Rng& inner) {
      const Real noise = inner.sample(triad::Normal(0, 100));
      for (int i = 0; i < k; ++i) inner.uniform();
      return k + noise;
    };
    const Real a = rng.sample(Bernoulli(p));
    const Real b = rng.sample(Bernoulli(p));
    const Real sum = propagate(noisy, a, rng) + propagate(noisy, b, rng);
    return sum + (b ? 1 : 0) + rng.sample(triad::Normal(0, 100));
  };
  check_unbiased(triad::derivative_estimate(program, 0.3), 3, 1e-12);
}

TEST_CASE("a captured triple is carried, also when it shares a jump with an argument") {
  // With a and b coins the function gives a (1 + a + b), and then a ? a + b : 5b.
  check_program(
      [](Real p, Rng& rng) {
        const Real a = rng.sample(Bernoulli(p));
        const Real sum = a + rng.sample(Bernoulli(p));
        return propagate([&](int k) { return k * (1 + sum); }, a);
      },
      2 + 2 * 0.3, 0.01);
  check_program(
      [](Real p, Rng& rng) {
        const Real a = rng.sample(Bernoulli(p));
        const Real sum = a + rng.sample(Bernoulli(p));
        return propagate(
            [&](int k) { return k == 1 ? static_cast<int>(sum) : 5 * static_cast<int>(sum); }, a);
      },
      6 - 8 * 0.3, 0.03);
}

TEST_CASE("the function never branches on one jump's argument and the run's captured number") {
  static int impossible_states = 0;
  check_program(
      [](Real p, Rng& rng) {
        const Real n = rng.sample(triad::Poisson(10 * p));
        const auto rest = [&](int k) {
          if (n < k) ++impossible_states;
          return rng.sample(triad::Binomial(n - k, 0.5));
        };
        return propagate(rest, rng.sample(triad::Binomial(n, 0.3)));
      },
      3.5, 0.03);
  CHECK(impossible_states == 0);
}

TEST_CASE("an exception under a jump is thrown on that jump's path alone") {
  check_program(
      [](Real p, Rng& rng) -> Real {
        const Real k = rng.sample(triad::Binomial(3, p));
        try {
          return propagate([](std::size_t i) { return std::array{0, 1, 2}.at(i); }, k);
        } catch (const std::out_of_range&) {
          return 100;
        }
      },
      3 + 97 * 3 * 0.09, 0.4);
}

TEST_CASE("the function may mix the number with doubles") {
  check_program(
      [](Real p, Rng& rng) {
        return propagate([](const Real& x, double k) { return x * k; }, p,
                         rng.sample(Bernoulli(p)));
      },
      0.6, 0.002);
}

TEST_CASE("side effects inside propagate are errors") {
  check_estimate_throws<triad::ProgramError>(
      [](Real p, Rng& rng) {
        int calls = 0;
        const Real x = propagate([&](int k) { return k + 0 * ++calls; }, rng.sample(Bernoulli(p)));
        return x + calls;
      },
      0.3, "no side effects");
  check_estimate_throws<triad::ProgramError>(
      [](Real p, Rng& rng) {
        return propagate(
            [&](const Real& x) {
              rng.accumulate(x);
              return x;
            },
            p);
      },
      0.3, "inside propagate");
}
