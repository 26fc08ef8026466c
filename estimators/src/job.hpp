#pragma once

#include <triad/estimators/options.hpp>
#include <triad/estimators/runner.hpp>

#include "boundary/plan.hpp"

namespace triad::detail {

struct Plan;

/// A request for an estimate, checked and with its defaults filled in.
struct Job {
  /// `caller` is the public function to name in errors.
  Job(const char* caller, const CompiledProgram& compiled, double at, const Options& asked);

  [[nodiscard]] const RunnerKind& scalar_kind() const {
    return uses_triples() ? program.triple : program.dual;
  }
  [[nodiscard]] const RunnerKind& lane_kind() const {
    return lanes_carry_jumps() ? program.triple_lanes : program.dual_lanes;
  }
  [[nodiscard]] bool lanes_carry_jumps() const { return options.method == Method::triples; }
  [[nodiscard]] bool uses_triples() const { return carries_jumps(options.method); }
  [[nodiscard]] bool uses_differences() const {
    return options.method == Method::finite_difference ||
           options.method == Method::finite_difference_independent;
  }

  [[nodiscard]] bool must_be_unbiased() const {
    return differentiates && !is_biased(options.method);
  }

  /// Takes on the pilots' choices.
  void follow(const Plan& plan);

  /// The job for `count` of its samples, from `first` on.
  [[nodiscard]] Job stage(std::int64_t first, std::int64_t count) const;

  /// For a program of many parameters. The line must outlive the job.
  void move_to(const Line& line);

  /// The method's run of the first sample.
  [[nodiscard]] RunRequest<double> request(Purpose purpose) const;

  /// The h of finite differences.
  [[nodiscard]] double step() const;

  const char* name;
  const CompiledProgram& program;
  double parameter;
  Options options;
  bool slots_are_open;  ///< The user left their number to the pilots.
  bool method_is_open;  ///< And that too.
  BoundaryPlan boundaries = {};
  ControlPlan controls = {};
  bool differentiates = true;
  bool checks_weights = false;  ///< Of ForWeightedSums, as no pilot did.
  ManyParameters many = {};
  std::uint64_t first_sample = 0;  ///< Those before it went to earlier calls.
  std::int64_t planned_samples;    ///< How many the pilots' choices will serve.
};

/// Whether its parameters get a run each, whatever the program's results are.
bool goes_one_by_one(const Job& job, std::size_t parameters);

}  // namespace triad::detail
