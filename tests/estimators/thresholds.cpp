// A step that moves with the parameter across continuous noise needs a boundary term. The answer is
// a refusal, never a number that lacks the term.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>

#include "checks.hpp"

using triad::Method;
using triad::Real;
using triad::Refusal;
using triad::Rng;

namespace {

Real z(Rng& rng) { return rng.sample(triad::Normal(0, 1)); }

void check_refused(RealProgram program, double p, std::string_view words = "boundary term") {
  for (const Method method : {Method::triples, Method::reinforce, Method::pathwise}) {
    CAPTURE(triad::name_of(method));
    check_estimate_throws<Refusal>(program, p, words, {.method = method});
  }
}

Real sign_of(const Real& x) { return x / abs(x); }

}  // namespace

#define REFUSED(expression, ...)                     \
  do {                                               \
    INFO(#expression);                               \
    check_refused(PROGRAM(expression), __VA_ARGS__); \
  } while (false)

TEST_CASE("comparisons of noise with the parameter are refused") {
  REFUSED(rng.uniform() < p ? std::sin(1) : std::cos(1), 0.3);
  REFUSED(log(rng.uniform()) < -p, 0.7);
  REFUSED(p + z(rng) > 0, 0.3);
  REFUSED(triad::select(p + z(rng) > 0, 1, 0), 0.3);
  REFUSED(pow(z(rng), 2) < p, 1);
  REFUSED(max(z(rng), z(rng)) < p, 0.5);
  REFUSED(max(p * rng.sample(triad::Exponential(1)) - 1, 0) > 0, 1);
  REFUSED(max(p + z(rng), 0) == 0, 1);
  REFUSED(static_cast<bool>(max(p + z(rng), 0)), 1);
  REFUSED(triad::Uniform(0, p).density(rng.uniform()), 0.5);
  REFUSED(triad::Exponential(1).density(p + z(rng)), 0.5);
}

TEST_CASE("functions with steps are refused on moving noise") {
  REFUSED(floor(p + rng.uniform()), 0.3);
  REFUSED(round(p + rng.uniform()), 0.3);
  REFUSED(static_cast<int>(p + rng.uniform()), 0.3);
  REFUSED(fmod(p + rng.uniform(), 1), 0.3);
  REFUSED(copysign(1, p + z(rng)), 0.3);
  REFUSED(atan2(p + z(rng), -1), 0.3);
  REFUSED(triad::at(std::array{1, 5}, p + rng.uniform()), 0.3);
}

TEST_CASE("noise is followed after it becomes a plain number") {
  REFUSED(std::normal_distribution()(rng) < p, 0.3);
  REFUSED(static_cast<double>(rng.uniform()) < p, 0.3);
  REFUSED(triad::stop_gradient(rng.uniform()) < p, 0.3);
  REFUSED(triad::propagate([](double u) { return u; }, rng.uniform()) < p, 0.3);
}

TEST_CASE("steps made of continuous operations are refused") {
  REFUSED(sign_of(p + z(rng)), 0.3);
  REFUSED(sign_of(p + z(rng)), 4);
  REFUSED(sign_of(p + z(rng) + z(rng) + z(rng)) + p * z(rng), 0.3);
  REFUSED(sign_of(pow(z(rng), 2) - p), 1);
  REFUSED(sign_of(p + std::normal_distribution()(rng)), 0.3);
  REFUSED(atan(1 / (p + z(rng))), 0.3);
  REFUSED(pow(0, max(p + z(rng), 0)), 0.3);
  REFUSED(atan(tan(p + std::numbers::pi * rng.uniform())), 0.3);
  check_refused(
      [](Real p, Rng& rng) {
        const Real x = p + z(rng);
        return x * (1 / sqrt(x * x));
      },
      0.3);
}

TEST_CASE("a hidden step is found among other draws, and in a draw's parameter, on any seed") {
  const RealProgram among_draws = [](Real p, Rng& rng) {
    std::array<int, 52> cards{};
    std::shuffle(cards.begin(), cards.end(), rng);
    Real total = sign_of(p + z(rng));
    for (int i = 0; i < 100; ++i) total += max(p + z(rng), 0) * rng.sample(triad::Bernoulli(0.1));
    return total;
  };
  const RealProgram in_parameter =
      PROGRAM(rng.sample(triad::Bernoulli(0.5 + 0.05 * sign_of(p + z(rng)))));
  for (int seed = 0; seed < 100; ++seed) {
    check_estimate_throws<Refusal>(among_draws, 0.3, "boundary term", {.samples = 2, .seed = seed});
    check_estimate_throws<Refusal>(in_parameter, 0.3, "boundary term",
                                   {.samples = 2, .seed = seed});
  }
}

TEST_CASE("the edge of a function's domain is a threshold") {
  REFUSED(isnan(sqrt(p + z(rng))) ? 0.0 : 1.0, 0.3);
  REFUSED(isfinite(log(max(p + z(rng), 0))), 0.3);
  REFUSED(log(max(p + z(rng), 0)) > -INFINITY, 0.3);
  REFUSED(isnormal(max(p + z(rng), 0)), 0.3);
  REFUSED(fmax(1 + sqrt(p + z(rng)), 0), 0.3);
}

TEST_CASE("a tie that holds for every p is no threshold") {
  const RealProgram lattice = [](Real p, Rng& rng) {
    Real price = 100;
    for (int i = 0; i < 10; ++i) price *= rng.sample(triad::Bernoulli(0.5)) ? 1 + p : 1 / (1 + p);
    return price > 100 ? price - 100 : 0.0;
  };
  double exact = 0;
  for (const auto& [rises, paths] : {std::pair(2, 210), {4, 120}, {6, 45}, {8, 10}, {10, 1}}) {
    exact += paths / 1024.0 * 100 * rises * std::pow(1.2, rises - 1);
  }
  check_unbiased(triad::derivative_estimate(lattice, 0.2), exact, 5);
}

TEST_CASE("a program that swallows the refusal is refused all the same") {
  check_refused(
      [](Real p, Rng& rng) -> Real {
        try {
          return rng.uniform() < p;
        } catch (const std::exception&) {
          return 0;
        }
      },
      0.3);
}

TEST_CASE("a generic program is refused too, even if no pilot meets the comparison") {
  const auto rare = [](auto p, auto& rng) {
    return triad::select(rng.sample(triad::Bernoulli(1e-3)), rng.uniform() * p, 0.0) > 0.1;
  };
  check_throws<Refusal>([&] { triad::derivative_estimate(rare, 0.3, {.samples = 100'000}); },
                        "boundary term");
}

TEST_CASE("a threshold that the parameter sits on has no derivative") {
  REFUSED(p > 0 ? 3 * p : 0.0, 0, "no derivative");
  REFUSED(floor(10 * p), 0.5, "no derivative");
  REFUSED(rng.sample(triad::Binomial(10 * p, 0.5)), 0.5, "no derivative");
}

TEST_CASE("what needs no boundary term is not refused") {
  const double normal_density = std::exp(-0.045) / std::sqrt(2 * std::numbers::pi);
  const double normal_cdf = std::erfc(-0.3 / std::numbers::sqrt2) / 2;
  const auto check = [](RealProgram program, double exact, Method method = Method::triples) {
    check_unbiased(triad::derivative_estimate(program, 0.3, {.samples = 40'000, .method = method}),
                   exact, 0.01);
  };
  check(PROGRAM(rng.uniform() < 0.25 ? p : 0.0), 0.25);
  check(PROGRAM(z(rng) + (p > 0.1 ? p : 0.0)), 1);
  check(PROGRAM(floor(4 * rng.uniform()) * p > 0.5 ? p : 0.0), 0.5);
  check(PROGRAM(max(p + z(rng), 0)), normal_cdf);
  check(PROGRAM(fmax(p + z(rng), 0) * isfinite(p + z(rng))), normal_cdf);
  // The step at 0 stays put, though the numerator, which vanishes there, moves.
  check(
      [](Real p, Rng& rng) {
        const Real x = 2 * rng.uniform() - 1;
        return (x > 0) + p * x / (1 + p * x * x);
      },
      0);
  check(PROGRAM(rng.sample(triad::Bernoulli(p * rng.uniform()))), 0.5);
  check(PROGRAM(rng.sample(triad::Normal(p, 1)) > 0), normal_density, Method::reinforce);
  check(PROGRAM(sign_of(rng.sample(triad::Normal(p, 1)))), 2 * normal_density, Method::reinforce);
  // E[1 / (1 + |p + U - 1|)] has the derivative 1 / (1 + p) - 1 / (2 - p).
  check(PROGRAM(1 / (1 + abs(p + rng.uniform() - 1))), 1 / 1.3 - 1 / 1.7);
  check(
      [](Real p, Rng& rng) {
        const Real x = p + rng.uniform() - 1;
        return sin(x) / x;
      },
      std::sin(0.3) / 0.3 - std::sin(0.7) / 0.7);
}
