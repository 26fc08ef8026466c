// Which rows disagree with the exact derivative, or with each other.
#include "agreement.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <vector>

#include "student.hpp"

namespace triad::detail {
namespace {

/// The chance that a comparison of unbiased rows finds any disagreement at all.
constexpr double false_alarms = 1e-3;

struct RowFigure {
  double mean = 0;
  double error = 0;
  double degrees = 1e9;  ///< Of freedom, in the error.
  double rounding = 0;
};

using Readings = std::vector<std::optional<RowFigure>>;

// An exact value may have been typed with six digits.
RowFigure exactly(double value) { return {.mean = value, .rounding = 1e-6 * std::abs(value)}; }

// A variance that rests on a few large samples has as few degrees of freedom (Satterthwaite).
Readings readings_of(const GradientEstimate& estimate) {
  Readings readings(estimate.gradient.size());
  for (std::size_t i = 0; i < readings.size(); ++i) {
    if (is_blank(estimate, i) || !std::isfinite(estimate.standard_error[i])) continue;
    RowFigure& reading = readings[i].emplace(exactly(estimate.gradient[i]));
    reading.error = estimate.standard_error[i];
    reading.rounding += 1e-12 * std::abs(estimate.value);
    if (reading.error == 0) continue;
    const double certainty = estimate.variance[i] / estimate.variance_standard_error[i];
    reading.degrees = std::clamp(
        std::fmin(2 * certainty * certainty, static_cast<double>(estimate.samples - 1)), 1.0, 1e9);
  }
  return readings;
}

/// The entry in which two estimates are least likely to be so far apart.
struct Gap {
  double chance = 1;
  double errors = 0;
  std::size_t entry = 0;
};

// Rows share a seed, so their errors may be correlated in any way: the sum bounds them all.
std::optional<Gap> widest_gap(const Readings& these, const Readings& those) {
  std::optional<Gap> widest;
  for (std::size_t i = 0; i < these.size(); ++i) {
    if (!these[i] || !those[i]) continue;
    const RowFigure& a = *these[i];
    const RowFigure& b = *those[i];
    const double distance = std::abs(a.mean - b.mean) - a.rounding - b.rounding;
    const double errors = distance > 0 ? distance / (a.error + b.error) : 0;
    const double chance = student_tails(errors, std::min(a.degrees, b.degrees));
    if (!widest || std::pair(chance, -errors) < std::pair(widest->chance, -widest->errors))
      widest = {chance, errors, i};
  }
  return widest;
}

void blame(ComparisonRow& row, const Gap& gap, std::string_view other) {
  row.agreement = Agreement::disagrees;
  row.disagreement = std::isinf(gap.errors)
                         ? fmt::format("it has no variance, yet differs from {}", other)
                         : fmt::format("it is {:.1f} standard errors from {}", gap.errors, other);
  if (row.gradient->gradient.size() > 1)
    row.disagreement += fmt::format(" in parameter {}", gap.entry);
}

struct Entrant {
  ComparisonRow* row;
  Readings readings;
  bool is_judge = false;
  int conflicts = 0;

  /// Of two rows in conflict, the one with more of this is blamed, or both if they are level.
  [[nodiscard]] auto suspicion() const {
    return std::tuple(row->gradient->biased, row->gradient->assumed_continuity, row->variance == 0,
                      conflicts);
  }
};

// Bonferroni's bound, which holds however the tests depend on each other.
double level_for(const std::vector<Entrant>& entrants, std::size_t tests) {
  return false_alarms / static_cast<double>(tests * entrants[0].readings.size());
}

void test_against_exact(const std::vector<Entrant>& entrants, const std::vector<double>& exact) {
  Readings reference;
  for (const double entry : exact) reference.emplace_back(exactly(entry));
  for (const Entrant& entrant : entrants) {
    const auto gap = widest_gap(entrant.readings, reference);
    if (gap && gap->chance < level_for(entrants, entrants.size())) {
      blame(*entrant.row, *gap, "the exact value");
    } else if (!entrant.row->saw_no_event) {
      entrant.row->agreement = Agreement::agrees;
    }
  }
}

void test_against_each_other(std::vector<Entrant>& entrants) {
  const auto is_sound = [](const Entrant& entrant) {
    return !entrant.row->gradient->biased && !entrant.row->saw_no_event;
  };
  const bool has_sound_row = std::ranges::any_of(entrants, is_sound);
  for (Entrant& entrant : entrants) entrant.is_judge = is_sound(entrant) || !has_sound_row;

  const std::size_t pairs = entrants.size() * (entrants.size() - 1) / 2;
  std::vector<std::tuple<const Entrant*, const Entrant*, Gap>> conflicts;
  for (Entrant& entrant : entrants) {
    for (const Entrant& other : entrants) {
      if (&other == &entrant || !other.is_judge) continue;
      const auto gap = widest_gap(entrant.readings, other.readings);
      if (!gap) continue;
      if (gap->chance < level_for(entrants, pairs)) {
        ++entrant.conflicts;
        conflicts.emplace_back(&entrant, &other, *gap);
      } else if (!entrant.row->saw_no_event) {
        entrant.row->agreement = Agreement::agrees;
      }
    }
  }
  std::ranges::sort(conflicts, {}, [](const auto& each) { return std::get<Gap>(each).errors; });
  for (const auto& [entrant, other, gap] : conflicts) {
    if (entrant->suspicion() >= other->suspicion()) blame(*entrant->row, gap, other->row->name);
  }
}

}  // namespace

bool is_blank(const GradientEstimate& estimate, std::size_t entry) {
  return estimate.gradient[entry] == 0 && estimate.standard_error[entry] == 0;
}

void test_agreement(Comparison& comparison) {
  std::vector<Entrant> entrants;
  for (ComparisonRow& row : comparison.rows) {
    if (row.gradient && row.gradient->samples >= 2)
      entrants.push_back({&row, readings_of(*row.gradient)});
  }
  if (comparison.exact_gradient.empty()) {
    test_against_each_other(entrants);
  } else {
    test_against_exact(entrants, comparison.exact_gradient);
  }
}

}  // namespace triad::detail
