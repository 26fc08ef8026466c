#include <triad/estimators/diagnostics.hpp>

#include <algorithm>
#include <deque>
#include <numeric>
#include <span>

#include <triad/core/parallel.hpp>

#include "../workshop.hpp"
#include "breakdown.hpp"
#include "lane_stops.hpp"

namespace triad::detail {
namespace {

/// The samples of one derivative, as they were taken.
struct Examinee {
  Job job;
  double mean;
};

struct Examiner {
  Job job;
  Workspace workspace = {};
  Sampler sampler{job, Purpose::estimate, workspace};
};

void advise(const Breakdown& breakdown, bool is_doubtful, Diagnostics& diagnostics) {
  auto& advice = diagnostics.advice;
  const bool has_advice_on_lanes = !advice.empty();
  if (diagnostics.share(VarianceSource::replay) > 0.25 && breakdown.share_out_of_step() > 0.1) {
    advice.emplace_back(
        "Replays make more or fewer draws than their run, so their later draws fall out of step. "
        "Give each agent or time step its own rng.stream(key).");
  }
  if (diagnostics.replays_per_sample > 0.5 && !has_advice_on_lanes) {
    advice.emplace_back(
        "Each replay is one more run. A branch that is written as triad::select(condition, a, b) "
        "needs none.");
  }
  if (diagnostics.share(VarianceSource::boundary) > 0.25 && !has_advice_on_lanes) {
    advice.emplace_back(
        "A coin that is written as rng.sample(triad::Bernoulli(p)), not as rng.uniform() < p, "
        "needs no boundary term.");
  }
  if (diagnostics.share(VarianceSource::score) > 0.5)
    advice.emplace_back(
        "The score is the noisiest term: see whether compare_estimators finds a better method.");
  if (diagnostics.contributing_samples == 0)
    advice.emplace_back("Every sample gave 0. If that is due to a rare event, take more samples.");
  if (is_doubtful) {
    advice.emplace_back(
        "A few samples carry most of the variance, so the standard error may be too small. Take "
        "more, or look at the largest with rerun_sample.");
  }
}

template <class E>
Diagnostics examine(std::span<Examinee> examinees, const E& estimate) {
  const Options options = examinees[0].job.options;
  const double baseline = options.method == Method::reinforce_without_baseline ? 0 : estimate.value;
  Workshop workshop(1);
  LaneStops lane_stops;
  for (Examinee& examinee : examinees) {
    const Plan plan = workshop.plan(examinee.job);
    examinee.job.follow(plan);
    lane_stops.examine(examinee.job, plan, workshop.for_pilots());
  }

  constexpr std::int64_t blocks = 16;
  std::vector<Breakdown> by_block(blocks);
  ThreadTeam(options.threads).run(by_block.size(), [&](std::size_t block, std::size_t /*member*/) {
    std::deque<Examiner> examiners;
    for (const Examinee& examinee : examinees)
      examiners.emplace_back(examinee.job.stage(0, estimate.samples));
    Breakdown& breakdown = by_block[block];
    for (auto i = static_cast<std::int64_t>(block); i < estimate.samples; i += blocks) {
      if (i >= blocks && options.cancel.stop_requested()) break;
      for (std::size_t line = 0; line < examinees.size(); ++line) {
        const Samples& sample =
            examiners[line].sampler.one(static_cast<std::uint64_t>(i), nullptr, &breakdown);
        breakdown.add_run(line, sample, examinees[line].mean, baseline);
      }
      breakdown.end_sample(i);
    }
  });
  Breakdown all;
  for (const Breakdown& block : by_block) all.merge(block);

  Diagnostics diagnostics;
  all.report(diagnostics);
  if (examinees[0].job.uses_differences()) diagnostics.parts.clear();
  lane_stops.report(estimate.used_lanes, diagnostics);
  advise(all, estimate.few_samples_carry_variance, diagnostics);
  return diagnostics;
}

Options for_single_samples(Options options) {
  if (options.sampling == Sampling::automatic) options.sampling = Sampling::independent;
  return options;
}

// Over random signs, the variance along a direction averages the sum of the parameters' variances.
std::vector<Line> lines_through(const std::vector<double>& parameters) {
  constexpr std::size_t most = Breakdown::most_lines;
  std::vector<Line> lines;
  for (std::size_t k = 0; k < std::min(parameters.size(), most); ++k) {
    std::vector<double> signs(parameters.size());
    const auto coins = RandomStream<double>(k).substream(0);
    for (std::size_t j = 0; j < signs.size(); ++j) signs[j] = coins.uniform(j) < 0.5 ? -1 : 1;
    lines.push_back(parameters.size() <= most ? Line::along_axis(parameters, k)
                                              : Line::along(parameters, signs));
  }
  return lines;
}

}  // namespace

Diagnosed<Estimate> diagnose(const CompiledProgram& program, double parameter,
                             const Options& options) {
  const Job job("diagnose", program, parameter, for_single_samples(options));
  const Estimate estimate = Workshop::run(job).entries[0];
  Examinee examinee{job, estimate.derivative};
  return {estimate, examine({&examinee, 1}, estimate)};
}

Diagnosed<GradientEstimate> diagnose(const CompiledProgram& program,
                                     const std::vector<double>& parameters,
                                     const Options& options) {
  constexpr const char* name = "diagnose";
  const Options seeded = for_one_call(name, for_single_samples(options));
  const GradientEstimate estimate = estimate_jacobian(name, program, parameters, seeded).row(0);
  const std::vector<Line> lines = lines_through(parameters);
  std::vector<Examinee> examinees;
  for (const Line& line : lines) {
    const double mean = std::inner_product(line.direction.begin(), line.direction.end(),
                                           estimate.gradient.begin(), 0.0);
    examinees.emplace_back(Job(name, program, 0, seeded), mean).job.move_to(line);
  }
  return {estimate, examine(examinees, estimate)};
}

}  // namespace triad::detail
