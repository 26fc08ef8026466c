#include <cmath>
#include <numbers>
#include <random>
#include <vector>

#include "checks.hpp"

using triad::Bernoulli;
using triad::Dual;
using triad::Method;
using triad::Real;
using triad::Refusal;
using triad::Rng;

namespace {

// Its mean square is 2 · scale².
const auto rayleigh = triad::define_by_sampler(
    [](auto& generator, double scale) {
      return scale * std::sqrt(-2 * std::log(generator.uniform()));
    },
    [](auto x, auto scale) { return log(x / (scale * scale)) - x * x / (2 * scale * scale); });

const auto rayleigh_by_cdf = triad::define_by_cdf(
    [](auto x, auto scale) { return -expm1(-x * x / (2 * scale * scale)); }, 0);

// Geometric on the even numbers.
const auto evens =
    triad::define_by_discrete_cdf([](auto x, auto p) { return 1 - pow(1 - p, floor(x / 2) + 1); });

const auto choice = triad::define_by_sampler(
    [](auto& generator, const std::vector<double>& weights) {
      return std::discrete_distribution(weights.begin(), weights.end())(generator);
    },
    [](auto x, const auto& weights) { return log(weights[x] / (weights[0] + weights[1])); });

void check_slope(RealProgram program, double p, double exact, double largest_error,
                 Method method = Method::triples) {
  const auto estimate =
      triad::derivative_estimate(program, p, {.samples = 50'000, .seed = 1, .method = method});
  check_unbiased(estimate, exact, largest_error);
  CHECK(!estimate.biased);
}

}  // namespace

TEST_CASE("a sampler and a log density, in a program whose other draws jump") {
  // The scale is p or 2p, so the mean is 100 + 2p²(1 + 3p).
  const auto program = [](auto p, auto& rng) {
    return 100 + pow(rng.sample(rayleigh(p * (1 + rng.sample(Bernoulli(p))))), 2);
  };
  for (const Method method : {Method::triples, Method::reinforce}) {
    check_both_kinds(program, 0.5, 6.5, 0.13, {.samples = 50'000, .method = method});
  }
  CHECK_THROWS_AS(triad::derivative_estimate(program, 0.5, {.method = Method::pathwise}), Refusal);
  check_slope(PROGRAM(rng.sample(rayleigh(p)) > 1), 1, std::exp(-0.5), 0.004);
  check_slope(PROGRAM(rng.sample(choice(std::vector{p, Real(1)}))), 1, -0.25, 0.001);
  check_close(rayleigh(Dual(2, 1)).log_density(2).delta(), -0.5);

  const triad::Reinforce square([](double x) { return x * x; }, rayleigh,
                                {.samples = 50'000, .seed = 1});
  check_unbiased(square.gradient(1.5), 0, 6, 0.1);
}

TEST_CASE("a sampler whose score would mislead is refused") {
  static const auto up_to = [](auto& generator, double top) { return top * generator.uniform(); };
  check_estimate_throws<Refusal>(PROGRAM(rng.sample(triad::define_by_sampler(
                                     up_to, [](auto /*x*/, auto top) { return -log(top); })(p))),
                                 2, "averages");
  check_estimate_throws<Refusal>(
      PROGRAM(rng.sample(triad::define_by_sampler(
          up_to, [](auto x, auto top) { return x < top ? -log(top) : -INFINITY; })(p))),
      2, "end of the support");
  check_estimate_throws<triad::ArgumentError>(
      PROGRAM(rng.sample(
          triad::define_by_sampler(up_to, [](auto x, auto top) { return log(-x * top); })(p))),
      2, "own draw");
  check_estimate_throws<Refusal>(PROGRAM(rng.sample(rayleigh(p)) > p), 1, "boundary term");
  check_estimate_throws<Refusal>(PROGRAM(p * triad::stop_gradient(rng.sample(rayleigh(p)))), 1,
                                 "stop_gradient");
}

TEST_CASE("a continuous CDF alone") {
  const auto program = [](auto p, auto& rng) {
    return pow(rng.sample(rayleigh_by_cdf(p * (1 + rng.sample(Bernoulli(p))))), 2);
  };
  check_both_kinds(program, 0.5, 6.5, 0.08, {.samples = 10'000});
  check_close(rayleigh_by_cdf(Dual(2, 1)).transform(0.3).delta(), std::sqrt(-2 * std::log(0.7)));
  CHECK(rayleigh_by_cdf(2).cdf(-1) == 0);

  // The support may move, and be the whole line.
  check_slope(
      PROGRAM(rng.sample(triad::define_by_cdf([](auto x, auto top) { return x / top; }, 0)(p))), 3,
      0.5, 0.002);
  check_slope(
      PROGRAM(rng.sample(triad::define_by_cdf([](auto x, auto at) { return sigmoid(x - at); })(p))),
      -1e6, 1, 1e-9);
  const triad::Reparametrization square([](Dual x) { return x * x; }, rayleigh_by_cdf, {.seed = 1});
  check_unbiased(square.gradient(1.5), 0, 6, 0.07);
}

TEST_CASE("a CDF with a moving gap, an atom or too little mass is refused") {
  static const auto gap = triad::define_by_cdf(
      [](auto x, auto share) {
        return share * clamp(x, 0, 1) + (1 - share) * clamp(x - 1.1, 0, 1);
      },
      0, 2.1);
  check_estimate_throws<Refusal>(PROGRAM(rng.sample(gap(p))), 0.3, "flat");
  static const auto far_apart = triad::define_by_cdf([](auto x, auto share) {
    return share * triad::Normal(0, 1).cdf(x) + (1 - share) * triad::Normal(14, 1).cdf(x);
  });
  check_estimate_throws<Refusal>(PROGRAM(rng.sample(far_apart(p))), 0.3, "flat");
  static const auto atom = triad::define_by_cdf(
      [](auto x, auto share) { return share * x + (x > 0.5 ? 1 - share : 0.0); }, 0, 1);
  check_estimate_throws<Refusal>(PROGRAM(rng.sample(atom(p))), 0.3, "smoothly");
  static const auto half =
      triad::define_by_cdf([](auto x, auto rate) { return -expm1(-rate * x) / 2; }, 0);
  check_estimate_throws<triad::ArgumentError>(PROGRAM(rng.sample(half(p))), 1,
                                              "is 0.5, but must be 1");
}

TEST_CASE("a valley is found whatever its scale, place and weight") {
  static const auto mixture = triad::define_by_cdf([](auto x, auto share, auto at, auto sd) {
    return (1 - share) * triad::Normal(at, sd).cdf(x) +
           share * triad::Normal(at + 20 * sd, sd).cdf(x);
  });
  for (const double share : {0.0, 0.0005, 0.3, 1.0}) {
    CAPTURE(share);
    check_estimate_throws<Refusal>(PROGRAM(rng.sample(mixture(p, 1e5, 1))), share, "flat");
    check_estimate_throws<Refusal>(PROGRAM(rng.sample(mixture(p, 1e-7, 1e-9))), share, "flat");
  }
  // Here no mass crosses it, and in a heavy tail there is none.
  check_slope(PROGRAM(rng.sample(mixture(0.3, p, 1))), 5, 1, 1e-9);
  check_slope(PROGRAM(rng.sample(mixture(0.3, 0, p))), 1e-3, 6, 0.05);
  check_slope(PROGRAM(log1p(rng.sample(triad::define_by_cdf(
                  [](auto x, auto shape) { return 1 - pow(1 + x, -shape); }, 0)(p)))),
              0.25, -16, 0.1);

  static const auto inflated = triad::define_by_discrete_cdf([](auto x, auto share, auto rate) {
    return share + (1 - share) * triad::Poisson(rate).cdf(x);
  });
  for (const double share : {0.0, 0.3}) {
    check_estimate_throws<Refusal>(PROGRAM(rng.sample(inflated(p, 50))), share,
                                   "define_by_discrete_cdf");
  }
  check_slope(PROGRAM(rng.sample(inflated(p, 30))), 0.3, -30, 0.2, Method::reinforce);
  check_slope(PROGRAM(rng.sample(inflated(p, 3))), 0.3, -3, 0.03);
  check_slope(PROGRAM(rng.sample(inflated(0.3, p))), 30, 0.7, 0.003);
}

TEST_CASE("a user's distribution that captured the parameter is refused") {
  const RealProgram sampled = [](Real p, Rng& rng) {
    return rng.sample(
        triad::define_by_sampler([&](auto& generator) { return generator.uniform() < p ? 1 : 0; },
                                 [](auto /*x*/) { return 0; })());
  };
  check_estimate_throws<Refusal>(sampled, 0.3, "boundary term");
  const auto make = [](Dual rate) {
    return triad::define_by_cdf([rate](Dual x) { return -expm1(-rate * x); }, 0)();
  };
  check_throws<triad::ProgramError>(
      [&] { return triad::Reparametrization([](Dual x) { return x; }, make).gradient(2); },
      "captured");
}

TEST_CASE("enumerating a discrete CDF finds mass that appears far out, and refuses a lost tail") {
  const RealProgram far_out = PROGRAM(rng.sample(triad::define_by_discrete_cdf(
      [](auto x, auto share) { return x < 100 ? 1 - share : 1.0; })(p)));
  CHECK(triad::exact_derivative(far_out, 0).derivative == 100);
  const RealProgram growing = PROGRAM(pow(p, rng.sample(evens(0.5)) / 2));
  check_close(triad::exact_derivative(growing, 1).derivative, 1);
  check_throws<Refusal>([&] { triad::exact_derivative(growing, 1.9); },
                        "differences of a user's CDF");
}

TEST_CASE("a discrete CDF alone, with holes in its support") {
  // The mean is 2(1 - q) / q, for q = 0.5 or 0.25, and then for q = p.
  const auto program = [](auto p, auto& rng) {
    return rng.sample(evens(0.5 - rng.sample(Bernoulli(p)) / 4)) + rng.sample(evens(p));
  };
  for (const Method method : {Method::triples, Method::reinforce}) {
    check_both_kinds(program, 0.4, 4 - 12.5, 0.35, {.samples = 20'000, .method = method});
  }
  check_close(triad::exact_derivative(PROGRAM(rng.sample(evens(p))), 0.4).derivative, -12.5, 1e-11);
  check_close(evens(0.4).density(2), 0.24);
  CHECK(evens(0.4).density(1) + evens(0.4).density(2.5) == 0);
  check_estimate_throws<Refusal>(PROGRAM(rng.sample(evens(p))), 1, "probability 0");
}

TEST_CASE("one draw names its own method") {
  // A threshold on noise needs the score, while the count keeps its jumps.
  const auto program = [](auto p, auto& rng) {
    const auto count = rng.sample(triad::Poisson(p));
    const auto x = rng.sample(triad::Normal(p, 1), Method::reinforce);
    return count * (x > 0) + rng.sample(triad::Binomial(count, 0.5 * p), Method::reinforce);
  };
  const triad::Normal standard(0, 1);
  check_both_kinds(program, 0.3, standard.cdf(0.3) + 0.3 * standard.density(0.3) + 0.3, 0.01);
  check_slope(
      PROGRAM(rng.sample(triad::Uniform(0, p), Method::pathwise) * rng.sample(Bernoulli(p))), 0.4,
      0.4, 0.005, Method::reinforce);
  check_slope(PROGRAM(rng.sample(Bernoulli(p), Method::reinforce) ? rng.sample(Bernoulli(p)) : 0.0),
              0.4, 0.8, 0.005);
  check_estimate_throws<Refusal>(PROGRAM(rng.sample(Bernoulli(p), Method::pathwise)), 0.4,
                                 "pathwise");
  check_estimate_throws<triad::ArgumentError>(
      PROGRAM(rng.sample(Bernoulli(p), Method::finite_difference)), 0.4, "rng.sample: method");
}

TEST_CASE("straight-through and Gumbel-softmax say that they are biased") {
  // The slope of x³ at the draw, 3x², has the mean 3p, where the truth is 1.
  const auto whole = triad::derivative_estimate(PROGRAM(pow(rng.sample(Bernoulli(p)), 3)), 0.2,
                                                {.method = Method::straight_through});
  const auto one = triad::derivative_estimate(
      PROGRAM(pow(rng.sample(Bernoulli(p), Method::straight_through), 3)), 0.2);
  for (const auto& estimate : {whole, one}) {
    check_unbiased(estimate, 0.6, 0.015);
    CHECK(estimate.biased);
  }

  // At temperature 1 the share is sigmoid(logit + L) for a logistic L, and its mean slope at 0 is
  // 1/6.
  const auto soft = [](auto p, auto& rng) {
    return rng.sample(triad::GumbelSoftmax(triad::BernoulliLogit(p), 1))[1];
  };
  const auto relaxed = triad::derivative_estimate(soft, 0);
  check_unbiased(relaxed, 1.0 / 6, 0.001);
  CHECK(relaxed.biased);
  const auto hard = triad::derivative_estimate(
      PROGRAM(rng.sample(triad::GumbelSoftmax(triad::Categorical(1, 0, exp(p)), 1).hard())[2]), 0,
      {.sampling = triad::Sampling::independent});
  check_unbiased(hard, 1.0 / 6, 0.001);
  check_close(hard.value_standard_error, 0.005, 1e-5);
}
