// Whole calls of each feature on triad::Real, at a small size and at 10 and 100 times that.
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <benchmark/benchmark.h>

#include <triad/report.hpp>
#include <triad/triad.hpp>

#include "workloads.hpp"

namespace {

using triad::Real;
using triad::Rng;
using Reals = std::span<const Real>;

auto walk_of(int steps) {
  return [steps](Real p, Rng& rng) -> Real { return workloads::LectureWalk{steps}(p, rng); };
}

auto steps_with_if(int size) {
  const auto walk = [&](Real p, Rng& rng) -> Real {
    return workloads::LectureWalkWithIf{{10 * size}}(p, rng);
  };
  return triad::derivative_estimate(walk, 0.5, {.samples = 2048});
}

auto steps_to_a_barrier(int size) {
  const auto crosses = [&](Real drift, Rng& rng) -> Real {
    Real x = 0;
    for (int i = 0; i < 10 * size && x < size; ++i) x += rng.sample(triad::Normal(drift, 1));
    return x < size ? 0 : 1;
  };
  return triad::derivative_estimate(crosses, 0.1, {.samples = 2048});
}

auto events_of_a_process(int size) {
  const auto population = [&](Real death, Rng& rng) -> Real {
    triad::ReactionNetwork<Real> network(1);
    network.add({}, {0}, 1.0).add({0}, {}, death);
    return rng.sample(network.path({0}, {10.0 * size})).state(0, 0);
  };
  return triad::derivative_estimate(population, 0.1, {.samples = 2048});
}

auto steps_of_a_long_run(int size) {
  const auto step = [](Real& length, Real p, Rng& rng) -> Real {
    const Real arrival = rng.sample(triad::Bernoulli(p));
    return length = max(length + arrival - rng.sample(triad::Bernoulli(0.6)), 0);
  };
  return triad::long_run_estimate(0, step, 0.3, {.samples = 100'000 * std::int64_t{size}});
}

Real squared_misses(Reals rates, Rng& rng) {
  for (const Real& rate : rates) rng.accumulate(pow(rng.sample(triad::Poisson(rate)) - 5, 2));
  return 0;
}

auto parameters_of_a_gradient(int size) {
  const std::vector<double> rates(10 * static_cast<std::size_t>(size), 3);
  return triad::gradient_estimate(squared_misses, rates, {.samples = 2048});
}

auto parameters_of_a_fit(int size) {
  const std::vector<double> rates(static_cast<std::size_t>(size), 3);
  return triad::minimize(squared_misses, {{"rates", rates, triad::positive()}});
}

auto paths_of_an_enumeration(int size) {
  const auto thinned = [&](Real p, Rng& rng) -> Real {
    const Real chosen = rng.sample(triad::Binomial(100 * size, p));
    return chosen * rng.sample(triad::Binomial(30, p));
  };
  return triad::exact_derivative(thinned, 0.5);
}

auto samples_of_a_report(int size) {
  const auto comparison = triad::compare_estimators(
      walk_of(20), 0.5, {.samples = 2000 * std::int64_t{size}, .keep_samples = true});
  return triad::Report("A walk").add(comparison).html();
}

void feature(benchmark::State& state, const auto& call) {
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(call(static_cast<int>(state.range())));
}

#define FEATURE(name) \
  BENCHMARK_CAPTURE(feature, name, name)->Arg(1)->Arg(10)->Unit(benchmark::kMillisecond)

FEATURE(steps_with_if)->Arg(100);
FEATURE(steps_to_a_barrier)->Arg(100);
FEATURE(events_of_a_process)->Arg(100);
FEATURE(steps_of_a_long_run)->Arg(100);
FEATURE(parameters_of_a_gradient)->Arg(100);
FEATURE(parameters_of_a_fit);  // A hundred take minutes.
FEATURE(paths_of_an_enumeration)->Arg(100);
FEATURE(samples_of_a_report)->Arg(100);

}  // namespace
