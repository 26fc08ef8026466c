// One sample of an estimate by itself, as for a debugger.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <vector>

#include <triad/estimators/differentiator.hpp>
#include <triad/estimators/vector_program.hpp>

namespace triad {

struct SampleId {
  std::int64_t index = 0;
  std::int64_t seed = no_seed;  ///< If left out, that of the options.
  int slots = 0;                ///< Likewise. An estimate's are in `Estimate::slots`.
  bool pilot = false;
  Method method = Method::automatic;  ///< As for the seed. An estimate's is `Estimate::method`.
  int stratum = -1;  ///< Its place in its block. If left out, it follows from the options.
};

/// Inside a catch block: the sample that threw, whatever the exception's type.
std::optional<SampleId> failed_sample();

/// What one sample gave. REINFORCE's derivatives have no baseline here.
struct Sample {
  double value = 0;
  double derivative = 0;
};

struct JacobianSample {
  std::vector<double> value;
  std::vector<std::vector<double>> jacobian;
};

namespace detail {

/// Called while its exception is being handled.
void note_failed_sample(const SampleId& sample);

Sample rerun(const CompiledProgram& program, double parameter, const SampleId& sample,
             const Options& options);
JacobianSample rerun(const CompiledProgram& program, const std::vector<double>& parameters,
                     const SampleId& sample, const Options& options);

}  // namespace detail

/// Runs that sample of `derivative_estimate(program, parameter, options)` before any other, on the
/// calling thread, with no lanes. With neither options nor a stratum, it is an independent sample.
template <JumpsFor<double> Jumps = DefaultJumps, class F, std::convertible_to<double> P>
  requires Program<F, Jumps>
Sample rerun_sample(F&& program, const P& parameter, const SampleId& sample,
                    const Options& options = {.sampling = Sampling::independent}) {
  return detail::rerun(detail::compile<Jumps, false>(program), static_cast<double>(parameter),
                       sample, options);
}

/// The same for a gradient or a Jacobian.
template <class F>
JacobianSample rerun_sample(F&& program, const std::vector<double>& parameters,
                            const SampleId& sample,
                            const Options& options = {.sampling = Sampling::independent}) {
  static_assert(VectorProgram<F>, "given a vector of parameters, a program must take a span");
  return detail::rerun(detail::compile_vector<DefaultJumps, false>(program),
                       detail::checked_parameters("rerun_sample", parameters), sample, options);
}

}  // namespace triad
