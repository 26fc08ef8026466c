#include <triad/estimators/derivative.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include <triad/core/error.hpp>
#include <triad/core/large_stack.hpp>
#include <triad/core/moments.hpp>
#include <triad/core/parallel.hpp>

#include "job.hpp"
#include "pilot.hpp"
#include "sampler.hpp"

namespace triad::detail {
namespace {

enum Quantity : std::size_t { value, derivative, score, quantity_count };
using Summary = Moments<quantity_count>;

constexpr std::int64_t most_samples = 1'000'000'000'000;

// Summaries wait to be merged in order, a wave at a time, so memory does not grow with the samples.
constexpr std::int64_t chunks_per_wave = 1024;

// Depends on the job alone, and not on its threads, since the order of summation follows from it.
std::int64_t chunk_size(const Job& job, const Plan& plan) {
  const auto width = static_cast<std::int64_t>(plan.use_lanes ? job.lane_kind().lanes : 1);
  const std::int64_t wanted =
      std::min({std::int64_t{512}, 32'768 / (plan.steps_per_sample + 1), job.options.samples / 16});
  return std::max(wanted / width, std::int64_t{1}) * width;
}

/// One thread's sampler and buffers.
class Worker {
 public:
  Worker(const Job& job, const Plan& plan, double baseline)
      : sampler_(job, Purpose::estimate), use_lanes_(plan.use_lanes), baseline_(baseline) {}

  Summary summarise(std::int64_t first, std::int64_t count) {
    samples_.resize(static_cast<std::size_t>(count));
    points_.resize(samples_.size());
    sampler_.fill(static_cast<std::uint64_t>(first), samples_, use_lanes_);
    std::transform(samples_.begin(), samples_.end(), points_.begin(), [&](const Sample& sample) {
      return Summary::Point{sample.value,
                            sample.derivative + (sample.value - baseline_) * sample.score,
                            sample.score};
    });
    return Summary(points_);
  }

 private:
  Sampler sampler_;
  bool use_lanes_;
  double baseline_;
  std::vector<Sample> samples_;
  std::vector<Summary::Point> points_;
};

Summary summarise(const Job& job, const Plan& plan, double baseline) {
  const std::int64_t samples = job.options.samples;
  const std::int64_t chunk = chunk_size(job, plan);
  ThreadTeam team(job.options.threads);
  std::vector<std::unique_ptr<Worker>> workers(team.size());
  std::vector<Summary> wave;
  std::int64_t start = 0;
  const ThreadTeam::Task summarise_chunk = [&](std::size_t index, std::size_t member) {
    if (!workers[member]) workers[member] = std::make_unique<Worker>(job, plan, baseline);
    const std::int64_t first = start + static_cast<std::int64_t>(index) * chunk;
    wave[index] = workers[member]->summarise(first, std::min(chunk, samples - first));
  };

  Summary total;
  for (; start < samples; start += chunk * chunks_per_wave) {
    wave.resize(
        static_cast<std::size_t>(std::min(chunks_per_wave, (samples - start + chunk - 1) / chunk)));
    team.run(wave.size(), summarise_chunk);
    for (const Summary& summary : wave) total.merge(summary);
  }
  return total;
}

// Weighing each score by the result less the mean of the *other* results gives the sample
// covariance of result and score. The summary was taken about a rough baseline only to avoid
// cancellation.
void leave_one_out(const Summary& summary, double baseline, Estimate& estimate) {
  const auto count = static_cast<double>(summary.count());
  const double shift = summary.mean(value) - baseline;
  const double covariance = summary.covariance(value, score);
  estimate.derivative += covariance / count - shift * summary.mean(score);

  const double leading = estimate.variance - 2 * shift * summary.covariance(derivative, score) +
                         shift * shift * summary.variance(score);
  // The baseline's own noise, which is all there is for a fair coin.
  const double from_baseline =
      (summary.variance(value) * summary.variance(score) + covariance * covariance) / (count - 1);
  estimate.variance = std::max(0.0, leading) + from_baseline;
}

}  // namespace

Estimate estimate(const char* caller, const CompiledProgram& program, double parameter,
                  const Options& options) {
  if (options.samples < 2 || options.samples > most_samples) {
    Requirement{caller, "samples", "in [2, 1e12]"}(static_cast<double>(options.samples));
  }
  Job job(caller, program, parameter, options);
  const Method method = job.options.method;
  const Plan plan = run_pilots(job, std::clamp<std::int64_t>(options.samples / 512, 8, 32));
  job.options.slots = plan.slots;
  const double baseline = method == Method::reinforce ? plan.typical_value : 0;
  const Summary summary = summarise(job, plan, baseline);

  const auto count = static_cast<double>(summary.count());
  Estimate estimate{.derivative = summary.mean(derivative),
                    .variance = summary.variance(derivative),
                    .value = summary.mean(value),
                    .value_standard_error = std::sqrt(summary.variance(value) / count),
                    .samples = summary.count(),
                    .method = method,
                    .biased = is_biased(method),
                    .used_lanes = plan.use_lanes,
                    .slots = job.uses_triples() ? plan.slots : 0};
  if (method == Method::reinforce) leave_one_out(summary, baseline, estimate);
  estimate.standard_error = std::sqrt(estimate.variance / count);
  if (!std::isfinite(estimate.derivative + estimate.standard_error +
                     estimate.value_standard_error)) {
    throw ProgramError(
        "the samples are too large for their variance to fit in a double. Scale the program's "
        "result down, or return its logarithm");
  }
  return estimate;
}

Snapshot one_triple(const CompiledProgram& program, double parameter, const Options& options) {
  constexpr const char* caller = "stochastic_triple";
  const Job job(caller, program, parameter, options);
  const Method method = job.options.method;
  if (method != Method::triples && method != Method::pathwise && method != Method::smoothed) {
    Requirement{caller, "method",
                "triples, pathwise or smoothed, which give a triple"}(static_cast<int>(method));
  }
  run_pilots(job, 2);
  Snapshot triple;
  call_on_large_stack([&] { Sampler(job, Purpose::estimate).one(0, &triple); });
  return triple;
}

}  // namespace triad::detail
