#include "search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <triad/core/random_stream.hpp>

#include "input_checks.hpp"

namespace triad::detail {
namespace {

constexpr int blocks_in_long_round = 16;

/// In lengths of an axis. The iterates then forget their past in about 2 / 0.5² = 8 steps.
constexpr double tuned_rate = 0.5;

/// In units of a coordinate's reach.
constexpr double first_axis = 0.05;
constexpr double dither = 1e-9;

/// Iterates that spread over more of a value's size than this feel too much of the curvature.
constexpr double widest_spread = 0.03;

/// More coordinates need more steps to show their shape.
std::int64_t first_block_length(std::size_t size) {
  return size <= most_coupled ? 64 + 8 * static_cast<std::int64_t>(size) : 320;
}

Doubles first_lengths(const Coordinates& coordinates, bool is_tuned) {
  Doubles lengths = coordinates.reach(coordinates.start());
  for (double& length : lengths) length = is_tuned ? first_axis * length : 1;
  return lengths;
}

Doubles operator+(Doubles a, const Doubles& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += b[i];
  return a;
}

bool agree(const Average& a, const Average& b) {
  // The largest of many differences is larger by chance.
  const double allowed = 3 + std::log(static_cast<double>(a.values.size())) / 2;
  for (std::size_t i = 0; i < a.values.size(); ++i) {
    const double error = std::hypot(a.errors[i], b.errors[i]);
    if (!(std::abs(a.values[i] - b.values[i]) <= allowed * error && std::isfinite(error)))
      return false;
  }
  return true;
}

}  // namespace

Search::Search(const Coordinates& coordinates, const FitSettings& settings, std::int64_t batch,
               bool can_grow_batch)
    : coordinates_(coordinates),
      settings_(settings),
      rate_(std::visit([](const auto& rule) { return rule.learning_rate; }, settings.optimizer)),
      is_tuned_(rate_ == 0),
      batch_(batch),
      can_grow_batch_(can_grow_batch),
      block_length_(first_block_length(coordinates.start().size())),
      axes_(first_lengths(coordinates, is_tuned_)),
      stepper_(settings.optimizer, coordinates.start().size()),
      round_(coordinates, is_tuned_ ? 1 : blocks_in_long_round, block_length_),
      origin_(coordinates.start()),
      offset_(origin_.size()),
      values_(coordinates.start_values()),
      query_point_(origin_),
      query_values_(values_) {
  if (is_tuned_) rate_ = tuned_rate;
  if (needs_kicks()) agreements_needed_ = 3;
}

void Search::step(const Doubles& gradient, double objective) {
  objective_ = objective;
  const Doubles slopes = slopes_for(gradient);
  const bool has_rounds = is_tuned_ || settings_.tolerance > 0;
  if (has_rounds) {
    round_.add({offset_, slopes, values_, coordinates_.pressures(values_, gradient), objective});
  }
  const Doubles move = stepper_.move(slopes);
  for (std::size_t i = 0; i < move.size(); ++i) offset_[i] += rate_ * move[i];

  query_point_ = origin_ + axes_.displacement(offset_);
  Doubles values = coordinates_.values_at(query_point_);
  has_diverged_ = coordinates_.has_diverged(values);
  if (has_diverged_) return;
  values_ = std::move(values);
  if (round_.is_over()) end_round();
  choose_query();
}

Average Search::answer() const {
  if (has_converged_) return *measured_;
  if (average_ && !has_diverged_) {
    // A quarter of a long round outweighs the one before it.
    const bool is_well_under_way =
        4 * round_.offsets().count() >= blocks_in_long_round * static_cast<double>(block_length_);
    return is_well_under_way && !round_.is_drifting() ? round_.average() : *average_;
  }
  return {values_, Doubles(values_.size(), std::numeric_limits<double>::infinity()), objective_};
}

Doubles Search::slopes_for(const Doubles& gradient) {
  Doubles slopes = axes_.slopes(coordinates_.pull_back(query_point_, gradient));
  if (!is_tuned_) return slopes;
  // Adam ignores a common factor, and without it the squares of a tiny or huge loss stay in range.
  if (slope_unit_ == 0) {
    for (const double slope : slopes) slope_unit_ = std::max(slope_unit_, std::abs(slope));
  }
  if (slope_unit_ > 0) {
    for (double& slope : slopes) slope /= slope_unit_;
  }
  return slopes;
}

// Asking a hair away from the iterate gives an exact gradient a little noise. One stopping rule
// then serves both kinds, and tells a minimum, where the gradient answers, from a plateau.
void Search::choose_query() {
  if (settings_.tolerance == 0) {
    query_values_ = values_;
    return;
  }
  const Doubles reach = coordinates_.reach(query_point_);
  for (std::size_t i = 0; i < reach.size(); ++i) {
    query_point_[i] += dither * reach[i] * next_sway();
  }
  query_values_ = coordinates_.values_at(query_point_);
}

void Search::begin_round(bool is_long) {
  round_ = Round(coordinates_, is_long ? blocks_in_long_round : 1, block_length_);
  origin_ = query_point_;
  std::ranges::fill(offset_, 0.0);
  if (!is_tuned_) return;
  // What Adam remembers was along the old axes.
  stepper_ = Stepper(settings_.optimizer, origin_.size());
  slope_unit_ = 0;
}

void Search::end_round() {
  const bool was_long = round_.has_many_blocks();
  const bool is_drifting = round_.is_drifting();
  const Doubles centre = origin_ + axes_.displacement(round_.offsets().mean());
  const Doubles spreads = axes_.displacement(round_.offsets().standard_deviations());
  average_ = is_drifting ? std::nullopt : std::optional(round_.average());

  const double spread = is_tuned_
                            ? axes_.adapt(round_.offsets(), round_.slopes(), was_long ? 0.99 : 0.5,
                                          coordinates_.reach(query_point_))
                            : 1;
  const bool is_closing_in = spread < 0.4;
  if (settings_.tolerance == 0) return begin_round(false);

  if (!was_long) {
    const bool is_steady = !is_drifting && !is_closing_in;
    const bool is_wide = round_.relative_spread() > widest_spread;
    if (is_steady && is_wide) reduce_noise(2);
    return begin_round(is_steady && !is_wide && spread < 4);
  }

  if (!is_closing_in && round_.has_mixed()) {
    unmixed_rounds_ = 0;
    judge(round_.measure(coordinates_.values_at(centre)));
    if (needs_kicks()) kick(centre, spreads);
    return begin_round(!needs_kicks());
  }
  measured_.reset();
  agreements_ = 0;
  if (!is_closing_in) {
    // Noise may be hiding a weak slope, or the blocks may be too short.
    if (++unmixed_rounds_ % 2 == 0) block_length_ *= 2;
    if (is_tuned_ && can_grow_batch_ && !is_drifting) reduce_noise(3);
  }
  begin_round(!is_tuned_);
}

void Search::judge(const Average& measured) {
  const Doubles sizes = coordinates_.sizes(measured.values);
  double excess = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    excess = std::max(excess, measured.errors[i] / sizes[i] / settings_.tolerance);
  }
  // Curvature biases an average in proportion to the noise's variance, so a bias that matters shows
  // as a difference from the last, noisier round.
  if (measured_) {
    agreements_ = agree(*measured_, measured) ? agreements_ + 1 : 0;
    // A kick may miss a valley by chance, so one that was found raises the bar.
    if (agreements_ == 0 && needs_kicks()) ++agreements_needed_;
  }
  has_converged_ = excess <= 1 && agreements_ >= agreements_needed_;
  measured_ = measured;
  if (excess <= 1 && agreements_ > 0) return;
  // Aiming under the tolerance keeps the fit from stopping just when its error comes out too small.
  const double least = can_grow_batch_ ? 4 : 2;
  reduce_noise(std::clamp(2 * excess * excess, least, least * least));
}

