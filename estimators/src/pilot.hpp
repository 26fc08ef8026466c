#pragma once

#include <cstddef>
#include <cstdint>

#include "job.hpp"
#include "sampler.hpp"

namespace triad::detail {

inline constexpr std::int64_t pilot_step_budget = 2'000'000;

/// What a few pilot samples showed. It rests on counts and values, never on the clock.
struct Plan {
  bool use_lanes = false;
  const char* bar_to_lanes = nullptr;  ///< Why they were not even tried.
  int slots = 1;
  bool prefers_scores = false;
  bool may_hide_step = false;        ///< A divisor moves with the parameter, and with noise.
  bool has_checked_weights = false;  ///< Of ForWeightedSums.
  bool meets_boundaries = false;
  BoundaryPlan boundaries;
  ControlPlan controls;
  std::size_t entries = 1;            ///< Results × directions.
  std::int64_t steps_per_sample = 0;  ///< Each further entry counts as one.
  double steps_of_run = 0;            ///< The mean, without replays or entries.
  double rough_cost = 0;              ///< Variance × effort, from these few.
};

/// Runs up to `count` pilot samples, fewer if they are long. Throws if they show that the program
/// is not repeatable, or hides a step that can have no boundary term.
Plan run_pilots(Job job, Workspace& workspace, std::int64_t count);

/// The usual number of them.
Plan run_pilots(const Job& job, Workspace& workspace);

}  // namespace triad::detail
