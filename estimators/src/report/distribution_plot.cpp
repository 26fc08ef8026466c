#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>

#include <fmt/format.h>

#include <triad/report.hpp>

#include "kept.hpp"
#include "scale.hpp"
#include "text.hpp"

namespace triad {
namespace {

namespace report = detail::report;
using report::KeptRow;
using report::KeptRows;
using report::Mark;
using report::PlotPoint;
using Sorted = std::span<const double>;

constexpr std::size_t most_stems = 60;

/// The runs of samples that differ by rounding alone.
auto atoms_of(Sorted samples) {
  return samples | std::views::chunk_by([](double a, double b) {
           return b - a <= 1e-9 * std::max(std::abs(a), std::abs(b));
         });
}

// Without far outliers, which would squeeze the rest into one bar. One value may hold nearly all
// the samples, so the tails are cut from the distinct values.
Sorted bulk_of(Sorted samples) {
  std::vector<double> distinct;
  for (const auto atom : atoms_of(samples)) distinct.push_back(atom.front());
  if (distinct.size() <= most_stems) return samples;
  const std::size_t tail = distinct.size() / 200 + 1;
  const double low = distinct[tail];
  const double high = distinct[distinct.size() - 1 - tail];
  const double margin = (high - low) / 2;
  return {std::ranges::lower_bound(samples, low - margin),
          std::ranges::upper_bound(samples, high + margin)};
}

report::Series histogram_of(Sorted bulk, double total, const report::Pen& pen) {
  report::Series series{Mark::stems, pen};
  for (const auto atom : atoms_of(bulk) | std::views::take(most_stems + 1))
    series.points.push_back({atom.front(), static_cast<double>(atom.size()) / total});
  if (series.points.size() <= most_stems) return series;

  series = {Mark::bars, pen};
  const double bins = std::clamp(2 * std::sqrt(total), 12.0, 64.0);
  const double width = report::round_step(bulk.back() / bins - bulk.front() / bins);
  // Edges lie between round numbers, where rounding cannot split the samples of one value.
  const double first = std::round(bulk.front() / width) - 0.5;
  for (int bin = 0; !bulk.empty(); ++bin) {
    const auto end = std::ranges::upper_bound(bulk, (first + bin + 1) * width);
    series.points.push_back(
        {(first + bin) * width, static_cast<double>(end - bulk.begin()) / total});
    bulk = {end, bulk.end()};
  }
  series.points.push_back({series.points.back().x + width, report::no_value});
  return series;
}

void add_panel(report::Figure& figure, const KeptRow& row, double exact) {
  std::vector<double> samples(std::from_range, row.derivatives | std::views::filter([](double x) {
                                                 return std::isfinite(x);
                                               }));
  if (samples.empty()) return;
  std::ranges::sort(samples);
  const Sorted bulk = bulk_of(samples);
  report::Series series = histogram_of(bulk, static_cast<double>(samples.size()), row.pen);

  // Beside one tall bar, the rare samples that make the variance would be invisible.
  const double tallest = std::ranges::max(series.points, {}, &PlotPoint::y).y;
  const bool is_log = tallest > 0.6 && tallest < 1 && (series.mark == Mark::bars || tallest > 0.95);
  report::Axis y{.is_log = is_log, .unit = report::Axis::Unit::share};
  if (is_log) y.range = {0.5 / static_cast<double>(samples.size()), 1};
  figure.panels.push_back(
      {.title = row.name,
       .detail =
           fmt::format("standard deviation {}{}", report::rounded_to(std::sqrt(row.variance), 3),
                       is_log ? "; log scale" : ""),
       .x = {.label = "one sample's estimate", .rule = std::isnan(exact) ? row.derivative : exact},
       .y = y,
       .series = {std::move(series)}});
  if (bulk.size() < samples.size()) {
    figure.notes.push_back(
        fmt::format("{}: {} of {} samples lie beyond the axis; all lie from {} to {}.",
                    report::shortened(row.name, 40), samples.size() - bulk.size(), samples.size(),
                    report::rounded_to(samples.front(), 3), report::rounded_to(samples.back(), 3)));
  }
}

Plot histograms_of(const KeptRows& kept, const PlotOptions& options) {
  report::Figure figure{
      .title = "Single estimates",
      .subtitle = fmt::format("What one sample gives for {}. The dashed line is {}.{}",
                              kept.subject, std::isnan(kept.exact) ? "the mean" : "exact",
                              kept.rows.size() > 1 ? " Each panel has its own scale." : ""),
      .notes = kept.notes};
  for (const KeptRow& row : kept.rows) add_panel(figure, row, kept.exact);
  return report::rendered(std::move(figure), options);
}

}  // namespace

Plot distribution_plot(const Comparison& comparison, const PlotOptions& options) {
  return histograms_of(report::kept_rows("distribution_plot", comparison, options.parameter),
                       options);
}

Plot distribution_plot(const Estimate& estimate, const PlotOptions& options) {
  return histograms_of(report::kept_rows("distribution_plot", estimate, options.parameter),
                       options);
}

}  // namespace triad
