// Each workload simulated once with <random> and no derivative: the unit of time for its cost.
#pragma once

#include <cstdint>
#include <random>

namespace yardsticks {

using Engine = std::mt19937_64;
using Yardstick = double (*)(double, Engine&);

double lecture_walk(double p, Engine& engine);
double paper_walk(double p, Engine& engine);
double toy(double p, Engine& engine);
double life(double p, Engine& engine);
double sir(double beta, Engine& engine);
double queue(double p, Engine& engine);
double ingarch(double rate, Engine& engine);
double lognormal(double mean, Engine& engine);

double seconds_per_run(Yardstick yardstick, double parameter, std::int64_t runs);

}  // namespace yardsticks
