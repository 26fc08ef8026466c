// The accumulator, and runs longer than their history.
#include "checks.hpp"
#include "workloads.hpp"

using triad::Bernoulli;
using triad::Real;
using triad::Rng;

namespace {

/// A chain on {0, 1} that turns on with probability p and stays on with probability 1/2.
Real next_state(const Real& state, const Real& p, Rng& rng) {
  return rng.sample(Bernoulli(triad::select(state, 0.5, p)));
}

/// The derivative of the expected time spent on.
double exact_time_on(int steps, double at) {
  const triad::Dual p(at, 1);
  triad::Dual on = 0;
  triad::Dual total = 0;
  for (int i = 0; i < steps; ++i) total += on = 0.5 * on + p * (1 - on);
  return total.delta();
}

}  // namespace

TEST_CASE("the accumulator has less variance than a running sum") {
  static bool accumulates = false;
  const RealProgram program = [](Real p, Rng& rng) {
    Real state = 0;
    Real sum = 0;
    for (int i = 0; i < 300; ++i) {
      state = next_state(state, p, rng);
      if (accumulates) {
        rng.accumulate(state);
      } else {
        sum += state;
      }
    }
    return sum;
  };
  accumulates = false;
  const auto summed = triad::derivative_estimate(program, 0.2, {.samples = 4000});
  accumulates = true;
  const auto accumulated = triad::derivative_estimate(program, 0.2, {.samples = 4000});
  check_unbiased(summed, exact_time_on(300, 0.2), 1.5);
  check_unbiased(accumulated, exact_time_on(300, 0.2), 0.4);
  check_close(accumulated.value, summed.value, 1e-14);
  CHECK(accumulated.variance < summed.variance / 5);
}

TEST_CASE("a replay counts only the terms added after its jump left lockstep") {
  const auto program = [](auto p, auto& rng) {
    const auto b = rng.sample(Bernoulli(p));
    rng.accumulate(10 * b);
    if (b) rng.accumulate(1);
    rng.accumulate(100 * b + p);
    return 0;
  };
  check_both_kinds(program, 0.3, 112, 0);
  check_unbiased(triad::derivative_estimate(program, 0.3, {.method = triad::Method::reinforce}),
                 112, 1);
}

TEST_CASE("jumps pushed out of a short history are replayed") {
  const workloads::LectureWalk walk{30};
  const int history = GENERATE(1, 4, 16);
  const auto pruning = GENERATE(triad::Pruning::lazy, triad::Pruning::eager);
  CAPTURE(history, pruning);
  check_unbiased(
      triad::derivative_estimate(
          walk, 0.5, {.samples = 20'000, .replays = 2, .pruning = pruning, .history = history}),
      walk.exact(0.5), 0.06);
}

TEST_CASE("an old jump is not lost among merged ones") {
  const RealProgram program = [](Real p, Rng& rng) {
    const Real early = rng.sample(Bernoulli(p));
    Real state = 0;
    for (int i = 0; i < 40; ++i) rng.accumulate(state = next_state(state, p, rng));
    return 5 * early;
  };
  check_unbiased(triad::derivative_estimate(program, 0.2, {.samples = 20'000, .history = 8}),
                 5 + exact_time_on(40, 0.2), 0.1);
}

TEST_CASE("lanes outrun their history while old jumps have merged, and match scalars") {
  const auto run = [](bool lanes) {
    return triad::derivative_estimate(
        workloads::queue, 0.4, {.samples = 2000, .slots = 2, .lanes = lanes, .history = 128});
  };
  const auto packed = run(true);
  CHECK(packed.used_lanes);
  check_unbiased(packed, 6, 0.4);
  check_close(packed.derivative, run(false).derivative);
}

TEST_CASE("lanes hand over to scalars when a jump is older than their own table") {
  const auto program = [](auto p, auto& rng) {
    const auto early = rng.sample(Bernoulli(p));
    for (int i = 0; i < 20'000; ++i) rng.sample(Bernoulli(p));
    return early;
  };
  CHECK(triad::derivative_estimate(program, 0.3, {.samples = 32}).derivative == 1);
}
