#include <cstdint>

#include <benchmark/benchmark.h>

#include <triad/triad.hpp>

#include "timing.hpp"
#include "workloads.hpp"

namespace {

template <class Program>
void two_threads(benchmark::State& state, const Program& program, double parameter,
                 std::int64_t samples) {
  const auto seconds_on = [&](int threads) {
    return seconds_for([&] {
      benchmark::DoNotOptimize(
          triad::derivative_estimate(program, parameter, {.samples = samples, .threads = threads}));
    });
  };
  state.counters["speedup"] = median_trial(state, [&] { return seconds_on(1) / seconds_on(2); });
}

#define TWO_THREADS(...) \
  BENCHMARK_CAPTURE(two_threads, __VA_ARGS__)->Iterations(5)->Unit(benchmark::kMillisecond)

TWO_THREADS(lecture_walk, workloads::LectureWalk(), 0.5, 400'000);
TWO_THREADS(paper_walk, workloads::PaperWalk(), 200, 400'000);
TWO_THREADS(queue, workloads::queue, 0.4, 100'000);
TWO_THREADS(lecture_walk_if, workloads::LectureWalkWithIf(), 0.5, 40'000);

}  // namespace
