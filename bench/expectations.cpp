// The gradient of E[exp(Normal(0.5, 1))] in both parameters, by each expectation object. `runs` is
// the time per sample in yardstick runs.
#include <array>
#include <cstdint>
#include <utility>

#include <benchmark/benchmark.h>

#include <triad/triad.hpp>

#include "timing.hpp"
#include "yardsticks.hpp"

namespace {

template <class Expectation>
void lognormal(benchmark::State& state, Expectation expectation) {
  const std::int64_t samples = expectation.options().samples = state.range(0);
  const std::int64_t calls = 2'000'000 / samples;
  triad::GradientEstimate estimate;
  const auto [runs, seconds] = median_trial(state, [&] {
    const double yardstick = yardsticks::seconds_per_run(yardsticks::lognormal, 0.5, 1'000'000);
    const double sample = seconds_each(calls, [&] { estimate = expectation.gradient(0.5, 1); }) /
                          static_cast<double>(samples);
    return std::pair(sample / yardstick, sample);
  });
  state.counters["runs"] = runs;
  state.counters["sample_ns"] = 1e9 * seconds;
  state.counters["variance_mean"] = estimate.variance[0];
  state.counters["variance_sd"] = estimate.variance[1];
}

constexpr auto exponential = [](auto x) { return exp(x); };
constexpr auto normal = [](auto mean, auto sd) { return triad::Normal(mean, sd); };
constexpr auto score = [](double x, double mean, double sd) {
  const double z = (x - mean) / sd;
  return std::array{z / sd, (z * z - 1) / sd};
};

#define LOGNORMAL(...)                      \
  BENCHMARK_CAPTURE(lognormal, __VA_ARGS__) \
      ->ArgName("samples")                  \
      ->Arg(100)                            \
      ->Arg(10'000)                         \
      ->Arg(1'000'000)                      \
      ->Iterations(5)                       \
      ->Unit(benchmark::kMillisecond)

LOGNORMAL(reinforce, triad::Reinforce(exponential, normal));
LOGNORMAL(reinforce_vectorised, triad::Reinforce(triad::vectorised(exponential), normal));
LOGNORMAL(reinforce_with_score, triad::Reinforce(exponential, normal, score));
LOGNORMAL(reparametrization, triad::Reparametrization(exponential, normal));
LOGNORMAL(triples, triad::TripleExpectation(exponential, normal));

}  // namespace
