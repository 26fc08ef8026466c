#include <cmath>

#include <triad/multiprecision.hpp>

#include "checks.hpp"

using triad::cpp_bin_float_50;
using triad::cpp_rational;

TEST_CASE("dual numbers on rationals are exact") {
  using Number = triad::StochasticTriple<cpp_rational, cpp_rational, triad::NoJumps>;
  const Number x(cpp_rational(2, 3), 1);
  const Number y = (x * x + 1) / (2 - x) + pow(x, -2) + max(x, cpp_rational(1, 7)) * floor(3.5 * x);
  CHECK(y.value() == cpp_rational(13, 12) + cpp_rational(9, 4) + cpp_rational(4, 3));
  CHECK(y.delta() == cpp_rational(29, 16) - cpp_rational(27, 4) + 2);
  CHECK(fmt::format("{}", x) == "2/3 + 1ε");
  CHECK(fmt::format("{:.2f}", x) == "0.67 + 1.00ε");
  CHECK(static_cast<int>(y) == 4);
  CHECK(triad::Binomial(3, x).density(2).delta() == 0);
  CHECK(triad::Binomial(3, x).cdf(1).value() == cpp_rational(7, 27));
  check_throws<triad::Refusal>([&] { return exp(x); }, "exp has no rational value");
  check_throws<triad::ProgramError>([&] { return (1 / (0 * x)).value(); }, "inf");
}

TEST_CASE("each smooth function's slope is good to 50 digits") {
  using Number = triad::StochasticTriple<cpp_bin_float_50, cpp_bin_float_50, triad::NoJumps>;
  const auto f = [](const Number& x) {
    return exp(x) + exp2(x) + expm1(x) + log(x) + log2(x) + log10(x) + log1p(x) + sqrt(x) +
           cbrt(x) + sin(x) + cos(x) + tan(x) + asin(x) + 2 * acos(x) + atan(x) + sinh(x) +
           cosh(x) + tanh(x) + asinh(x) + acosh(1 + x) + atanh(x) + erf(x) + 2 * erfc(x) +
           tgamma(x) + lgamma(x) + pow(x, x) + hypot(x, 2) + atan2(x, 3) + sigmoid(x) +
           softplus(x) + fmod(7 * x, 1);
  };
  const cpp_bin_float_50 x("0.3");
  const cpp_bin_float_50 h("1e-11");
  const auto rise = [&](int steps) { return f(x + steps * h).value() - f(x - steps * h).value(); };
  CHECK(abs(f(Number(x, 1)).delta() - (8 * rise(1) - rise(2)) / (12 * h)) < 1e-36);
}

TEST_CASE("a triple on rationals has exact jumps, replayed ones too") {
  // A stale alternative divides by zero on the way.
  const auto program = [](auto p, auto& rng) -> decltype(p) {
    const auto coin = rng.sample(triad::Bernoulli(p * p));
    return coin ? 1 / (3 * coin) : p / 7;
  };
  for (int seed = 0; seed < 8; ++seed) {
    const auto triple = triad::stochastic_triple(program, cpp_rational(2, 3), {.seed = seed});
    const bool heads = triple.value() == cpp_rational(1, 3);
    CHECK(derivative_contribution(triple) ==
          cpp_rational(4, 3) * cpp_rational(5, 21) + cpp_rational(heads ? 0 : 1, 7));
  }
}

TEST_CASE("an estimate in multiprecision survives a cancellation that doubles do not") {
  const auto program = [](auto p, auto& rng) {
    return (1e20 + rng.sample(triad::Poisson(p)) * rng.sample(triad::Gamma(p, 1))) - 1e20;
  };
  check_unbiased(triad::derivative_estimate(program, cpp_bin_float_50(2), {.samples = 2000}), 4,
                 0.1);
  const auto step = [](auto p, auto& rng) {
    const auto x = rng.sample(triad::Normal(p, 1));
    return x / abs(x);
  };
  CHECK_THROWS_AS(triad::derivative_estimate(step, cpp_bin_float_50(0.5), {.samples = 10}),
                  triad::Refusal);
}

TEST_CASE("a program may hold multiprecision constants, and uniform weights are exact") {
  const auto program = [](auto p, auto& rng) {
    const triad::FixedAtomsProbabilityDistribution atoms(std::vector{p, 2 * p, 3 * p});
    return rng.sample(triad::Bernoulli(cpp_rational(1, 3))) * atoms.mean() * cpp_rational(1, 7);
  };
  CHECK(triad::exact_derivative(program, cpp_rational(1, 2)).derivative == cpp_rational(2, 21));
  const triad::FixedAtomsProbabilityDistribution two({1, 2},
                                                     {cpp_rational(1, 3), cpp_rational(2, 3)});
  CHECK(fmt::format("{}", two.mean()) == "5/3");
}
