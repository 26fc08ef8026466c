// Gradients in many parameters, timed in runs of the same code on doubles.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include <benchmark/benchmark.h>

#include <triad/triad.hpp>

#include "cost_table.hpp"
#include "timing.hpp"
#include "workloads.hpp"
#include "yardsticks.hpp"

namespace {

using triad::Real;

struct PlainRng {
  using number_type = double;

  double sample(const triad::Bernoulli<double>& coin) {
    return std::bernoulli_distribution(coin.mean())(engine) ? 1 : 0;
  }

  yardsticks::Engine engine;
};

const std::vector<double> inputs = [] {
  std::vector<double> x(10'000);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = std::sin(static_cast<double>(i)) / 10;
  return x;
}();

/// One multiplication and one addition for each parameter: the cheapest plain run there is.
constexpr auto regression = [](auto p, auto& rng) {
  const auto logit = triad::dot(std::span(inputs).first(p.size()), p);
  const auto miss = rng.sample(triad::Bernoulli(triad::sigmoid(logit))) - logit;
  return miss * miss;
};

/// Two layers around ten coins, so that half of the products carry jumps.
constexpr auto network = [](auto p, auto& rng) {
  std::array<triad::number_t<decltype(rng)>, 10> code;
  const std::size_t width = p.size() / 20;
  for (std::size_t k = 0; k < code.size(); ++k) {
    const auto logit = triad::dot(std::span(inputs).first(width), p.subspan(k * width, width));
    code[k] = rng.sample(triad::Bernoulli(triad::sigmoid(logit)));
  }
  triad::number_t<decltype(rng)> loss = 0;
  for (std::size_t i = 0; i < width; ++i) {
    const auto logit = triad::dot(code, p.subspan(10 * (width + i), 10));
    loss += triad::softplus(logit) - inputs[i] * logit;
  }
  return loss;
};

struct Trial {
  double plain_runs = 0;
  double variance = 0;

  bool operator<(const Trial& other) const { return plain_runs < other.plain_runs; }
};

template <class Program>
void gradient(benchmark::State& state, const Program& program, const char* name, Column column) {
  const bool on_real = column == Column::real;
  const auto method =
      column == Column::reinforce ? triad::Method::reinforce : triad::Method::automatic;
  const std::vector<double> p =
      workloads::wide_probabilities(static_cast<std::size_t>(state.range()));
  triad::Options options{.samples = 20'000'000 / state.range(), .seed = 0, .method = method};
  const auto real = [&](std::span<const Real> x, triad::Rng& rng) { return program(x, rng); };
  const Trial median = median_trial(state, [&] {
    PlainRng rng;
    const double plain = seconds_each(
        options.samples, [&] { benchmark::DoNotOptimize(program(std::span(p), rng)); });
    ++options.seed;
    triad::GradientEstimate estimate;
    const double seconds = seconds_for([&] {
      estimate = on_real ? triad::gradient_estimate(real, p, options)
                         : triad::gradient_estimate(program, p, options);
    });
    return Trial{seconds / static_cast<double>(options.samples) / plain,
                 triad::sum(estimate.variance)};
  });
  if (p.size() == 100) note_cost(name, column, median.plain_runs * median.variance);
  state.counters["cost"] = median.plain_runs * median.variance;
  state.counters["plain_runs"] = median.plain_runs;
  state.counters["variance"] = median.variance;
}

#define GRADIENT(name, ...)                      \
  BENCHMARK_CAPTURE(gradient, name, __VA_ARGS__) \
      ->Arg(100)                                 \
      ->Arg(1000)                                \
      ->Arg(10'000)                              \
      ->Iterations(3)                            \
      ->Unit(benchmark::kMillisecond)

#define GRADIENTS(name, program)                       \
  GRADIENT(name, program, #name, Column::generic);     \
  GRADIENT(name##_real, program, #name, Column::real); \
  GRADIENT(name##_reinforce, program, #name, Column::reinforce)

GRADIENTS(wide, workloads::wide);
GRADIENTS(regression, regression);
GRADIENTS(network, network);

/// Times 1,000-term dot products on a type that could hold jumps, against the same on dual numbers.
template <class Triple, class Dual>
void dot_product(benchmark::State& state, const Triple& /*type*/, const Dual& /*type*/,
                 bool by_hand) {
  const auto seconds = [&]<class Number>(std::type_identity<Number> /*type*/) {
    std::vector<Number> a;
    std::vector<Number> b;
    for (std::size_t i = 0; i < 1000; ++i) {
      a.emplace_back(inputs[i], 1.0);
      b.emplace_back(inputs[i + 1000], 0.5);
    }
    return seconds_each(2000, [&] {
      Number total = 0;
      if (by_hand) {
        for (std::size_t i = 0; i < a.size(); ++i) total += a[i] * b[i];
      } else {
        total = triad::dot(a, b);
      }
      benchmark::DoNotOptimize(total);
    });
  };
  state.counters["over_dual"] = median_trial(state, [&] {
    return seconds(std::type_identity<Triple>()) / seconds(std::type_identity<Dual>());
  });
}

using LaneTriple = triad::detail::InLanes<triad::DefaultJumps>;
using LaneDual = triad::detail::InLanes<triad::NoJumps>;

#define DOT(name, ...) \
  BENCHMARK_CAPTURE(dot_product, name, __VA_ARGS__)->Iterations(7)->Unit(benchmark::kMillisecond)

DOT(real, Real(), triad::Dual(), false);
DOT(real_by_hand, Real(), triad::Dual(), true);
DOT(lanes, LaneTriple(), LaneDual(), false);
DOT(lanes_by_hand, LaneTriple(), LaneDual(), true);

}  // namespace
