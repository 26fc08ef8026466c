#include "sharing.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include <triad/core/large_stack.hpp>

namespace triad::detail {
namespace {

/// Calls f(recording) after each of a few scalar pilots.
void for_each_pilot(const Job& job, const Plan& plan, Workspace& workspace, const auto& f) {
  const std::int64_t count =
      std::clamp<std::int64_t>(1'000'000 / (plan.steps_per_sample + 1), 1, 12);
  Sampler sampler(job, Purpose::pilot, workspace);
  call_on_large_stack([&] {
    for (std::int64_t i = 0; i < count; ++i) {
      sampler.one(static_cast<std::uint64_t>(i));
      f(*sampler.scalar_runner().recording);
    }
  });
}

// Each parameter's jumps get about the same importance in all, whatever its units and however many
// they are. A sum of the weights with Cauchy factors is Cauchy, with the sum of their sizes as its
// scale, which is also its geometric mean (Indyk, 2006). False if there are no jumps.
bool balance(const Job& job, const Plan& plan, Workspace& workspace, std::vector<double>& probe) {
  constexpr int sums_per_pilot = 2;
  constexpr double widest_change = 1e6;
  std::vector<double> logs(probe.size());
  std::vector<double> counts(probe.size());
  std::vector<double> totals(probe.size());
  double sums = 0;
  const RandomStream<double> factors(golden_gamma);
  std::uint64_t position = 0;
  for_each_pilot(job, plan, workspace, [&](Recording<double>& recording) {
    for (int k = 0; k < sums_per_pilot; ++k, ++sums) {
      recording.sum_weights(
          [&] { return std::tan(std::numbers::pi * (factors.uniform(position++) - 0.5)); },
          totals.data());
      for (std::size_t i = 0; i < probe.size(); ++i) {
        if (!std::isnormal(totals[i])) continue;
        logs[i] += std::log(std::abs(totals[i]));
        ++counts[i];
      }
    }
  });

  double typical = 0;
  double moving = 0;
  for (std::size_t i = 0; i < probe.size(); ++i) {
    if (counts[i] == 0) continue;
    // The probe's irregular factors must stay, or the weight of p[0] - p[1] would cancel.
    logs[i] = logs[i] / counts[i] + std::log(probe[i] / irregular_speed(i, 0) * counts[i] / sums);
    typical += (logs[i] - typical) / ++moving;
  }
  for (std::size_t i = 0; i < probe.size(); ++i) {
    if (counts[i] != 0)
      probe[i] *= std::clamp(std::exp(typical - logs[i]), 1 / widest_change, widest_change);
  }
  return moving != 0;
}

// Predictions far beyond the pilots' come from next to a singularity, and would only add noise.
RecordingSettings measure_jumps(Job job, const Plan& plan, Workspace& workspace) {
  RecordingSettings settings = job.many.recording;
  if (settings.sweep == Sweep::backward) job.many.recording.largest_prediction = 1e150;
  double jumps = 0;
  double mean = 0;
  for_each_pilot(job, plan, workspace, [&](const Recording<double>& recording) {
    recording.for_each_jump([&](double importance) {
      if (importance != 0) mean += (importance - mean) / ++jumps;
    });
    for (const double prediction : recording.predictions())
      settings.largest_prediction =
          std::max(settings.largest_prediction, 16 * std::abs(prediction));
  });
  settings.least_importance = mean / 2;
  return settings;
}

// They take about half as much time again. Variances are pooled, in the probe's units, since few
// pilots may never keep a given parameter's jump.
bool predictions_pay(Job job, const Plan& plan, Workspace& workspace) {
  const auto count = static_cast<std::size_t>(std::clamp<std::int64_t>(
      affordable_pilots(job, plan), plan.steps_per_sample > 100'000 ? 4 : 16, 128));
  const auto variances = [&] {
    std::vector<double> found;
    call_on_large_stack([&] {
      found = variances_of(Sampler(job, Purpose::pilot, workspace).many(0, count, plan.use_lanes));
    });
    return found;
  };

  const std::vector<double> with = variances();
  job.many.recording.largest_prediction = 0;
  const std::vector<double> without = variances();

  const std::vector<double>& units = job.many.line->direction;
  double gain = 0;
  for (std::size_t i = 0; i < std::min(with.size(), without.size()); ++i) {
    if (std::abs(with[i] - without[i]) <= 1e-9 * without[i]) continue;
    gain += (without[i] - 1.5 * with[i]) * std::pow(units[i % units.size()], 2);
  }
  return gain > 0;
}

}  // namespace

void plan_sharing(Job job, const std::vector<double>& parameters, Workshop& workshop,
                  Sharing& sharing) {
  Workspace& workspace = workshop.for_pilots();
  Line line = Line::probing(parameters, sharing.probe);
  job.move_to(line);
  sharing.plan = run_pilots(job, workspace);
  if (job.uses_triples() && balance(job, sharing.plan, workspace, sharing.probe)) {
    line = Line::probing(parameters, sharing.probe);
    job.move_to(line);
    job.many.recording = measure_jumps(job, sharing.plan, workspace);
    if (job.many.recording.largest_prediction > 0 && !predictions_pay(job, sharing.plan, workspace))
      job.many.recording.largest_prediction = 0;
    sharing.plan.slots = cheapest_slots(job, sharing.plan, workspace);
  }
  sharing.recording = job.many.recording;
}

}  // namespace triad::detail
