// The time of one draw from each distribution: in a program with its derivative, from
// triad::sample, and from <random>. Each builds its distribution anew for every draw.
#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <type_traits>

#include <benchmark/benchmark.h>

#include <triad/triad.hpp>

#include "timing.hpp"

namespace {

constexpr std::int64_t draws = 200'000;
constexpr int draws_per_run = 10;

template <class X>
auto first_of(const X& x) {
  if constexpr (triad::Operand<X>) {
    return x;
  } else {
    return x[0];
  }
}

double seconds_per_draw(double p, const auto& draw) {
  std::mt19937_64 engine;
  const volatile double opaque = p;
  return seconds_each(draws, [&] { benchmark::DoNotOptimize(draw(opaque, engine)); });
}

template <class Make, class Standard>
void catalogue(benchmark::State& state, double parameter, const Make& make,
               const Standard& standard) {
  const auto program = [&](auto p, auto& rng) {
    for (int i = 0; i < draws_per_run; ++i) rng.accumulate(first_of(rng.sample(make(p))));
    return 0;
  };
  const auto seconds = median_trial(state, [&] {
    std::array<double, 3> each{};
    each[0] = seconds_for([&] {
                benchmark::DoNotOptimize(triad::derivative_estimate(
                    program, parameter, {.samples = draws / draws_per_run}));
              }) /
              draws;
    each[1] = seconds_per_draw(
        parameter, [&](double p, auto& engine) { return triad::sample(make(p), engine); });
    if constexpr (!std::is_null_pointer_v<std::invoke_result_t<Standard, double>>) {
      each[2] =
          seconds_per_draw(parameter, [&](double p, auto& engine) { return standard(p)(engine); });
    }
    return each;
  });
  state.counters["program_ns"] = 1e9 * seconds[0];
  state.counters["sample_ns"] = 1e9 * seconds[1];
  if (seconds[2] > 0) state.counters["std_ns"] = 1e9 * seconds[2];
}

#define DRAW(Name, arguments, at, standard)                                                      \
  BENCHMARK_CAPTURE(                                                                             \
      catalogue, Name, at, []([[maybe_unused]] const auto& p) { return triad::Name arguments; }, \
      []([[maybe_unused]] double p) { return standard; })                                        \
      ->Iterations(3)                                                                            \
      ->Unit(benchmark::kMillisecond)

// clang-format off
DRAW(Bernoulli, (p), 0.3, std::bernoulli_distribution(p));
DRAW(BernoulliLogit, (p), 0.3, nullptr);
DRAW(Binomial, (20, p), 0.3, std::binomial_distribution(20, p));
DRAW(Categorical, (p, 1, 2, 3), 0.5, std::discrete_distribution({p, 1.0, 2.0, 3.0}));
DRAW(CategoricalLogit, (p, 1, 2, 3), 0.5, nullptr);
DRAW(DiscreteUniform, (1, 6), 6, std::uniform_int_distribution(1, static_cast<int>(p)));
DRAW(Geometric, (p), 0.3, std::geometric_distribution(p));
DRAW(Hypergeometric, (30, 70, 20), 0, nullptr);
DRAW(Multinomial, (20, std::array{p, p + 1, p + 2}), 0.5, nullptr);
DRAW(NegativeBinomial, (5, p), 0.4, std::negative_binomial_distribution(5, p));
DRAW(Poisson, (p), 5, std::poisson_distribution(p));
DRAW(Beta, (p, 3), 2, nullptr);
DRAW(Dirichlet, (p, 3, 4), 2, nullptr);
DRAW(Exponential, (p), 2, std::exponential_distribution(p));
DRAW(Gamma, (p, 1), 2.5, std::gamma_distribution(p));
DRAW(Gumbel, (p, 1), 0.5, std::extreme_value_distribution(p));
DRAW(Laplace, (p, 1), 0.5, nullptr);
DRAW(Logistic, (p, 1), 0.5, nullptr);
DRAW(LogNormal, (p, 1), 0.5, std::lognormal_distribution(p));
DRAW(MvNormal, (std::array{p, p}, std::array{std::array{1.0, 0.5}, std::array{0.5, 1.0}}), 0.5, nullptr);
DRAW(Normal, (p, 1), 0.5, std::normal_distribution(p));
DRAW(StudentT, (p), 5, std::student_t_distribution(p));
DRAW(TruncatedNormal, (p, 1, 0, 2), 0.5, nullptr);
DRAW(Uniform, (0, p), 2, std::uniform_real_distribution(0.0, p));
DRAW(Weibull, (p, 1), 1.5, std::weibull_distribution(p));
// clang-format on

}  // namespace
