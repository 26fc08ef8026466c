#include <triad/estimators/simulate.hpp>

#include <map>
#include <utility>

#include <triad/core/error.hpp>
#include <triad/core/large_stack.hpp>

#include "workshop.hpp"

namespace triad::detail {
namespace {

Job plain_job(const CompiledProgram& program, double parameter, Options options) {
  options.method = Method::pathwise;
  options.slots = options.covariance_limit = 0;
  options.keep_samples = options.until.of_value = true;
  options.sampling = Sampling::independent;
  Job job("simulate", program, parameter, options);
  job.differentiates = false;
  return job;
}

std::vector<Simulation> simulations(const Job& job) {
  std::vector<Simulation> results;
  for (Estimate& each : Workshop::run(job).entries)
    results.emplace_back(std::move(each.kept.values), each.value, each.value_standard_error,
                         each.ending);
  return results;
}

class PathWitness final : public Witness {
 public:
  void see(const SampleTerm& term) override {
    if (term.size != 0) terms_.push_back(term);
  }

  SamplePath path_of(const Samples& sample) {
    SamplePath path;
    for (std::size_t i = 0; i < sample.results(); ++i) {
      path.values.push_back(*sample.values(i));
      path.deltas.push_back(*sample.derivatives(i) + *sample.values(i) * *sample.scores());
    }
    std::map<std::pair<VarianceSource, std::int64_t>, AlternativePath> by_jump;
    for (const SampleTerm& term : std::exchange(terms_, {})) {
      auto& alternative =
          by_jump.try_emplace({term.source, term.jump}, path.values, term.weight).first->second;
      // Terms that were accumulated at different times may have had different weights.
      alternative.values[term.result] += term.size * (term.weight / alternative.weight);
      path.deltas[term.result] -= term.weight * term.size;
    }
    for (auto& [jump, alternative] : by_jump) path.alternatives.push_back(std::move(alternative));
    return path;
  }

 private:
  std::vector<SampleTerm> terms_;
};

}  // namespace

std::vector<Simulation> simulate(const CompiledProgram& program, double parameter,
                                 const Options& options) {
  return simulations(plain_job(program, parameter, options));
}

std::vector<Simulation> simulate(const CompiledProgram& program,
                                 const std::vector<double>& parameters, const Options& options) {
  Job job = plain_job(program, 0, options);
  const Line line = Line::along_axis(parameters, 0);
  job.move_to(line);
  return simulations(job);
}

std::vector<SamplePath> sample_paths(const CompiledProgram& program, double parameter, int count,
                                     const Options& options) {
  constexpr const char* name = "sample_paths";
  check_range(name, "count", count, 1, 1'000'000);
  if (!is_left_out(options.method))
    Requirement{name, "method",
                "left out, since only triples have alternatives"}(name_of(options.method));
  Job job = Job(name, program, parameter, options).stage(0, std::max(count, 2));
  job.options.sampling = Sampling::independent;
  Workspace workspace;
  job.follow(run_pilots(job, workspace, 2));

  std::vector<SamplePath> paths;
  call_on_large_stack([&] {
    Sampler sampler(job, Purpose::estimate, workspace);
    PathWitness witness;
    while (std::cmp_less(paths.size(), count))
      paths.push_back(witness.path_of(sampler.one(paths.size(), nullptr, &witness)));
  });
  return paths;
}

}  // namespace triad::detail
