#include <triad/estimators/rerun.hpp>

#include <algorithm>
#include <deque>
#include <exception>
#include <mutex>
#include <utility>

#include <triad/core/large_stack.hpp>

#include "../tuning.hpp"

namespace triad {
namespace {

// A program's own exceptions have no room for a sample, so the latest few are listed here.
std::mutex failures_mutex;
std::deque<std::pair<std::exception_ptr, SampleId>> failures;

}  // namespace

std::optional<SampleId> failed_sample() {
  const std::scoped_lock lock(failures_mutex);
  for (const auto& [error, sample] : failures) {
    if (error == std::current_exception()) return sample;
  }
  return std::nullopt;
}

namespace detail {
namespace {

Job job_for(const CompiledProgram& program, double parameter, const SampleId& sample,
            Options options) {
  constexpr const char* name = "rerun_sample";
  check_range(name, "the index", sample.index, 0, std::int64_t{1} << 62);
  if (sample.seed != no_seed) options.seed = sample.seed;
  check_range(name, "the stratum", sample.stratum, -1,
              std::min<std::int64_t>(sample.index, block_size - 1));
  if (sample.method != Method::automatic) options.method = sample.method;
  if (sample.slots != 0) options.slots = sample.slots;
  options.across_ranks = false;
  return {name, program, parameter, options};
}

// Only boundary terms depend on the pilots, which run after the sample and only for their sake.
Samples run_alone(Job job, const SampleId& id) {
  const auto index = static_cast<std::uint64_t>(id.index);
  const std::int64_t stratum = id.stratum >= 0 ? id.stratum
                               : id.pilot      ? 0
                                               : id.index % block_of(job.options);
  Workspace workspace;
  Samples sample;
  std::vector<SingularArgument> arguments;
  const auto run = [&] {
    // A pilot's rng.sample_index wraps round at the number of samples.
    const Job alone = id.pilot ? job : job.stage(id.index, 2);
    Sampler sampler(alone, id.pilot ? Purpose::pilot : Purpose::estimate, workspace);
    sampler.place_at(static_cast<std::uint32_t>(stratum));
    const ScopedValue scope(sampler.scalar_runner().state.singular_arguments, &arguments);
    sample = sampler.one(id.pilot ? index : 0);
  };
  call_on_large_stack(run);
  const bool has_pole = std::ranges::any_of(arguments, &SingularArgument::is_moving_pole);
  if (id.pilot || (!has_pole && !workspace.scalar->state.needs_boundaries)) return sample;

  Plan plan = run_pilots(job, workspace);
  plan_boundaries(job, plan, workspace);
  job.boundaries = plan.boundaries;
  call_on_large_stack(run);
  return sample;
}

double derivative_of(const Samples& sample, std::size_t result, std::size_t direction) {
  return *sample.derivatives(result, direction) +
         *sample.values(result) * *sample.scores(direction);
}

}  // namespace

void note_failed_sample(const SampleId& sample) {
  constexpr std::size_t most = 1024;  // Each thread of a call may fail once.
  const std::scoped_lock lock(failures_mutex);
  failures.emplace_front(std::current_exception(), sample);
  if (failures.size() > most) failures.pop_back();
}

Sample rerun(const CompiledProgram& program, double parameter, const SampleId& sample,
             const Options& options) {
  const Samples result = run_alone(job_for(program, parameter, sample, options), sample);
  return {*result.values(0), derivative_of(result, 0, 0)};
}

JacobianSample rerun(const CompiledProgram& program, const std::vector<double>& parameters,
                     const SampleId& sample, const Options& options) {
  Job job = job_for(program, 0, sample, options);
  JacobianSample all;
  const auto add = [&](const Line& line) {
    job.move_to(line);
    const Samples result = run_alone(job, sample);
    all.value.resize(result.results());
    all.jacobian.resize(result.results());
    for (std::size_t i = 0; i < result.results(); ++i) {
      all.value[i] = *result.values(i);
      for (std::size_t j = 0; j < result.directions(); ++j)
        all.jacobian[i].push_back(derivative_of(result, i, j));
    }
  };
  if (goes_one_by_one(job, parameters.size())) {
    for (std::size_t axis = 0; axis < parameters.size(); ++axis)
      add(Line::along_axis(parameters, axis));
  } else {
    job.many.recording.sweep = Sweep::backward;
    add(Line::probing(parameters, irregular_speeds(parameters)));
  }
  return all;
}

}  // namespace detail
}  // namespace triad
