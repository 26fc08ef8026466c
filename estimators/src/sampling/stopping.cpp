// Stopping as soon as the error looks small favours runs whose samples happen to agree. So samples
// are taken in stages, and a stage's weight is fixed before it is drawn: the weight that is left,
// spread over the samples that seem to be needed. Each stage is unbiased given the earlier ones,
// and the weights sum to 1, so their weighted sum is unbiased however they were chosen.
#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <triad/core/error.hpp>
#include <triad/core/plain_math.hpp>
#include <triad/estimators/summary.hpp>

#include "call.hpp"
#include "exchange.hpp"
#include "stages.hpp"
#include "tally.hpp"

namespace triad::detail {
namespace {

constexpr double most_samples = 1e12;

/// Decides the size and the weight of each stage.
class Schedule {
 public:
  Schedule(const char* caller, const Options& options, const Stages& stages)
      : caller_(caller), options_(options), until_(options.until), stages_(stages) {
    if (!until_.is_set()) until_.max_samples = options.samples;
  }

  struct Step {
    std::int64_t samples;
    double weight;
  };

  [[nodiscard]] bool is_over() const { return weight_left_ == 0; }
  [[nodiscard]] Ending binding_limit() const { return binding_limit_; }

  Step next() {
    const double room =
        (until_.max_samples > 0 ? static_cast<double>(until_.max_samples) : most_samples) - done();
    // Common noise looks steady long before a rare event that matters more has shown.
    const double for_target =
        std::max(samples_for_target(), static_cast<double>(options_.samples) - done());
    const double in_time = samples_in_time();
    const double left = std::min(std::max(std::ceil(std::min(for_target, in_time)), 2.0), room);
    binding_limit_ = left >= room           ? Ending::out_of_samples
                     : in_time < for_target ? Ending::out_of_time
                                            : Ending::target_missed;
    if (options_.keep_samples && done() > 0) check_kept_size(certain_samples(), stages_.entries());
    const bool end_is_known = left < room || until_.max_samples > 0;
    Call::current->meter.expect(stages_.samples(),
                                end_is_known ? static_cast<std::int64_t>(done() + left) : 0);

    // Stages double while much is left, and then halve, so the last rests on nearly all samples.
    const double least = block_ > 1           ? 4 * fewest_stratified
                         : until_.seconds > 0 ? std::clamp(done(), 4.0, 32.0)
                                              : 32;
    double count = std::max(std::min(done(), block_ * std::ceil(left / 2 / block_)), least);
    if (left <= done() / 8 || left < count + least) count = left;
    const double weight = count == left ? weight_left_ : weight_left_ * count / left;
    weight_left_ -= weight;
    last_count_ = count;
    return {static_cast<std::int64_t>(count), weight};
  }

 private:
  [[nodiscard]] double done() const { return static_cast<double>(stages_.samples()); }
  [[nodiscard]] bool has_limit() const { return until_.seconds > 0 || until_.max_samples > 0; }

  /// How long to look for an event that no sample has shown.
  [[nodiscard]] double patience() const {
    return std::clamp(0x1p30 / static_cast<double>(stages_.steps_per_sample() + 1), 0x1p12, 0x1p26);
  }

  /// The call will take no fewer.
  [[nodiscard]] std::int64_t certain_samples() const {
    if (until_.seconds > 0) return 0;
    const double most =
        until_.max_samples > 0 ? static_cast<double>(until_.max_samples) : most_samples;
    return static_cast<std::int64_t>(until_.has_target() ? std::min(fewest_for_target(), most)
                                                         : most);
  }

  [[nodiscard]] double fewest_for_target() const {
    const Findings found = stages_.findings();
    if (done() < 128 || found.variance == 0) return 0;
    const double size = found.size + 4 * std::sqrt(found.variance / done());
    const double loosest = std::max(until_.absolute_error, until_.relative_error * size);
    return found.variance / loosest / loosest / 2;
  }

  /// Infinite if there is no target, or no telling yet.
  double samples_for_target() {
    if (!until_.has_target() || done() == 0) return infinity;
    const Findings found = stages_.findings();
    if (!varies(found.size, found.variance)) return samples_without_variance(found);
    if (first_varied_ == 0) first_varied_ = done();

    const double error = std::sqrt(found.variance / done());
    const double least_size = found.size > 3 * error ? found.size - 2 * error : 0;
    const double target = std::max(until_.absolute_error, until_.relative_error * least_size);
    // Strata take out the tame part of a variance, so what is left is slower to show.
    const double doubt =
        std::max({found.variance_error / found.variance, std::sqrt(2 * block_ / done()),
                  (block_ > 1 ? 96 * block_ : 24) / done()});
    if (!has_limit()) refuse_if_endless(found, error, target);
    if (target == 0) return infinity;

    // A weight cannot be taken back, so the variance is assumed to be on the high side.
    const double allowed =
        target * target / (found.variance * (1 + 2 * doubt + 25 * std::pow(doubt, 4)));
    const double needed =
        weight_left_ * weight_left_ / std::max(allowed - stages_.noise(), stages_.noise() / 16);
    // Some 25 samples should carry the variance, unless its tail is so heavy that they never will.
    const double for_trust =
        std::min(done() * 25 * doubt * doubt, std::max(64 * first_varied_, 16 / allowed));
    return std::max({needed, for_trust - done(), weight_left_ * done()});
  }

