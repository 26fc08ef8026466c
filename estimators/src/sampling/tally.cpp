#include "tally.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <triad/core/error.hpp>

namespace triad::detail {
namespace {

/// The derivative's sum of squared deviations, under that baseline.
double scatter(const Summary& summary, double baseline) {
  const double shift = summary.baseline - baseline;
  const auto& moments = summary.moments;
  return moments.scatter(Summary::derivative, Summary::derivative) +
         shift * (2 * moments.scatter(Summary::derivative, Summary::score) +
                  shift * moments.scatter(Summary::score, Summary::score));
}

// Weighing each score by the result less the mean of the *other* results gives the sample
// covariance of result and score.
Estimate estimate_from(Summary summary, Method method, const KeptBaseline& kept) {
  const auto& moments = summary.moments;
  const auto count = static_cast<double>(moments.count());
  const bool leave_one_out = method != Method::reinforce_without_baseline;
  summary.rebase(leave_one_out ? std::lerp(moments.mean(Summary::value), kept.value, kept.share)
                               : 0);

  Estimate estimate{.derivative = moments.mean(Summary::derivative),
                    .variance = summary.variance(Summary::derivative),
                    .value = moments.mean(Summary::value),
                    .value_standard_error = std::sqrt(summary.variance(Summary::value) / count),
                    .samples = moments.count(),
                    .method = method};
  if (leave_one_out) {
    const double covariance = summary.covariance(Summary::value, Summary::score);
    const double share = 1 - kept.share;
    estimate.derivative += share * covariance / count;
    // The baseline's own noise, which is all there is for a fair coin.
    estimate.variance += share * share *
                         (summary.variance(Summary::value) * summary.variance(Summary::score) +
                          covariance * covariance) /
                         (count - summary.block);
  }
  estimate.standard_error = std::sqrt(estimate.variance / count);
  if (!std::isfinite(estimate.derivative + estimate.standard_error +
                     estimate.value_standard_error)) {
    throw ProgramError(
        "the samples are too large for their variance to fit in a double. Scale the program's "
        "result down, or return its logarithm");
  }
  return estimate;
}

}  // namespace

bool varies(double mean, double variance) { return std::sqrt(variance) > 1e-12 * std::abs(mean); }

// If k samples carry a variance evenly, its relative error is about 1 / √k.
bool few_samples_carry_variance(const Estimate& estimate) {
  return estimate.samples >= 100 && varies(estimate.derivative, estimate.variance) &&
         estimate.variance_standard_error > 0.3 * estimate.variance;
}

void check_kept_size(std::int64_t samples, std::size_t entries) {
  const double size = static_cast<double>(samples) * static_cast<double>(entries);
  if (size > 1e8)
    Requirement{"keeping samples", "samples × results × parameters", "at most 1e8"}(size);
}

void Tally::Increments::add(double increment, std::int64_t samples) {
  sum += increment;
  squares += static_cast<long double>(increment / static_cast<double>(samples)) * increment;
}

double Tally::baseline_of(const Summary& summary) const {
  return options_.method == Method::reinforce_without_baseline
             ? 0
             : summary.moments.mean(Summary::value);
}

void Tally::add(Summaries& chunk) {
  const std::size_t entries = chunk.entries.size();
  const std::int64_t count = chunk.entries[0].moments.count();
  if (chunks_++ == 0) {
    total_.entries.resize(entries);
    total_.results = chunk.results;
    total_.covariance = std::move(chunk.covariance);
    of_derivatives_.resize(entries);
    if (options_.until.of_value) of_values_.resize(entries);
  } else {
    if (total_.results != chunk.results) throw_uneven_results(total_.results, chunk.results);
    total_.covariance.merge(chunk.covariance);
  }
  total_.remarks.add(chunk.remarks);
  if (options_.keep_samples) keep(chunk);

  for (std::size_t i = 0; i < entries; ++i) {
    Summary& total = total_.entries[i];
    const Summary before = total;
    if (chunks_ == 1) {
      total = chunk.entries[i];
    } else {
      total.merge(chunk.entries[i]);
    }
    const double baseline = baseline_of(total);
    of_derivatives_[i].add(scatter(total, baseline) - scatter(before, baseline), count);
    if (of_values_.empty()) continue;
    of_values_[i].add(total.moments.scatter(Summary::value, Summary::value) -
                          before.moments.scatter(Summary::value, Summary::value),
                      count);
  }
}

void Tally::keep(const Summaries& chunk) {
  if (kept_.empty()) {
    check_kept_size(options_.samples, chunk.entries.size());
    kept_.resize(chunk.entries.size() * Summary::quantity_count);
  }
  const auto count = std::ssize(chunk.kept) / std::ssize(kept_);
  auto from = chunk.kept.begin();
  for (std::vector<double>& row : kept_) {
    row.reserve(static_cast<std::size_t>(options_.samples));
    row.insert(row.end(), from, from + count);
    from += count;
  }
}

// Each sample gets the baseline that the estimate gave it.
KeptSamples Tally::take_kept(std::size_t entry, const KeptBaseline& baseline) {
  std::vector<double>* const rows = &kept_[entry * Summary::quantity_count];
  KeptSamples kept{std::move(rows[Summary::value]), std::move(rows[Summary::derivative])};
  const std::vector<double> scores = std::move(rows[Summary::score]);
  const double mean = total_.entries[entry].moments.mean(Summary::value);
  const auto others = static_cast<double>(scores.size() - 1);
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const double value = kept.values[i];
    const double level =
        options_.method == Method::reinforce_without_baseline
            ? 0
            : std::lerp(mean + (mean - value) / others, baseline.value, baseline.share);
    kept.derivatives[i] += (value - level) * scores[i];
  }
  return kept;
}

