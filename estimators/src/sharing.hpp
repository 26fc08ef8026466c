#pragma once

#include <vector>

#include "workshop.hpp"

namespace triad::detail {

/// How all parameters share one recorded run.
struct Sharing {
  std::vector<double> probe;  ///< The direction of the tangent that runs beside the tape.
  RecordingSettings recording;
  Plan plan;
};

/// Runs the pilots of a recorded job at `parameters`, and makes their choices. `probe` starts as
/// the direction in which they look first.
void plan_sharing(Job job, const std::vector<double>& parameters, Workshop& workshop,
                  Sharing& sharing);

}  // namespace triad::detail
