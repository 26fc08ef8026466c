#pragma once

#include <triad/ad/snapshot.hpp>
#include <triad/estimators/estimate.hpp>
#include <triad/estimators/options.hpp>
#include <triad/estimators/program.hpp>

namespace triad {
namespace detail {

Snapshot one_triple(const CompiledProgram& program, double parameter, const Options& options);
Estimate estimate(const char* caller, const CompiledProgram& program, double parameter,
                  const Options& options);

}  // namespace detail

/// One sample of the program's result as a triple, with the jumps that were replayed.
template <JumpsFor<double> Jumps = DefaultJumps, Program<Jumps> F>
Snapshot stochastic_triple(F&& program, double parameter, const Options& options = {}) {
  return detail::one_triple(detail::compile<Jumps, false>(program), parameter, options);
}

/// The derivative of the mean of program(p, rng) at p = `parameter`. Unless the method is one of
/// the biased ones, the result is unbiased or the call throws.
template <JumpsFor<double> Jumps = DefaultJumps, Program<Jumps> F>
Estimate derivative_estimate(F&& program, double parameter, const Options& options = {}) {
  return detail::estimate("derivative_estimate", detail::compile<Jumps, true>(program), parameter,
                          options);
}

}  // namespace triad