// Axes that cannot turn never explore a narrow valley, and its floor can pass for a minimum. But
// after a push, the search comes back to the same place only at a real one. A random push puts
// little along any one valley, so each push also repeats whatever remained of the last.
void Search::kick(const Doubles& centre, const Doubles& spreads) {
  Doubles remainder(centre.size());
  double sum_of_squares = 0;
  for (std::size_t i = 0; i < kicked_from_.size(); ++i) {
    remainder[i] = (centre[i] - kicked_from_[i]) / spreads[i];
    sum_of_squares += remainder[i] * remainder[i];
  }
  const double typical = std::sqrt(sum_of_squares / static_cast<double>(centre.size()));
  const Doubles reach = coordinates_.reach(query_point_);
  for (std::size_t i = 0; i < reach.size(); ++i) {
    const double repeated = typical > 0 ? std::clamp(remainder[i] / typical, -2.0, 2.0) : 0;
    query_point_[i] += std::min(100 * spreads[i], reach[i] / 8) * (repeated + next_sway());
  }
  kicked_from_ = centre;
  values_ = coordinates_.values_at(query_point_);
}

double Search::next_sway() { return 2 * RandomStream<double>(golden_gamma).uniform(sways_++) - 1; }

void Search::reduce_noise(double factor) {
  const double root = std::sqrt(factor);
  const double batch = static_cast<double>(batch_) * factor;
  if (can_grow_batch_ && batch <= static_cast<double>(largest_batch)) {
    batch_ = std::llround(batch);
    // SGD's steps shrink with the noise, but Adam's do not.
    if (!is_tuned_ && std::holds_alternative<Adam>(settings_.optimizer)) rate_ /= root;
  } else {
    block_length_ = std::llround(static_cast<double>(block_length_) * factor);
    rate_ /= is_tuned_ ? root : factor;
  }
  if (is_tuned_) axes_.scale(1 / root);
}

}  // namespace triad::detail
