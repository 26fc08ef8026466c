// Each parameter of each distribution, under each unbiased method, against a closed form.
#include <array>
#include <cmath>
#include <vector>

#include "checks.hpp"

namespace {

using triad::Method;

/// The derivatives of E[X] and of E[X²].
struct Slopes {
  double mean;
  double square;
};

// One program for each distribution, since each is compiled four times.
template <class Make>
void check_distribution(const Make& make, double p, Slopes exact,
                        const std::vector<Method>& methods = {Method::triples, Method::reinforce}) {
  bool squared = false;
  const auto program = [&](auto q, auto& rng) {
    const auto x = rng.sample(make(q, rng));
    return squared ? x * x : x;
  };
  for (const Method method : methods) {
    for (const bool lanes : {true, false}) {
      for (const double slope : {exact.mean, exact.square}) {
        CAPTURE(p, lanes, squared);
        const auto estimate = triad::derivative_estimate(
            program, p, {.samples = 100'000, .method = method, .lanes = lanes});
        check_unbiased(estimate, slope, 0.03 * std::abs(slope) + 0.01);
        CHECK(estimate.used_lanes == lanes);
        squared = !squared;
      }
    }
  }
}

const std::vector continuous_methods{Method::triples, Method::reinforce, Method::pathwise};

}  // namespace

#define DISTRIBUTION(expression) \
  [](auto p, [[maybe_unused]] auto& rng) { return triad::expression; }

TEST_CASE("Bernoulli") { check_distribution(DISTRIBUTION(Bernoulli(p * p)), 0.4, {0.8, 0.8}); }

TEST_CASE("Binomial") {
  const auto make = DISTRIBUTION(Binomial(10, p));
  check_distribution(make, 0.3, {10, 10 + 180 * 0.3});
  check_distribution(make, 0.8, {10, 10 + 180 * 0.8});
  check_distribution(make, 0, {10, 10}, {Method::triples});
  check_distribution(make, 1, {10, 190}, {Method::triples});
}

TEST_CASE("Binomial whose n jumps") {
  // Thinning a Poisson count leaves a Poisson count, here of rate p / 4.
  const auto make = DISTRIBUTION(Binomial(rng.sample(triad::Poisson(p)), 0.25));
  check_distribution(make, 6, {0.25, 0.25 + 6 / 8.0});
  check_distribution(make, 1100, {0.25, 0.25 + 1100 / 8.0}, {Method::triples});
}

TEST_CASE("Poisson") {
  const auto make = DISTRIBUTION(Poisson(p));
  check_distribution(make, 2.5, {1, 6});
  check_distribution(make, 1000, {1, 2001});
  check_distribution(make, 0, {1, 1}, {Method::triples});
  check_distribution(make, 1e12, {1, 2e12 + 1}, {Method::triples});
}

TEST_CASE("Poisson whose rate jumps") {
  check_distribution(DISTRIBUTION(Poisson(250 + 10 * rng.sample(triad::Bernoulli(p)))), 0.3,
                     {10, 10 + 260 * 260 - 250 * 250});
}

TEST_CASE("Geometric") {
  const auto make = DISTRIBUTION(Geometric(p));
  check_distribution(make, 0.4, {-6.25, 3 / 0.16 - 4 / 0.064});
  check_distribution(make, 1, {-1, -1}, {Method::triples});
}

TEST_CASE("Geometric whose p jumps") {
  check_distribution(DISTRIBUTION(Geometric(0.5 - 0.25 * rng.sample(triad::Bernoulli(p)))), 0.3,
                     {2, 18});
}

TEST_CASE("Categorical") {
  // Weights p, 1, 2p: the mean is (1 + 4p) / (1 + 3p), and the mean square (1 + 8p) / (1 + 3p).
  check_distribution(DISTRIBUTION(Categorical(p, 1, 2 * p)), 0.2, {1 / 2.56, 5 / 2.56});
}

TEST_CASE("Categorical whose weights jump, with more of them than fit inline") {
  // All weights are 1, but under the jump the last of 20 is 21: half the mass moves to 19.
  const auto make = [](auto p, auto& rng) {
    std::vector<decltype(p)> weights(20, 1.0);
    weights.back() += 20 * rng.sample(triad::Bernoulli(p));
    return triad::Categorical(weights);
  };
  check_distribution(make, 0.3, {(19 - 9.5) / 2, (361 - 123.5) / 2});
}

TEST_CASE("Categorical whose weights sum to 1 only within an ulp") {
  const auto make = DISTRIBUTION(Categorical(std::array{1 / (1 + exp(p)), exp(p) / (1 + exp(p))}));
  const double slope = std::exp(0.3) / std::pow(1 + std::exp(0.3), 2);
  check_distribution(make, 0.3, {slope, slope});
}

TEST_CASE("Normal") {
  check_distribution(DISTRIBUTION(Normal(p, p * p)), 0.8, {1, 1.6 + 4 * 0.512}, continuous_methods);
}

TEST_CASE("Normal whose parameters jump") {
  const auto make = [](auto p, auto& rng) {
    const auto b = rng.sample(triad::Bernoulli(p));
    return triad::Normal(2 * b, b);
  };
  check_distribution(make, 0.3, {2, 5});
}

TEST_CASE("Exponential") {
  check_distribution(DISTRIBUTION(Exponential(p)), 2, {-0.25, -0.5}, continuous_methods);
}

TEST_CASE("Uniform") {
  // From -p to 2p: the mean is p / 2, and the mean square p².
  check_distribution(DISTRIBUTION(Uniform(-p, 2 * p)), 1.5, {0.5, 3},
                     {Method::triples, Method::pathwise});
}
