#include <array>
#include <atomic>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>
#include <tuple>
#include <vector>

#include "checks.hpp"

using std::numbers::e;
using triad::Dual;
using triad::Method;
using triad::Reinforce;
using triad::Reparametrization;
using triad::TripleExpectation;

namespace {

const auto exponential = [](auto x) { return exp(x); };
const auto normal = [](auto mean, auto sd) { return triad::Normal(mean, sd); };
const auto coin = [](auto p) { return triad::Bernoulli(p); };

/// Calls check(expectation) for E[exp(Normal)] under each model.
void for_each_model(const triad::Options& options, const auto& check) {
  check(Reinforce(exponential, normal, options));
  check(Reparametrization(exponential, normal, options));
  check(TripleExpectation(exponential, normal, options));
}

}  // namespace

TEST_CASE("the log-normal mean and its gradient are e, under each model") {
  for_each_model(
      {.samples = 1'000'000, .seed = 1, .sampling = triad::Sampling::independent},
      []<class E>(const E& expectation) {
        static_assert(triad::DifferentiableExpectation<E> &&
                      triad::DifferentiableExpectation<E, double, double>);
        const triad::GradientEstimate estimate = expectation.gradient(0.5, 1);
        check_unbiased(estimate, 0, e, 0.01);
        check_unbiased(estimate, 1, e, 0.03);
        CHECK(std::abs(estimate.value - e) <= allowed_errors * estimate.value_standard_error);
        check_close(estimate.value_standard_error, std::sqrt(e * e * (e - 1) / 1e6), 1e-4);
        check_close(expectation(0.5, 1), estimate.value);
        CHECK(!estimate.biased);
      });
  static_assert(!triad::DifferentiableExpectation<decltype(exponential)>);
}

TEST_CASE("a seed repeats on any number of threads, and without one each call draws afresh") {
  for_each_model({.samples = 20'001, .seed = 7}, [](auto expectation) {
    const auto first = expectation.gradient(0.5, 1);
    expectation.options().threads = 2;
    CHECK(expectation.gradient(0.5, 1).gradient == first.gradient);
    CHECK(expectation.gradient(0.5, 1).standard_error == first.standard_error);

    expectation.options().seed = triad::no_seed;
    const auto copy = expectation;
    CHECK(expectation(0.5, 1) != expectation(0.5, 1));
    CHECK(expectation(0.5, 1) != copy(0.5, 1));

    std::mt19937 engine(3);
    expectation.options().generator = std::ref(engine);
    const double from_engine = expectation(0.5, 1);
    CHECK(expectation(0.5, 1) != from_engine);
    engine.seed(3);
    CHECK(expectation(0.5, 1) == from_engine);
  });
}

TEST_CASE("on dual numbers an expectation passes its derivative on") {
  for_each_model({.samples = 10'000, .seed = 1}, [](const auto& expectation) {
    const Dual t(0.5, 1);
    const Dual outer = log(expectation(t, 4 * t * t));
    const auto inner = expectation.gradient(0.5, 1);
    check_close(outer.value(), std::log(inner.value));
    check_close(outer.delta(), (inner.gradient[0] + 4 * inner.gradient[1]) / inner.value, 1e-10);
    check_close(expectation(0.5, Dual(1, 1)).delta(), inner.gradient[1], 1e-10);
  });
}

