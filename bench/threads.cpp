#include <cstdint>

#include <benchmark/benchmark.h>

#include <triad/triad.hpp>

#include "stopwatch.hpp"
#include "workloads.hpp"

namespace {

template <class Program>
void two_threads(benchmark::State& state, const Program& program, double parameter,
                 std::int64_t samples) {
  Stopwatch one;
  Stopwatch two;
  const auto run = [&](int threads) {
    benchmark::DoNotOptimize(
        triad::derivative_estimate(program, parameter, {.samples = samples, .threads = threads}));
  };
  for ([[maybe_unused]] const auto iteration : state) {
    one.time([&] { run(1); });
    two.time([&] { run(2); });
  }
  state.counters["speedup"] = one.best_seconds() / two.best_seconds();
}

#define TWO_THREADS(...) \
  BENCHMARK_CAPTURE(two_threads, __VA_ARGS__)->Iterations(5)->Unit(benchmark::kMillisecond)

TWO_THREADS(lecture_walk, workloads::LectureWalk(), 0.5, 400'000);
TWO_THREADS(paper_walk, workloads::PaperWalk(), 200, 400'000);
TWO_THREADS(queue, workloads::queue, 0.4, 100'000);
TWO_THREADS(lecture_walk_if, workloads::LectureWalkWithIf(), 0.5, 40'000);

}  // namespace
