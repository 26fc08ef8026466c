#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include <triad/core/error.hpp>
#include <triad/estimators/expectation/reinforce.hpp>
#include <triad/estimators/expectation/reparametrization.hpp>

#include "sampling/call.hpp"
#include "workshop.hpp"

namespace triad::detail {

Options for_reinforce(Options options) {
  if (is_left_out(options.method)) options.method = Method::reinforce;
  if (options.sampling == Sampling::stratified)
    Requirement{"Reinforce", "sampling", "left out, or independent"}("stratified");
  if (mode_of(options.method) != DrawMode::score) {
    Requirement{"Reinforce", "method",
                "left out, reinforce or reinforce_without_baseline"}(name_of(options.method));
  }
  return options;
}

Options for_reparametrization(Options options) {
  if (!is_left_out(options.method) && options.method != Method::pathwise) {
    Requirement{"Reparametrization", "method", "left out, or pathwise"}(name_of(options.method));
  }
  options.method = Method::pathwise;
  return options;
}

JacobianEstimate estimate_in_passes(const char* caller, const CompiledProgram& program, Pass& pass,
                                    std::size_t directions, std::size_t per_pass,
                                    const Options& options) {
  const Job job(caller, program, 0, options);
  std::vector<std::optional<Plan>> plans((directions + per_pass - 1) / per_pass);
  const auto take = [&](std::int64_t first, std::int64_t count) {
    const auto scope = Call::in_passes(static_cast<double>(plans.size()));
    Job stage = job.stage(first, count);
    Estimates estimates;
    for (std::size_t k = 0; k < plans.size(); ++k) {
      pass = {k * per_pass, std::min((k + 1) * per_pass, directions)};
      Workshop workshop(options.threads);
      if (!plans[k]) plans[k] = workshop.plan(job);
      estimates.append(workshop.estimate(stage, *plans[k]));
      stage.options.covariance_limit = 0;
    }
    return estimates;
  };
  return assemble(
      take_samples(caller, job.options, plans.size() > 1 ? Passes::several : Passes::one, take));
}

JacobianEstimate estimate_by_score(const Options& options, const std::vector<double>& parameters,
                                   std::size_t lanes, std::size_t directions,
                                   const MakeWorker& make_worker) {
  ThreadTeam team(options.threads);
  const auto take = [&](std::int64_t start, std::int64_t samples) {
    Call::mention(parameters);
    Options stage = options;
    stage.samples = samples;
    const std::int64_t chunk = chunk_size(stage, lanes, std::ssize(parameters) / 32, directions);
    return estimate_in_chunks(stage, chunk, team, [&](std::size_t member) -> ChunkWorker {
      return [start, worker = make_worker(member)](std::int64_t first, std::size_t count,
                                                   Summaries& out) {
        worker(start + first, count, out);
      };
    });
  };
  return assemble(take_samples("Reinforce", options, Passes::one, take));
}

void check_finite(const double* values, const double* scores, std::size_t count, std::int64_t first,
                  const Options& options) {
  for (std::size_t i = 0; i < count; ++i) {
    if (std::isfinite(values[i]) && std::isfinite(scores[i])) continue;
    const bool of_f = !std::isfinite(values[i]);
    throw ProgramError(
        fmt::format("Reinforce: {} is {}, but must be finite (in sample {} of seed {})",
                    of_f ? "f's result" : "the score", of_f ? values[i] : scores[i],
                    first + static_cast<std::int64_t>(i), options.seed));
  }
}

double mean_score(const double* scores, std::size_t count, const Remarks& remarks,
                  const Options& options) {
  std::vector<double> zeros(count);
  check_finite(zeros.data(), scores, count, 0, options);
  const Summary summary = Summary::of<double>(zeros.data(), zeros.data(), scores, count);
  if (remarks.users_score) check_score(summary);
  return summary.moments.mean(Summary::score);
}

}  // namespace triad::detail