  [[nodiscard]] double samples_without_variance(const Findings& found) const {
    if (found.size > 0)
      return done() < std::min(patience(), 0x1p15) ? infinity : weight_left_ * done();
    if (has_limit() || done() < patience()) return infinity;
    throw Refusal(fmt::format(
        "{}: all of {} samples are exactly 0, so there is no error to stop at. If that is due to a "
        "rare event, set until.max_samples or until.seconds, to look for longer; if the answer is "
        "0, leave until out",
        caller_, stages_.samples()));
  }

  void refuse_if_endless(const Findings& found, double error, double target) const {
    if (target == 0 && done() >= patience()) {
      throw Refusal(fmt::format(
          "{}: after {} samples the estimate is {}, which may be 0, and then no relative error is "
          "ever met. Set until.absolute_error too",
          caller_, stages_.samples(), with_error(found.size, error)));
    }
    const double fewest = fewest_for_target();
    if (fewest < most_samples) return;
    throw Refusal(
        fmt::format("{}: the target error takes over {:.0e} samples, but the most is 1e12. Loosen "
                    "it, or set until.seconds or until.max_samples",
                    caller_, fewest));
  }

  /// Pilots, a stall or the overhead of a small stage would make the time left look short, and give
  /// a few samples much weight for good. So early stages get none, until their pace has settled.
  double samples_in_time() {
    if (until_.seconds == 0 || done() == 0) return infinity;
    const double now = Call::current->meter.seconds();
    const double pace = (now - std::exchange(last_time_, now)) / last_count_;
    const auto [fast, slow] = std::ranges::minmax({pace, std::exchange(last_pace_, pace)});
    const bool has_settled = done() >= 16 && slow < 1.3 * fast;
    const double early_share = done() == last_count_ ? 0.5 : (has_settled ? 0.0625 : 0.25);
    auto samples = static_cast<std::int64_t>(
        now < early_share * until_.seconds
            ? most_samples
            : std::clamp((until_.seconds - now) / fast, 0.0, most_samples));
    if (Ranks* const ranks = Call::current->ranks) samples = agree_on(*ranks, samples);
    return std::max(static_cast<double>(samples), weight_left_ * done() / 2);
  }

  const char* caller_;
  const Options& options_;
  Until until_;
  const Stages& stages_;
  double block_ = options_.sampling == Sampling::stratified ? block_size : 1;
  double weight_left_ = 1;
  double first_varied_ = 0;
  double last_count_ = 0;
  double last_time_ = 0;
  double last_pace_ = infinity;
  Ending binding_limit_ = Ending::all_samples;
};

bool meets_target(const Estimates& estimates, const Until& until) {
  double size = 0;
  double error = 0;
  const std::size_t count = until.of_value ? estimates.results : estimates.entries.size();
  for (const Estimate& entry : std::span(estimates.entries).first(count)) {
    size = std::hypot(size, until.of_value ? entry.value : entry.derivative);
    error = std::hypot(error, until.of_value ? entry.value_standard_error : entry.standard_error);
  }
  return size + error > 0 && error <= std::max(until.absolute_error, until.relative_error * size);
}

Estimates in_stages(const char* caller, const Options& options, const TakeStage& take) {
  Stages stages(options);
  Schedule schedule(caller, options, stages);
  bool cancelled = false;
  while (!schedule.is_over() && !cancelled) {
    const auto [samples, weight] = schedule.next();
    Estimates stage = take(stages.samples(), samples);
    if (stage.remarks.indexed && (options.until.has_target() || options.until.seconds > 0)) {
      throw Refusal(
          fmt::format("{}: until needs samples that are all alike, but the program reads "
                      "rng.sample_index(). Draw the index from triad::DiscreteUniform",
                      caller));
    }
    cancelled = std::ranges::contains(stage.entries, Ending::cancelled, &Estimate::ending);
    stages.add(std::move(stage), weight);
  }

  Estimates all = std::move(stages).combined(cancelled);
  Ending ending = cancelled ? Ending::cancelled : Ending::all_samples;
  if (!cancelled && options.until.has_target())
    ending = meets_target(all, options.until) ? Ending::target_met : schedule.binding_limit();
  for (Estimate& estimate : all.entries) estimate.ending = ending;
  return all;
}

}  // namespace

Estimates take_samples(const char* caller, const Options& options, Passes passes,
                       const TakeStage& take) {
  // Cancelled in one go, the later passes would have no samples.
  const bool is_staged =
      options.until.is_set() || (passes == Passes::several && options.cancel.stop_possible());
  Estimates estimates;
  Call::run(options, [&] {
    estimates = is_staged ? in_stages(caller, options, take) : take(0, options.samples);
    return estimates.entries.back().samples;
  });
  return estimates;
}

}  // namespace triad::detail
