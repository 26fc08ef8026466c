#include "yardsticks.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <benchmark/benchmark.h>

#include "timing.hpp"
#include "workloads.hpp"

namespace yardsticks {
namespace {

int coin(double p, Engine& engine) {
  return static_cast<int>(std::bernoulli_distribution(p)(engine));
}
int successes(int n, double p, Engine& engine) { return std::binomial_distribution(n, p)(engine); }

}  // namespace

double lecture_walk(double p, Engine& engine) {
  int count = 0;
  for (int step = 1; step <= 100; ++step) count += coin(p * (1 - (count + step) / 200.0), engine);
  return count;
}

double paper_walk(double p, Engine& engine) {
  int position = 0;
  for (int step = 0; step < 100; ++step) position += 2 * coin(std::exp(-position / p), engine) - 1;
  return position * position;
}

double toy(double p, Engine& engine) {
  const int count = successes(10, p, engine);
  const int factor = 2 * count + 3 * coin(p, engine);
  return p * p * factor * std::normal_distribution<double>(count, p * p)(engine);
}

double life(double p, Engine& engine) {
  workloads::LifeBoard<int> board{};
  workloads::for_each_cell([&](std::size_t i, std::size_t j) { board[i][j] = coin(p, engine); });
  for (int step = 0; step < 10; ++step) {
    const auto old = board;
    workloads::for_each_cell([&](std::size_t i, std::size_t j) {
      board[i][j] ^= coin(
          workloads::life_flip[static_cast<std::size_t>(workloads::life_state(old, i, j))], engine);
    });
  }
  int alive = 0;
  workloads::for_each_cell([&](std::size_t i, std::size_t j) { alive += board[i][j]; });
  return alive;
}

double sir(double beta, Engine& engine) {
  int healthy = 990;
  int ill = 10;
  for (int day = 0; day < 30; ++day) {
    const int caught = successes(healthy, 1 - std::exp(-beta * ill / 1000), engine);
    ill += caught - successes(ill, 1 - std::exp(-0.1), engine);
    healthy -= caught;
  }
  return 1000 - healthy;
}

double queue(double p, Engine& engine) {
  int waiting = 0;
  for (int step = 0; step < 1000; ++step) {
    waiting += coin(p, engine);
    waiting = std::max(waiting - coin(0.6, engine), 0);
  }
  return waiting;
}

double ingarch(double rate, Engine& engine) {
  for (int step = 0; step < 20; ++step) {
    const int count = std::poisson_distribution(rate)(engine);
    rate = 0.5 + 0.4 * count + 0.5 * rate;
  }
  return rate * rate;
}

double lognormal(double mean, Engine& engine) {
  // Kept, since it makes its draws in pairs.
  static std::normal_distribution<double> normal;
  return std::exp(mean + normal(engine));
}

double seconds_per_run(Yardstick yardstick, double parameter, std::int64_t runs) {
  Engine engine;
  return seconds_each(runs, [&] { benchmark::DoNotOptimize(yardstick(parameter, engine)); });
}

}  // namespace yardsticks
