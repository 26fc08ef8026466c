// The time of a differentiated draw as its parameter grows.
#include <cmath>

#include <benchmark/benchmark.h>

#include <triad/triad.hpp>

#include "timing.hpp"

namespace {

template <class Program>
void draw(benchmark::State& state, const Program& program) {
  constexpr int samples = 20'000;
  const double mean = std::pow(10.0, state.range(0));
  const double seconds = median_trial(state, [&] {
    return seconds_for([&] {
      benchmark::DoNotOptimize(triad::derivative_estimate(program, mean, {.samples = samples}));
    });
  });
  state.counters["draw_ns"] = 1e9 * seconds / samples;
}

constexpr auto poisson = [](auto mean, auto& rng) { return rng.sample(triad::Poisson(mean)); };
constexpr auto geometric = [](auto mean, auto& rng) {
  return rng.sample(triad::Geometric(1 / (1 + mean)));
};
constexpr auto binomial = [](auto mean, auto& rng) {
  const double n = 4 * triad::stop_gradient(mean);
  return rng.sample(triad::Binomial(n, mean / n));
};

#define DRAW(name)                    \
  BENCHMARK_CAPTURE(draw, name, name) \
      ->ArgName("log10_mean")         \
      ->DenseRange(0, 7)              \
      ->Arg(12)                       \
      ->Iterations(3)                 \
      ->Unit(benchmark::kMillisecond)

DRAW(poisson);
DRAW(binomial);
DRAW(geometric);

}  // namespace