TEST_CASE("the mean of the empirical distribution has the expectation's derivative") {
  for_each_model({.samples = 1000, .seed = 1, .threads = 2}, [](const auto& expectation) {
    const auto draws = empirical_predistribution(expectation, 0.5, 1);
    REQUIRE(draws.size() == 1000);
    check_close(draws.mean(exponential), expectation(0.5, 1));
    check_close(empirical_distribution(expectation, 0.5, 1).atoms()[7], std::exp(draws.atoms()[7]));
    const Dual mean = empirical_distribution(expectation, Dual(0.5, 2), Dual(1, -1)).mean();
    check_close(mean.delta(), expectation(Dual(0.5, 2), Dual(1, -1)).delta(), 1e-10);
  });
  const TripleExpectation discrete([](int k) { return 3 * k; }, coin,
                                   {.samples = 10'000, .seed = 1});
  check_close(empirical_distribution(discrete, Dual(0.3, 1)).mean().delta(), 3, 0.03);
}

TEST_CASE("Reinforce calls its black box once a sample, and its standard error is the true one") {
  std::atomic<int> calls = 0;
  const auto f = [&](double x) {
    ++calls;
    return x > 0 ? 101.0 : 100.0;
  };
  const double exact = std::exp(-0.045) / std::sqrt(2 * std::numbers::pi);
  constexpr int repeats = 4000;
  double sum = 0;
  double squares = 0;
  double claimed = 0;
  for (int seed = 0; seed < repeats; ++seed) {
    const auto estimate = Reinforce(f, normal, {.samples = 40, .seed = seed}).gradient(0.3, 1);
    sum += estimate.gradient[0] - exact;
    squares += std::pow(estimate.gradient[0] - exact, 2);
    claimed += std::pow(estimate.standard_error[0], 2);
  }
  CHECK(calls == 40 * repeats);
  CHECK(std::abs(sum) <= allowed_errors * std::sqrt(squares));
  CHECK(std::sqrt(squares) / repeats < 0.001);
  check_close(claimed / squares, 1, 0.06);

  const auto plain = Reinforce(f, normal, {.seed = 1, .method = Method::reinforce_without_baseline})
                         .gradient(0.3, 1);
  check_unbiased(plain, 0, exact, 1.1);
  CHECK(plain.standard_error[0] > 0.9);
}

TEST_CASE("a vectorised f gives the black box's estimate, whether or not its lanes agree") {
  int calls = 0;
  const auto f = [&](auto x) {
    ++calls;
    if (x > 2) return std::array{x, x};
    return std::array{exp(x), x * x};
  };
  const triad::Options options{.samples = 10'001, .seed = 1};
  const auto in_lanes = Reinforce(triad::vectorised(f), normal, options).jacobian(-0.5, 1);
  CHECK(calls < 4000);
  const auto singly = Reinforce(f, normal, options).jacobian(-0.5, 1);
  for (std::size_t i = 0; i < 4; ++i)
    check_close(in_lanes.jacobian[i / 2][i % 2], singly.jacobian[i / 2][i % 2]);
}

TEST_CASE("a vectorised f does not truncate its draw for an overload on int") {
  struct Overloaded {
    static double same(int k) { return k; }
    static double same(double x) { return x; }
  };
  const auto f = triad::vectorised([](auto x) { return Overloaded::same(x); });
  check_unbiased(Reinforce(f, normal, {.seed = 1}).gradient(0.5, 0.01), 0, 1, 0.02);
}

TEST_CASE("Reparametrization gives the same samples where its lanes disagree") {
  const auto f = [](auto x) { return x * x; };
  const auto make = [](auto low, auto high) {
    return triad::TransformedDistribution(triad::Normal(0, 1),
                                          [=](auto z) { return z > 3 ? high * z : low + z; });
  };
  const auto in_lanes = Reparametrization(f, make, {.samples = 50'001, .seed = 1}).gradient(1, 2);
  const auto singly =
      Reparametrization(f, make, {.samples = 50'001, .seed = 1, .lanes = false}).gradient(1, 2);
  check_close(in_lanes.gradient[1], singly.gradient[1]);
  check_close(in_lanes.standard_error[0], singly.standard_error[0]);
}

TEST_CASE("Reinforce takes a score function, and then any sampler") {
  const auto score = [](double x, double mean, double sd) {
    const double z = (x - mean) / sd;
    return std::tuple(z / sd, (z * z - 1) / sd);
  };
  const triad::Options options{.samples = 200'000, .seed = 1};
  const auto by_hand = Reinforce(exponential, normal, score, options).gradient(0.5, 1);
  check_close(by_hand.gradient[1],
              Reinforce(exponential, normal, options).gradient(0.5, 1).gradient[1], 1e-10);

  const auto standard = [](double mean, double sd) { return std::normal_distribution(mean, sd); };
  const Reinforce on_random(exponential, standard, score, options);
  check_unbiased(on_random.gradient(0.5, 1), 0, e, 0.03);
  check_close(on_random(Dual(0.5, 2), 1).delta(), 2 * on_random.gradient(0.5, 1).gradient[0]);

  const auto short_score = [](double x, double mean, double /*sd*/) { return x - mean; };
  check_throws<triad::ArgumentError>(
      [&] { return Reinforce(exponential, standard, short_score).gradient(0.5, 1); },
      "is 1, but must be 2");
  const auto wrong = [](double x, double mean, double /*sd*/) {
    return std::array{x - mean, x * x};
  };
  check_throws<triad::Refusal>(
      [&] { return Reinforce(exponential, standard, wrong, options).gradient(0.5, 1); },
      "averages");
}

TEST_CASE("parameters mix scalars and vectors, and results may be vectors") {
  const auto make = [](const auto& scale, const auto& rates) {
    return triad::Independent(rates,
                              [&](const auto& rate) { return triad::Poisson(scale * rate); });
  };
  const auto f = [](const auto& x, double shift) { return std::array{x[0] * x[1], x[1] + shift}; };
  const auto check = [&](const auto& unbound) {
    const auto expectation = unbound.bind(10.0);
    const std::vector rates{1.0, 1.5};
    const auto estimate = expectation.jacobian(2, rates);
    const std::array exact{std::array{6.0, 6.0, 4.0}, std::array{1.5, 0.0, 2.0}};
    const auto product = expectation.vjp(std::array{1, -2}, 2, rates);
    for (std::size_t j = 0; j < 3; ++j) {
      for (std::size_t i = 0; i < 2; ++i) check_unbiased(estimate.row(i), j, exact[i][j], 0.1);
      check_unbiased(product, j, exact[0][j] - 2 * exact[1][j], 0.1);
    }
    check_close(expectation(2, rates)[1], 13, 0.01);
    check_throws<triad::ArgumentError>([&] { return expectation.vjp(std::array{1}, 2, rates); },
                                       "size of v");
  };
  check(Reinforce(f, make, {.samples = 100'000, .seed = 1}));
  check(TripleExpectation(f, make, {.samples = 100'000, .seed = 1}));
}

TEST_CASE("more parameters than one pass of Reparametrization takes") {
  const auto make = [](const auto& means) {
    return triad::MvNormal(means, triad::StandardDeviations(std::vector(40, 0.1)));
  };
  const auto f = [](const auto& x) { return x[0] * x[39] + x[17]; };
  const auto estimate = Reparametrization(f, make, {.seed = 1}).gradient(std::vector(40, 3.0));
  for (std::size_t j = 0; j < 40; ++j)
    check_unbiased(estimate, j, j == 17 ? 1 : j % 39 == 0 ? 3 : 0, 0.002);
}

TEST_CASE("TripleExpectation takes native control flow, doubles and triad::Real") {
  const auto binomial = [](auto p) { return triad::Binomial(2, p); };
  const auto on_doubles = [](double x) { return std::vector{x > 1 ? 5.0 : 0.0, std::pow(x, 2)}; };
  const auto estimate = TripleExpectation(on_doubles, binomial, {.seed = 1}).jacobian(0.3);
  check_unbiased(estimate.row(0), 0, 3, 0.05);
  check_unbiased(estimate.row(1), 0, 3.2, 0.05);
  const auto on_real = [](triad::Real x) { return x * x; };
  check_unbiased(TripleExpectation(on_real, binomial, {.seed = 1}).gradient(0), 0, 2, 0);
  check_unbiased(Reparametrization(on_real, normal, {.seed = 1}).gradient(1, 2), 1, 4, 0.1);
}

TEST_CASE("reparametrize gives a base free of the parameters, and users can build their own") {
  const auto transformed = triad::reparametrize(triad::Normal(Dual(3, 1), 2));
  CHECK(transformed.base().variance() == 1);
  CHECK(fmt::format("{}", transformed.transformation()(0.5)) == "4 + 1ε");
  std::mt19937 first(1);
  std::mt19937 second(1);
  CHECK(triad::sample(triad::reparametrize(triad::Gamma(2, 3)), first) ==
        triad::sample(triad::Gamma(2, 3), second));

  const auto pareto = [](auto least) {
    return triad::TransformedDistribution(triad::Exponential(5),
                                          [least](auto wait) { return least * exp(wait); });
  };
  const Reparametrization mean([](auto x) { return x; }, pareto, {.seed = 1});
  check_unbiased(mean.gradient(2), 0, 1.25, 0.005);
  CHECK(triad::sample(pareto(2.0), first) > 2);
}

TEST_CASE("an expectation refuses what would be biased, and names bad input") {
  const auto identity = [](auto x) { return x; };
  const auto uniform = [](auto p) { return triad::Uniform(0, p); };
  check_throws<triad::Refusal>([&] { return Reinforce(identity, uniform).gradient(1); }, "support");
  check_close(Reinforce(identity, uniform, {.seed = 1})(1), 0.5, 0.01);
  check_throws<triad::Refusal>([&] { return Reinforce(identity, coin).gradient(0); }, "support");
  const auto kinked = [](auto p) { return triad::Bernoulli(p > 0 ? 0.7 : 0.2); };
  check_throws<triad::Refusal>([&] { return Reinforce(identity, kinked).gradient(0); },
                               "threshold");

  const auto step = [](Dual x) { return x > 0 ? 1.0 : 0.0; };
  check_throws<triad::Refusal>([&] { return Reparametrization(step, normal).gradient(0.3, 1); },
                               "boundary term");
  const Reparametrization sign([](Dual x) { return x / abs(x); }, normal);
  check_throws<triad::Refusal>([&] { return sign.gradient(0.3, 1); }, "boundary term");
  check_throws<triad::Refusal>([&] { empirical_distribution(sign, Dual(0.3, 1), 1); },
                               "boundary term");
  const Dual outside(2, 1);
  check_throws<triad::ProgramError>(
      [&] { return Reparametrization([&](Dual x) { return outside * x; }, normal).gradient(1, 1); },
      "captured");

  const Reinforce mean(exponential, normal);
  check_estimate_throws<triad::ProgramError>(
      [](triad::Real p, triad::Rng& /*rng*/) { return Reinforce(exponential, normal)(p, 1); }, 0.5,
      "inside a program");
  check_throws<triad::ArgumentError>([&] { mean(0, -1); }, "Normal: sd is -1");
  check_throws<triad::ArgumentError>([&] { mean(NAN, 1); }, "Reinforce: a parameter is nan");
  check_throws<triad::ProgramError>([&] { mean(1000, 1); }, "f's result is inf");
  check_throws<triad::ArgumentError>(
      [&] { return Reinforce(exponential, normal, {.samples = 1})(0, 1); }, "samples is 1");
  const auto ragged = [](double x) { return std::vector<double>(x > 0 ? 1 : 2); };
  check_throws<triad::ProgramError>([&] { return Reinforce(ragged, normal)(0, 1); },
                                    "number of results");
}

TEST_CASE("independent draws that round to an end of their support keep their scores") {
  const auto make = [](const auto& shapes) {
    return triad::Independent(shapes, [](auto a) { return triad::Beta(a, 0.01); });
  };
  const Reinforce first([](const std::vector<double>& x) { return x[0]; }, make,
                        {.samples = 200'000, .seed = 1});
  check_unbiased(first.gradient(std::vector{1.0}), 0, 0.01 / 1.01 / 1.01, 5e-4);
}

TEST_CASE("a dual number that f captured is noticed, on a rare branch too") {
  const Dual t(3, 1);
  const Reinforce above([&](double x) { return x > t ? 1.0 : 0.0; }, normal, {.seed = 1});
  check_throws<triad::Refusal>([&] { return above(t, 1); }, "boundary term");
  const auto either = [](auto mean) { return triad::Normal(mean > 1 ? mean : 2 * mean, 1); };
  check_close(Reinforce([](double x) { return x; }, either, {.seed = 1})(t).delta(), 1, 0.03);
  const Reparametrization excess([&](Dual x) { return max(x - t, 0); }, normal, {.seed = 1});
  check_throws<triad::ProgramError>([&] { return excess.gradient(0, 1); }, "captured");
}

TEST_CASE("a black box may call an expectation of its own, and take constants in two steps") {
  const Reinforce inner([](double x, double a, double b) { return a * x + b; }, coin,
                        {.samples = 2});
  const Reinforce outer([&](double x) { return inner.bind(3.0).bind(1.0)(x); }, coin, {.seed = 1});
  check_close(outer(Dual(0.5, 1)).delta(), 3, 0.001);
  const auto slow = [](auto a) { return triad::Bernoulli(a / 1e14); };
  check_throws<triad::Refusal>([&] { return Reinforce(exponential, slow).gradient(1e14); },
                               "support");
}
