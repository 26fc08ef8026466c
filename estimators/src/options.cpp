#include <triad/estimators/options.hpp>

#include <atomic>
#include <bit>
#include <cmath>
#include <string>

#include <fmt/format.h>

#include <triad/ad/run/run_state.hpp>
#include <triad/core/error.hpp>

#include "sampling/exchange.hpp"

namespace triad::detail {
namespace {

std::int64_t fresh_seed(const Options& options) {
  if (options.generator) {
    // Twice, since many engines give 32 bits.
    const std::uint64_t high = std::rotl(options.generator(), 32);
    return static_cast<std::int64_t>((high ^ options.generator()) >> 1U);
  }
  // One count for the whole process, far from the seeds that people type, so no two calls share
  // one.
  static std::atomic<std::int64_t> next = std::int64_t{1} << 62;
  return next++;
}

std::int64_t seed_for(const Options& options, bool afresh) {
  if (options.seed != no_seed) return options.seed;
  if (!options.generator && !afresh) return 0;
  Ranks* const ranks = ranks_for(options);
  return ranks == nullptr ? fresh_seed(options) : agree_on(*ranks, fresh_seed(options));
}

void check_amount(const char* caller, const char* name, double value) {
  if (!(value >= 0 && std::isfinite(value)))
    Requirement{caller, name, "finite and at least 0"}(value);
}

void check_until(const char* caller, const Until& until) {
  check_amount(caller, "until.absolute_error", until.absolute_error);
  check_amount(caller, "until.relative_error", until.relative_error);
  check_amount(caller, "until.seconds", until.seconds);
  if (until.max_samples != 0)
    check_range(caller, "until.max_samples", until.max_samples, 2, 1'000'000'000'000);
}

// One-sided weights are not linear in the parameters, so no tape can share them.
void apply_textbook(const char* caller, Options& options) {
  if (options.slots > 1)
    Requirement{caller, "slots", "1, or left out, with textbook"}(options.slots);
  if (options.mode == Mode::reverse || options.mode == Mode::forward) {
    Requirement{caller, "mode", "one_by_one, or left out, with textbook"}(
        options.mode == Mode::reverse ? "reverse" : "forward");
  }
  options.slots = 1;
  options.mode = Mode::one_by_one;
  options.lanes = false;
}

}  // namespace

void check_range(const char* caller, const char* name, std::int64_t value, std::int64_t lowest,
                 std::int64_t highest) {
  if (value >= lowest && value <= highest) return;
  const std::string range = fmt::format("in [{}, {}]", lowest, highest);
  Requirement{caller, name, range.c_str()}(static_cast<double>(value));
}

void require_fixed_samples(const char* caller, const Options& options) {
  constexpr const char* allowed = "left out, since this call does not simply average its samples";
  if (options.until.is_set()) Requirement{caller, "until", allowed}("set");
  if (options.cancel.stop_possible()) Requirement{caller, "cancel", allowed}("set");
  if (options.keep_samples) Requirement{caller, "keep_samples", allowed}("set");
}

void refuse_nesting(const char* caller) {
  if (current_run == nullptr || current_run->watches_black_box) return;
  throw ProgramError(fmt::format(
      "{} was called from inside a program, where the two derivatives would be confused. Draw "
      "the inner samples in a loop on the program's own rng",
      caller));
}

Options for_one_call(const char* caller, const Options& asked, bool afresh) {
  refuse_nesting(caller);
  if (asked.samples < 2 || asked.samples > 1'000'000'000'000) {
    Requirement{caller, "samples", "in [2, 1e12]"}(static_cast<double>(asked.samples));
  }
  check_range(caller, "threads", asked.threads, 0, 65'536);
  check_range(caller, "method", static_cast<int>(asked.method), 0,
              static_cast<int>(Method::automatic));
  check_range(caller, "sampling", static_cast<int>(asked.sampling), 0,
              static_cast<int>(Sampling::stratified));
  check_range(caller, "mode", static_cast<int>(asked.mode), 0, static_cast<int>(Mode::one_by_one));
  check_range(caller, "covariance_limit", asked.covariance_limit, 0, 4096);
  check_range(caller, "replays", asked.replays, 1, 65'536);
  check_range(caller, "max_steps", asked.max_steps, 1, 1'000'000'000'000'000);
  check_range(caller, "history", asked.history, 1, 1 << 26);
  check_amount(caller, "step", asked.step);
  check_until(caller, asked.until);
  Options options = asked;
  if (options.textbook) apply_textbook(caller, options);
  options.seed = seed_for(asked, afresh);
  options.generator = nullptr;
  return options;
}

RandomStream<double> sample_streams(const Options& options, Purpose purpose) {
  return RandomStream<double>(scramble(static_cast<std::uint64_t>(options.seed)))
      .substream(static_cast<std::uint64_t>(purpose));
}

}  // namespace triad::detail
