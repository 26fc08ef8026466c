// Unbiasedness with no statistics: the estimator itself, run on rationals, is integrated exactly
// over the program's draws and its own pruning and reservoir coins.
#include <array>
#include <cstddef>
#include <set>

#include "checks.hpp"
#include "symbolic_uniform.hpp"

namespace {

using symbolic::Affine;
using symbolic::Rational;
using triad::Bernoulli;
using triad::Pruning;
using triad::detail::LedgerSettings;

struct Integral {
  Rational mean = 0;
  std::set<Rational> samples;
};

// The shift of the replays' turns meets other uniforms in sums, which boxes cannot hold. It takes R
// evenly spaced values instead: the turns are then just as independent of the replays' ranks.
template <class Program>
Integral integrate_estimator(Program& program, const Rational& p, const LedgerSettings& settings) {
  using namespace triad::detail;
  using Value = triad::Precise<Affine>;
  using Number = triad::StochasticTriple<Affine, Affine, triad::Pruned<2>>;
  ProgramRunner<Program, Number> runner(program);
  ProgramRunner<Program, Number> replayer(program);
  RunRequest<Value> request{{.mode = DrawMode::lockstep,
                             .delta = 1,
                             .samples = {},
                             .max_steps = 1000,
                             .ledger = settings}};
  request.parameter = Affine(p);

  Integral integral;
  const auto shifts = static_cast<int>(settings.replays);
  for (int i = 0; i < shifts; ++i) {
    symbolic::boxes.fixed = {{request.samples.substream(0).substream(replay_turns).bits(0),
                              (i + Rational(1, 4)) / shifts}};
    do {
      runner.run(request);
      add_replays<Value>(runner, replayer, request);
      const Rational sample = static_cast<const Affine&>(*runner.samples.derivatives(0)).constant();
      integral.mean += sample * symbolic::boxes.volume() / shifts;
      integral.samples.insert(sample);
    } while (symbolic::boxes.next());
  }
  return integral;
}

template <class Program>
void prove_unbiased(Program program, const Rational& p) {
  const Rational exact = triad::exact_derivative(program, p).derivative;
  for (const LedgerSettings& settings :
       {LedgerSettings{1, Pruning::lazy, 1, 64}, LedgerSettings{2, Pruning::lazy, 2, 64},
        LedgerSettings{2, Pruning::eager, 1, 64}, LedgerSettings{2, Pruning::lazy, 2, 2}}) {
    CAPTURE(p, settings.slots, settings.pruning, settings.replays, settings.capacity);
    const Integral integral = integrate_estimator(program, p, settings);
    CHECK(integral.mean == exact);
    CHECK(integral.samples.size() > 1);
  }
}

}  // namespace

TEST_CASE("pruning and turning are exactly unbiased") {
  const auto walk = [](auto p, auto& rng) {
    decltype(p) n = 0;
    for (int i = 1; i <= 4; ++i) n += i * rng.sample(Bernoulli(p * (1 - (n + i) / 11)));
    return n * n * (1 + p);
  };
  for (const Rational& p : {Rational(2, 5), Rational(0), Rational(1)}) prove_unbiased(walk, p);
}

TEST_CASE("replay is exactly unbiased") {
  const auto branching = [](auto p, auto& rng) -> decltype(p) {
    const auto a = rng.sample(Bernoulli(p));
    const auto b = rng.sample(Bernoulli(p / 2));
    const auto chance = (a ? 0.5 : 0.125) + b * p / 2;
    if (rng.sample(Bernoulli(chance))) return 3 + rng.sample(Bernoulli(p * chance));
    return b;
  };
  prove_unbiased(branching, Rational(1, 3));
}

TEST_CASE("the accumulator, with counts and indexing, is exactly unbiased") {
  const auto summing = [](auto p, auto& rng) {
    const auto count = rng.sample(triad::Binomial(2, p));
    rng.accumulate(count * count);
    const auto index = rng.sample(triad::Categorical(p, count + 1, 1));
    rng.accumulate(std::array{1.0, 4.0, 9.0}[index] * count);
    return triad::at(std::array{p, p * p, count}, index);
  };
  prove_unbiased(summing, Rational(2, 7));
}

TEST_CASE("propagate and streams are exactly unbiased") {
  const auto thinning = [](auto p, auto& rng) {
    const auto survivors = [&](int born) {
      decltype(p) alive = 0;
      for (int i = 0; i < born; ++i) alive += rng.sample(Bernoulli(p));
      return alive;
    };
    const auto born =
        rng.stream(1).sample(Bernoulli(p)) + rng.stream(2).sample(Bernoulli(1 - p / 2));
    const auto alive = triad::propagate(survivors, born);
    return alive > 0 ? alive * born : p;
  };
  prove_unbiased(thinning, Rational(3, 5));
}
