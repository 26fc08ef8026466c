#pragma once

#include <cstdint>
#include <string_view>

#include <triad/ad/run/ledger.hpp>

namespace triad {

enum class Method {
  triples,                        ///< Stochastic triples, with replay for native control flow.
  reinforce,                      ///< The score function, with a leave-one-out baseline.
  reinforce_without_baseline,     ///< The score function alone.
  pathwise,                       ///< Reparametrization; refuses a discrete draw that moves.
  finite_difference,              ///< Biased. Central, on common random numbers.
  finite_difference_independent,  ///< Biased. Central, on independent random numbers.
  smoothed,                       ///< Biased. Jumps are folded into the delta at birth.
};

std::string_view name_of(Method method);

constexpr bool is_biased(Method method) {
  return method == Method::finite_difference || method == Method::finite_difference_independent ||
         method == Method::smoothed;
}

struct Options {
  std::int64_t samples = 10'000;

  /// With one build, a seed gives the same bits on any number of threads.
  std::int64_t seed = 0;

  /// 0 uses every core. With more than one, the program is called on several threads at once.
  int threads = 1;

  Method method = Method::triples;

  /// K, the jumps that a number carries at once. 0 lets pilot samples choose.
  int slots = 0;

  /// R, the most jumps that a sample replays after native control flow.
  int replays = 8;

  Pruning pruning = Pruning::lazy;

  /// Whether a generic program may run several samples at once in SIMD lanes.
  bool lanes = true;

  /// The h of finite differences, (f(p + h) - f(p - h)) / 2h. 0 uses 1 % of |p|, or 0.01 at p = 0.
  double step = 0;

  /// A run that makes more draws and decisions than this is taken to be endless.
  std::int64_t max_steps = 1'000'000'000;

  /// How many draws and jumps a run remembers, which bounds its memory. Longer runs stay unbiased.
  std::int64_t history = 1 << 18;
};

}  // namespace triad
