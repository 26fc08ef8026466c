#pragma once

#include <vector>

#include "rare_jumps.hpp"
#include "workshop.hpp"

namespace triad::detail {

/// How all parameters share one recorded run.
struct Sharing {
  std::vector<double> probe;  ///< The direction of the tangent that runs beside the tape.
  RecordingSettings recording;
  Plan plan;
  RareJumps rare_jumps;
};

/// Runs the pilots of a recorded job at `parameters`, and makes their choices. `probe` starts as
/// the direction in which they look first.
void plan_sharing(Job job, const std::vector<double>& parameters, Workshop& workshop,
                  Sharing& sharing);

}  // namespace triad::detail
