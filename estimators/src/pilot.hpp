#pragma once

#include <cstdint>

#include "job.hpp"

namespace triad::detail {

/// What a few pilot samples showed. It rests on counts and values, never on the clock.
struct Plan {
  bool use_lanes = false;
  int slots = 1;

  std::int64_t steps_per_sample = 0;  ///< Each further result counts as one.
};

/// Runs up to `count` pilot samples, fewer if they are long. Throws if they show that the program
/// is not repeatable, or hides a step.
Plan run_pilots(const Job& job, std::int64_t count);

}  // namespace triad::detail
