#include "sharing.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "tuning.hpp"
#include "weight_sizes.hpp"

namespace triad::detail {
namespace {

// Each parameter's jumps get about the same importance in all, whatever its units and however many
// they are. False if there are no jumps.
bool balance(const Job& job, const Plan& plan, Workspace& workspace, std::vector<double>& probe) {
  constexpr double widest_change = 1e6;
  WeightSizes sizes(probe.size(), 1);
  for_each_recording(job, plan, workspace,
                     [&](Recording<double>& recording) { sizes.add(recording, false); });

  // The probe's irregular factors must stay, or the weight of p[0] - p[1] would cancel.
  const auto log_share = [&](std::size_t i) {
    return sizes.log_size(i) + std::log(sizes.presence(i) * probe[i] / irregular_speed(i, 0));
  };
  double typical = 0;
  double moving = 0;
  for (std::size_t i = 0; i < probe.size(); ++i) {
    if (sizes.presence(i) > 0) typical += (log_share(i) - typical) / ++moving;
  }
  for (std::size_t i = 0; i < probe.size(); ++i) {
    if (sizes.presence(i) > 0)
      probe[i] *= std::clamp(std::exp(typical - log_share(i)), 1 / widest_change, widest_change);
  }
  return moving != 0;
}

// Predictions far beyond the pilots' come from next to a singularity, and would only add noise.
RecordingSettings measure_jumps(Job job, const Plan& plan, Workspace& workspace,
                                double& most_jumps) {
  RecordingSettings settings = job.many.recording;
  if (settings.sweep == Sweep::backward) job.many.recording.largest_prediction = 1e150;
  job.many.recording.least_importance = 0;
  job.many.recording.largest_tangent = std::numeric_limits<double>::infinity();
  double jumps = 0;
  double mean = 0;
  for_each_recording(job, plan, workspace, [&](const Recording<double>& recording) {
    const double before = jumps;
    recording.for_each_jump([&](double importance) {
      if (importance != 0) mean += (importance - mean) / ++jumps;
      settings.largest_tangent = std::max(settings.largest_tangent, importance);
    });
    most_jumps = std::max(most_jumps, jumps - before);
    for (const double prediction : recording.predictions())
      settings.largest_prediction =
          std::max(settings.largest_prediction, 16 * std::abs(prediction));
  });
  if (mean > 0) settings.least_importance = mean / 2;
  return settings;
}

// They take about half as much time again. Variances are pooled, in the probe's units, since few
// pilots may never keep a given parameter's jump.
bool predictions_pay(Job job, const Plan& plan, Workspace& workspace) {
  const auto count = static_cast<std::size_t>(std::clamp<std::int64_t>(
      affordable_pilots(job, plan), plan.steps_per_sample > 100'000 ? 4 : 16, 128));
  const std::vector<double> with = pilot_variances(job, plan, workspace, count);
  job.many.recording.largest_prediction = 0;
  const std::vector<double> without = pilot_variances(job, plan, workspace, count);

  const std::vector<double>& units = job.many.line->direction;
  double gain = 0;
  for (std::size_t i = 0; i < std::min(with.size(), without.size()); ++i) {
    if (std::abs(with[i] - without[i]) <= 1e-9 * without[i]) continue;
    gain += (without[i] - 1.5 * with[i]) * std::pow(units[i / (with.size() / units.size())], 2);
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
    double jumps = 0;
    job.many.recording = measure_jumps(job, sharing.plan, workspace, jumps);
    if (job.many.recording.largest_prediction > 0 && !predictions_pay(job, sharing.plan, workspace))
      job.many.recording.largest_prediction = 0;
    tune_draws(job, sharing.plan, workspace);
    if (sharing.plan.prefers_scores) {
      job.many.recording.largest_prediction = 0;
    } else if (jumps > 8 * std::min(sharing.plan.slots, job.options.replays)) {
      sharing.rare_jumps = {job, sharing.plan, workspace};
    }
  }
  plan_boundaries(job, sharing.plan, workspace);
  sharing.recording = job.many.recording;
}

}  // namespace triad::detail
