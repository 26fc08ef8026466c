#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <stop_token>
#include <string_view>

#include <triad/ad/run/ledger.hpp>
#include <triad/estimators/stopping.hpp>

namespace triad {

enum class Method {
  triples,                        ///< Stochastic triples, with replay for native control flow.
  reinforce,                      ///< The score function, with a leave-one-out baseline.
  reinforce_without_baseline,     ///< The score function alone.
  pathwise,                       ///< Reparametrization; refuses a discrete draw that moves.
  finite_difference,              ///< Biased. Central, on common random numbers.
  finite_difference_independent,  ///< Biased. Central, on independent random numbers.
  smoothed,                       ///< Biased. Jumps are folded into the delta at birth.
  straight_through,               ///< Biased. A discrete draw takes the delta of its mean.
  hybrid,                         ///< Triples, but scores for draws with no rare outcome.
  automatic,                      ///< `triples`, or `hybrid` if pilot samples find it cheaper.
};

std::string_view name_of(Method method);

constexpr bool is_biased(Method method) {
  return method == Method::finite_difference || method == Method::finite_difference_independent ||
         method == Method::smoothed || method == Method::straight_through;
}

/// How a gradient or a Jacobian covers its parameters.
enum class Mode {
  automatic,
  reverse,     ///< One recorded run, swept backwards once for each result.
  forward,     ///< One recorded run, swept forwards with a block of tangents at a time.
  one_by_one,  ///< A run for each parameter, with no tape, and no jumps but its own to prune.
};

/// How a call's samples depend on each other. Each alone is an ordinary sample either way.
enum class Sampling {
  automatic,    ///< Stratified for triples, from 2,048 samples, unless they are kept or timed.
  independent,  ///< One sample tells nothing of another.
  stratified,   ///< In blocks of 16, whose uniforms cover (0, 1) evenly at each draw.
};

/// The seed when none is given.
inline constexpr std::int64_t no_seed = std::numeric_limits<std::int64_t>::min();

struct Options {
  std::int64_t samples = 10'000;

  /// With one build, a seed gives the same bits on any number of threads. With neither a seed nor a
  /// generator, an expectation object draws afresh at each call, and other calls use 0.
  std::int64_t seed = no_seed;

  /// 0 uses every core. With more than one, the program is called on several threads at once.
  int threads = 1;

  Method method = Method::automatic;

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

  /// Gives each call its seed, unless `seed` is set: `std::ref(engine)`, say.
  std::function<std::uint64_t()> generator = nullptr;

  Mode mode = Mode::automatic;

  /// The most results whose covariances are computed, at a cost that grows as their square.
  int covariance_limit = 128;

  /// If set, it decides the number of samples, though a target error takes at least `samples`.
  Until until = {};

  /// Called as samples finish, on one of the call's threads at a time, and once at the end.
  std::function<void(const Progress&)> on_progress = nullptr;

  /// Whether a call that lasts over a second draws a bar, if the standard error is a terminal.
  bool progress_bar = true;

  /// Once a stop is requested, the call returns the estimate of the samples that are done.
  std::stop_token cancel = {};

  /// Whether an estimate holds its single samples too.
  bool keep_samples = false;

  /// Stochastic triples as first published: one-sided jumps, one slot, and nothing adaptive.
  bool textbook = false;

  /// While a `triad::Mpi` exists, whether the ranks share this call's samples.
  bool across_ranks = true;

  Sampling sampling = Sampling::automatic;
};

namespace detail {

/// The options of one call, checked, and with its seed: a new one if `afresh` and none is given.
/// `caller` is the public function to name in errors.
Options for_one_call(const char* caller, const Options& asked, bool afresh = false);

/// Fewer would leave too few blocks to give a standard error.
inline constexpr std::int64_t fewest_stratified = 16 * block_size;

/// How many samples make one independent unit: `block_size` or 1.
inline std::int64_t block_of(const Options& options) {
  const bool stratified =
      options.sampling == Sampling::stratified && options.samples >= fewest_stratified;
  return stratified ? block_size : 1;
}

/// For calls that have a method of their own.
constexpr bool is_left_out(Method method) {
  return method == Method::automatic || method == Method::triples;
}

/// Whether the method is stochastic triples, or may be.
constexpr bool carries_jumps(Method method) {
  return method == Method::triples || method == Method::hybrid || method == Method::automatic;
}

/// For calls whose samples are not simply averaged: throws if `until`, `cancel` or `keep_samples`
/// is set.
void require_fixed_samples(const char* caller, const Options& options);

void check_range(const char* caller, const char* name, std::int64_t value, std::int64_t lowest,
                 std::int64_t highest);

/// Throws if a program is running on this thread.
void refuse_nesting(const char* caller);

/// What a seed's streams are used for. Whatever adapts looks only at the pilots, so that it cannot
/// bias the estimate.
enum class Purpose : std::uint64_t { estimate, pilot };

/// Sample i draws from this stream's substream i.
RandomStream<double> sample_streams(const Options& options, Purpose purpose);

}  // namespace detail

}  // namespace triad
