#include <cmath>
#include <random>
#include <vector>

#include <triad/multiprecision.hpp>

#include "checks.hpp"

using triad::Bernoulli;
using triad::cpp_bin_float_50;
using triad::cpp_rational;
using triad::exact_derivative;
using triad::Real;
using triad::Refusal;
using triad::Rng;

namespace {

const auto failures = [](auto p, auto& rng) {
  int count = 0;
  while (!rng.sample(Bernoulli(p))) ++count;
  return count;
};

void check_refused(RealProgram program, double p, std::string_view words) {
  check_throws<triad::Error>([&] { exact_derivative(program, p); }, words);
}

}  // namespace

TEST_CASE("a finite program's derivative is exact in rationals, at the ends of the range too") {
  const auto program = [](auto p, auto& rng) -> decltype(p) {
    const auto n = rng.sample(triad::Binomial(10, p));
    const std::vector<int> prizes{0, 3};
    if (rng.sample(triad::Categorical(1, 3, 5)) == 0) return prizes[rng.sample(Bernoulli(p))] * p;
    return rng.sample(triad::Binomial(n, p));
  };
  // The mean is 3p² / 9 + 80p² / 9.
  for (const cpp_rational& p : {cpp_rational(3, 10), cpp_rational(0), cpp_rational(1)}) {
    const auto exact = exact_derivative(program, p);
    CHECK(exact.derivative == p * 166 / 9);
    CHECK(exact.value == p * p * 83 / 9);
    CHECK(exact.omitted_mass == 0);
  }
  CHECK(fmt::format("{}", exact_derivative(program, cpp_rational(1) / 2)) == "83/9");
  check_close(exact_derivative(program, 0.3).derivative, 0.3 * 166 / 9);
}

TEST_CASE("urns, dice and multinomials are exact in rationals") {
  const auto program = [](auto p, auto& rng) {
    const auto counts = rng.sample(triad::Multinomial(4, std::array{p, 2 * p, 1 - 3 * p}));
    const auto red = rng.sample(triad::Hypergeometric(counts[0], 6 - counts[0], 2));
    const triad::FixedAtomsProbabilityDistribution coin({1, 5}, {0.75, 0.25});
    rng.accumulate(rng.sample(coin) * counts[0] * counts[1]);
    return red * rng.sample(triad::DiscreteUniform(1, 3));
  };
  // The mean is 2 · 24p² + (4p / 3) · 2.
  CHECK(exact_derivative(program, cpp_rational(1, 7)).derivative ==
        cpp_rational(96, 7) + cpp_rational(8, 3));
}

TEST_CASE("infinite supports and loops are cut, with a bound on the mass left out") {
  const auto loop = exact_derivative(failures, cpp_rational(1, 2));
  CHECK(abs(loop.derivative + 4) < 1e-30);
  CHECK(fmt::format("{}", loop) == "about -4");
  CHECK(loop.omitted_mass > 0);
  CHECK(loop.omitted_mass < 1e-30);
  check_close(exact_derivative(failures, 0.3).derivative, -1 / 0.09, 1e-14);

  // The constant rate must be taken to 50 digits too.
  const auto counts = [](auto p, auto& rng) {
    return exp(-rng.sample(triad::Poisson(p))) * rng.sample(triad::Poisson(0.25));
  };
  const cpp_bin_float_50 rate("0.3");
  const cpp_bin_float_50 decay = exp(cpp_bin_float_50(-1)) - 1;
  const auto exact = exact_derivative(counts, rate);
  CHECK(abs(exact.derivative - decay * exp(rate * decay) / 4) < 1e-47);
  CHECK(exact.omitted_mass < 1e-45);
  check_throws<Refusal>([&] { exact_derivative(counts, cpp_rational(1, 3)); }, "no rational value");

  const RealProgram successes = [](Real r, Rng& rng) {
    return rng.sample(triad::NegativeBinomial(r, 0.4));
  };
  check_close(exact_derivative(successes, 3).derivative, 1.5);
  const RealProgram at_zero = [](Real p, Rng& rng) {
    return pow(rng.sample(triad::Poisson(p)) + 1, 2);
  };
  CHECK(exact_derivative(at_zero, 0).derivative == 3);
}

TEST_CASE("a tail is followed as far as it matters, and an infinite mean is refused") {
  const RealProgram growing = [](Real p, Rng& rng) {
    return pow(1.8, rng.sample(triad::Geometric(p)));
  };
  check_close(exact_derivative(growing, 0.5).derivative, -80, 1e-11);
  CHECK_THROWS_AS(exact_derivative(growing, 0.4), triad::Error);
}

TEST_CASE("what cannot be enumerated is refused") {
  const RealProgram coins = [](Real p, Rng& rng) {
    Real sum = 0;
    for (int i = 0; i < 100; ++i) sum += rng.sample(Bernoulli(p));
    return sum;
  };
  static int runs = 0;
  const auto counted = [&](Real p, Rng& rng) {
    ++runs;
    return coins(p, rng);
  };
  check_throws<Refusal>([&] { exact_derivative(counted, 0.001); }, "max_paths = 1000000");
  CHECK(runs < 1000);

  check_refused([](Real p, Rng& rng) { return rng.sample(triad::Poisson(p)); }, 1e12, "max_paths");
  check_refused([](Real p, Rng& rng) -> Real { return failures(p, rng); }, 0, "max_paths");
  check_refused([](Real p, Rng& rng) { return p * rng.uniform(); }, 1, "a continuous draw");
  check_refused([](Real p, Rng& rng) { return p * (rng() % 2); }, 1, "std::shuffle");
  check_refused([](Real p, Rng& rng) { return 1 / rng.sample(Bernoulli(p)); }, 0.5, "returned inf");
  check_refused([](Real p, Rng& /*rng*/) { return p > 0 ? p : 0.0; }, 0, "threshold");
  check_refused([](Real p, Rng& rng) { return rng.sample(Bernoulli(p)) + ++runs; }, 0.5,
                "outside randomness");
  check_throws<triad::ArgumentError>([&] { exact_derivative(coins, 0.5, {.max_paths = 0}); },
                                     "max_paths is 0");

  const auto many = [](auto p, auto& rng) { return rng.sample(triad::Binomial(100'000, p)); };
  check_throws<Refusal>([&] { exact_derivative(many, cpp_rational(1, 3)); }, "bits");
}

TEST_CASE("a comparison finds its own reference where that is cheap") {
  const RealProgram square = [](Real p, Rng& rng) {
    return pow(rng.sample(triad::Binomial(10, p)), 2);
  };
  check_close(triad::compare_estimators(square, 0.3, {.samples = 100}).exact.value_or(0), 64);
  CHECK(!triad::compare_estimators(square, 0.3, {.samples = 100}, {.enumerate = false}).exact);
  const RealProgram noisy = [](Real p, Rng& rng) { return p * rng.uniform(); };
  CHECK(!triad::compare_estimators(noisy, 0.3, {.samples = 100}).exact);
}
