#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <triad/core/error.hpp>
#include <triad/estimators/runner.hpp>

#include "boundary/boundary_terms.hpp"
#include "control_fit.hpp"
#include "job.hpp"

namespace triad::detail {

/// The time of a run that has control variates, in that of one without.
inline constexpr double effort_with_controls = 1.4;

/// What one thread keeps from job to job, as long as their program and method stay the same.
struct Workspace {
  std::unique_ptr<Runner<double>> scalar;
  std::unique_ptr<Runner<double>> triple_lanes;
  std::unique_ptr<Runner<double>> dual_lanes;
  std::unique_ptr<Runner<double>> replayer;
  std::unique_ptr<BoundaryTerms> boundary_terms;
  Samples many;
  Samples below;

  Runner<double>& lanes_for(const Job& job);
};

/// Computes a job's samples on one thread. Sample i depends on the seed, the purpose and i alone.
/// What a call returns lasts until the next.
class Sampler {
 public:
  Sampler(const Job& job, Purpose purpose, Workspace& workspace);
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  ~Sampler() = default;

  /// Puts every sample in this stratum, to repeat one of another job.
  void place_at(std::uint32_t stratum) { strata_ = {.first = stratum}; }

  /// One sample as a scalar, replays and boundary terms included.
  const Samples& one(std::uint64_t index, Snapshot* snapshot = nullptr, Witness* witness = nullptr);

  /// One sample for each lane, or null if they cannot be finished in lanes.
  const Samples* in_lanes(std::uint64_t first, std::size_t wanted = 1);

  /// `count` samples from `first` on, in lanes where allowed and possible.
  const Samples& many(std::uint64_t first, std::size_t count, bool try_lanes);

  /// A sample on numbers that carry no derivative.
  const Samples& plain(std::uint64_t index);

  /// The runner of the scalar samples, as the last one left it.
  [[nodiscard]] Runner<double>& scalar_runner() const { return *space_.scalar; }

  /// Of the last scalar sample.
  [[nodiscard]] const BoundaryTally& boundary_tally() const { return tally_; }

  /// The job's plan, with the sites that it has taken on.
  [[nodiscard]] ControlPlan control_plan() const {
    return controls_ ? controls_->plan() : ControlPlan();
  }

  /// For each sample of the last call of `many`, while the plan takes new sites.
  [[nodiscard]] const std::vector<ControlTerms>& control_terms() const { return control_terms_; }

  /// The steps of all scalar runs so far.
  [[nodiscard]] std::int64_t steps() const { return steps_; }

  /// About how long a sample has taken, from counts alone, in nanoseconds of a typical core.
  [[nodiscard]] double effort() const { return effort_ / std::max(finished_, 1.0); }

 private:
  /// False if the lanes were abandoned.
  bool run(Runner<double>& runner);
  bool run_differences(Runner<double>& runner);
  void refuse_step_if_at_fault(std::uint64_t index, const Error& error);
  void add_boundary_terms();
  void keep_control_terms(std::size_t at, std::size_t lanes);
  void note_failure() const;
  Runner<double>& replayer();
  void go_to(std::uint64_t sample);

  const Job& job_;
  Purpose purpose_;
  RunRequest<double> request_;
  double step_;
  Strata strata_;  // Of sample 0.
  Workspace& space_;
  bool checks_weights_;
  std::int64_t steps_ = 0;
  double effort_ = 0;
  double finished_ = 0;
  BoundaryTally tally_;
  std::optional<Controls> controls_;
  std::vector<ControlTerms> control_terms_;
};

}  // namespace triad::detail
