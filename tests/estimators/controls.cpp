// The control variates that pilots fit lower the variance, and leave the mean and an honest error.
#include <cmath>

#include "checks.hpp"
#include "workloads.hpp"

using triad::derivative_estimate;
using triad::Real;
using triad::Rng;

namespace {

// Naming the slots leaves pilots nothing to tune.
void check_controlled(const auto& program, double p, double exact, double least_gain) {
  const auto controlled = derivative_estimate(program, p, {.samples = 40'000});
  const auto plain =
      derivative_estimate(program, p, {.samples = 40'000, .slots = controlled.slots});
  check_unbiased(plain, exact, 0.02 * std::abs(exact));
  check_unbiased(controlled, exact, plain.standard_error / std::sqrt(least_gain));
}

}  // namespace

TEST_CASE("controls take out the luck of a walk's jumps, in lanes and without") {
  const workloads::LectureWalk walk;
  check_controlled(walk, 0.5, walk.exact(0.5), 30);
  check_controlled(workloads::on_real<workloads::LectureWalk>, 0.5, walk.exact(0.5), 30);
  const workloads::PaperWalk reflected;
  check_controlled(reflected, 200, reflected.exact(200), 2);
  CHECK(derivative_estimate(walk, 0.5, {.threads = 2}).derivative ==
        derivative_estimate(walk, 0.5).derivative);
}

TEST_CASE("each place that draws gets its own multiples") {
  // The mean follows m' = m + (p + 0.1 m) - 0.3 m + (1 + m / 150), so its slope s' = kept · s + 1.
  const RealProgram population = [](Real p, Rng& rng) {
    Real count = 5;
    for (int i = 0; i < 12; ++i) {
      const Real born = rng.sample(triad::Poisson(p + 0.1 * count));
      const Real died = rng.sample(triad::Binomial(count, 0.3));
      const Real moved = rng.sample(triad::Categorical(50 - count / 2, 50, 50 + count / 2));
      count += born - died + moved;
    }
    return count;
  };
  const double kept = 0.8 + 1.0 / 150;
  check_controlled(population, 2, (1 - std::pow(kept, 12)) / (1 - kept), 4);
}

TEST_CASE("an excess that no pilot has seen repaid is not used") {
  // In every pilot, the second draw's excess is a tiny multiple of the count, which would fit the
  // derivative perfectly.
  const RealProgram cube = [](Real p, Rng& rng) {
    const Real count = rng.sample(triad::Poisson(p));
    return pow(count, 3) + rng.sample(triad::Bernoulli(1e-12 * pow(count, 3)));
  };
  check_unbiased(derivative_estimate(cube, 2, {.samples = 20'000}), 3 * 4 + 6 * 2 + 1, 0.1);
}

TEST_CASE("nor is one that few pilots have, or whose sign varies") {
  static double chance = 0;
  chance = GENERATE(0.9, 0.99, 0.99999);
  const RealProgram overflow =
      PROGRAM(rng.sample(triad::Binomial(max(rng.sample(triad::Poisson(p)) - 5, 0), chance)));
  const RealProgram square = [](Real p, Rng& rng) {
    const Real y = pow(rng.sample(triad::Poisson(p)) - 3, 2);
    return y + rng.sample(triad::Bernoulli(1e-8 * y));
  };
  const double five_or_more = 1 - 7 * std::exp(-2);
  for (int seed = 0; seed < 10; ++seed) {
    check_unbiased(derivative_estimate(overflow, 2, {.seed = seed}), chance * five_or_more, 0.002);
    check_unbiased(derivative_estimate(square, 3, {.seed = seed}), 1, 0.02);
  }
}

TEST_CASE("a perfect fit does not claim an exact answer") {
  const RealProgram coins = [](Real p, Rng& rng) {
    const Real x = rng.sample(triad::Bernoulli(p));
    const Real y = rng.sample(triad::Bernoulli(0.2 + 0.37 * x));
    return y + rng.sample(triad::Bernoulli(1e-4 * x));
  };
  for (int seed = 0; seed < 20; ++seed)
    check_unbiased(derivative_estimate(coins, 0.3, {.seed = seed}), 0.3701, 0.002);
}

TEST_CASE("controlled intervals cover") {
  const RealProgram program = PROGRAM(workloads::LectureWalk{12}(p, rng));
  const double exact = workloads::LectureWalk{12}.exact(0.5);
  constexpr int calls = 200;
  double squares = 0;
  for (int seed = 0; seed < calls; ++seed) {
    const auto estimate = derivative_estimate(program, 0.5, {.samples = 8192, .seed = seed});
    squares += std::pow((estimate.derivative - exact) / estimate.standard_error, 2) / calls;
  }
  CHECK(std::abs(squares - 1) < allowed_errors * std::sqrt(2.0 / calls));
}
