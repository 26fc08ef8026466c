#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include <triad/core/error.hpp>
#include <triad/estimators/expectation/reinforce.hpp>
#include <triad/estimators/expectation/reparametrization.hpp>

namespace triad::detail {

Options for_reinforce(Options options) {
  if (options.method == Method::triples) options.method = Method::reinforce;
  if (mode_of(options.method) != DrawMode::score) {
    Requirement{"Reinforce", "method",
                "left out, reinforce or reinforce_without_baseline"}(name_of(options.method));
  }
  return options;
}

Options for_reparametrization(Options options) {
  if (options.method != Method::triples && options.method != Method::pathwise) {
    Requirement{"Reparametrization", "method", "left out, or pathwise"}(name_of(options.method));
  }
  options.method = Method::pathwise;
  return options;
}

JacobianEstimate estimate_in_passes(const char* caller, const CompiledProgram& program, Pass& pass,
                                    std::size_t directions, std::size_t per_pass, Options options) {
  Estimates estimates;
  for (std::size_t first = 0; first < directions; first += per_pass) {
    pass = {first, std::min(first + per_pass, directions)};
    estimates.append(estimate(caller, program, 0, options));
    options.covariance_limit = 0;
  }
  return assemble(estimates);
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
