// cost = variance of the derivative × time per sample ÷ the yardstick's time per run, on one
// thread. It is proportional to the time to reach a given standard error.
#include <cstdint>

#include <benchmark/benchmark.h>

#include <triad/triad.hpp>

#include "cost_table.hpp"
#include "timing.hpp"
#include "workloads.hpp"
#include "yardsticks.hpp"

namespace {

struct Workload {
  yardsticks::Yardstick yardstick;
  double parameter;
  std::int64_t samples;
};

struct Trial {
  triad::Estimate estimate;
  double sample_seconds = 0;
  double yardstick_seconds = 0;

  [[nodiscard]] double cost() const {
    return estimate.variance * sample_seconds / yardstick_seconds;
  }
  bool operator<(const Trial& other) const { return cost() < other.cost(); }
};

template <class Program>
void cost(benchmark::State& state, const Program& program, Workload workload, const char* name = "",
          Column column = Column::generic) {
  const auto method =
      column == Column::reinforce ? triad::Method::reinforce : triad::Method::automatic;
  if (column == Column::real) workload.samples /= 4;
  std::int64_t seed = 0;
  const Trial median = median_trial(state, [&] {
    Trial trial;
    trial.yardstick_seconds =
        yardsticks::seconds_per_run(workload.yardstick, workload.parameter, workload.samples / 4);
    trial.sample_seconds = seconds_for([&] {
                             trial.estimate = triad::derivative_estimate(
                                 program, workload.parameter,
                                 {.samples = workload.samples, .seed = ++seed, .method = method});
                           }) /
                           static_cast<double>(workload.samples);
    return trial;
  });
  note_cost(name, column, median.cost());
  state.counters["cost"] = median.cost();
  state.counters["derivative"] = median.estimate.derivative;
  state.counters["variance"] = median.estimate.variance;
  state.counters["sample_ns"] = 1e9 * median.sample_seconds;
  state.counters["yardstick_ns"] = 1e9 * median.yardstick_seconds;
  state.counters["slots"] = median.estimate.slots;
}

constexpr Workload lecture_walk{yardsticks::lecture_walk, 0.5, 100'000};
constexpr Workload paper_walk{yardsticks::paper_walk, 200, 100'000};
constexpr Workload toy{yardsticks::toy, 0.6, 1'000'000};
constexpr Workload life{yardsticks::life, 0.5, 10'000};
constexpr Workload sir{yardsticks::sir, 0.3, 20'000};
constexpr Workload queue{yardsticks::queue, 0.4, 40'000};
constexpr Workload ingarch{yardsticks::ingarch, 5, 100'000};

#define COST(name, ...) \
  BENCHMARK_CAPTURE(cost, name, __VA_ARGS__)->Iterations(5)->Unit(benchmark::kMillisecond)

// Each workload as a generic program, as a function on triad::Real, and under REINFORCE.
#define COSTS(name, program)                                                           \
  COST(name, program, name, #name);                                                    \
  COST(name##_real, workloads::on_real<decltype(program)>, name, #name, Column::real); \
  COST(name##_reinforce, program, name, #name, Column::reinforce)

COSTS(lecture_walk, workloads::LectureWalk());
COSTS(paper_walk, workloads::PaperWalk());
COSTS(toy, workloads::toy);
COSTS(life, workloads::life);
COSTS(sir, workloads::sir);
COSTS(queue, workloads::queue);
COSTS(ingarch, workloads::ingarch);

constexpr Workload lecture_walk_if{yardsticks::lecture_walk, 0.5, 40'000};
COSTS(lecture_walk_if, workloads::LectureWalkWithIf());
COST(lecture_walk_uniform, workloads::LectureWalkWithUniforms(), lecture_walk_if);
COST(lecture_walk_uniform_real, workloads::on_real<workloads::LectureWalkWithUniforms>,
     lecture_walk_if);

// The time of a whole call, pilots included.
template <class Program>
void call(benchmark::State& state, const Program& program) {
  for ([[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(triad::derivative_estimate(program, 0.6, {.samples = state.range()}));
}

constexpr auto coin = [](auto p, auto& rng) { return p * rng.sample(triad::Bernoulli(p)); };

#define CALL(name, program)              \
  BENCHMARK_CAPTURE(call, name, program) \
      ->RangeMultiplier(32)              \
      ->Range(32, 1 << 20)               \
      ->Unit(benchmark::kMicrosecond)

CALL(coin, coin);
CALL(toy, workloads::toy);

// The time of one step of a walk, as the walk gets longer.
void step(benchmark::State& state) {
  const workloads::LectureWalk walk{static_cast<int>(state.range())};
  constexpr std::int64_t samples = 4096;
  const double seconds = median_trial(state, [&] {
    return seconds_for([&] {
      benchmark::DoNotOptimize(triad::derivative_estimate(walk, 0.5, {.samples = samples}));
    });
  });
  state.counters["step_ns"] = 1e9 * seconds / samples / walk.steps;
}

BENCHMARK(step)
    ->RangeMultiplier(10)
    ->Range(10, 10'000)
    ->Iterations(3)
    ->Unit(benchmark::kMillisecond);

}  // namespace