std::size_t Tally::bulk() const {
  const std::size_t results = total_.results;
  const bool has_covariances = std::cmp_less_equal(results, options_.covariance_limit);
  return total_.entries.size() + (has_covariances ? results * results / 16 : 0);
}

// One chunk tells nothing of the error.
double Tally::variance_error(const Increments& increments, double variance) const {
  if (chunks_ == 1) return variance;
  const auto count = static_cast<long double>(samples());
  const long double spread =
      std::max(increments.squares - increments.sum / count * increments.sum, 0.0L);
  return total_.entries[0].block *
         static_cast<double>(std::sqrt(spread / static_cast<long double>(chunks_ - 1) / count));
}

Estimates Tally::estimates(std::span<const KeptBaseline> baselines) {
  constexpr std::int64_t fewest_chunks_to_judge = 6;
  Estimates estimates{{}, total_.results, total_.covariance.triangle(), total_.remarks};
  estimates.entries.reserve(total_.entries.size());
  for (std::size_t i = 0; i < total_.entries.size(); ++i) {
    const Summary& summary = total_.entries[i];
    if (total_.remarks.users_score) check_score(summary);
    const KeptBaseline baseline =
        baselines.size() == total_.results ? baselines[i % baselines.size()] : KeptBaseline();
    Estimate& estimate =
        estimates.entries.emplace_back(estimate_from(summary, options_.method, baseline));
    estimate.biased = is_biased(options_.method) || total_.remarks.biased;
    estimate.assumed_continuity = total_.remarks.assumed_continuity;
    estimate.variance_standard_error = variance_error(of_derivatives_[i], estimate.variance);
    estimate.few_samples_carry_variance =
        chunks_ >= fewest_chunks_to_judge && few_samples_carry_variance(estimate);
    if (samples() < options_.samples) estimate.ending = Ending::cancelled;
    if (options_.keep_samples) estimate.kept = take_kept(i, baseline);
    if (of_values_.empty()) continue;
    estimates.value_variance_errors.push_back(
        variance_error(of_values_[i], summary.variance(Summary::value)));
  }
  if (total_.results == 1) estimates.covariances = {total_.entries[0].variance_of_values()};
  return estimates;
}

// A true score averages to 0. One that does not has left a term out, or its support moves.
void check_score(const Summary& summary) {
  const auto count = static_cast<double>(summary.moments.count());
  const double mean = summary.moments.mean(Summary::score);
  const double error = std::sqrt(summary.variance(Summary::score) / count);
  if (count < 1000 || std::abs(mean) <= 7 * error + 1e-9) return;
  throw Refusal(
      fmt::format("the score of a user's distribution averages {}, where a true score averages 0. "
                  "Either its log density lacks a term that depends on the parameter, or does not "
                  "match the sampler, or its support moves (use triad::define_by_cdf), or it has "
                  "an outcome too rare for this many samples",
                  with_error(mean, error)));
}

}  // namespace triad::detail
