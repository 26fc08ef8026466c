#pragma once

#include <vector>

#include <triad/estimators/summary.hpp>

#include "pilot.hpp"

namespace triad::detail {

/// Where a run has many jumps and follows few, all the samples together may never follow a given
/// parameter's, and then show no spread. Its variance is therefore given a head start: that of a
/// few samples which do follow one.
class RareJumps {
 public:
  RareJumps() = default;

  /// From pilots of a recorded job.
  RareJumps(Job job, const Plan& plan, Workspace& workspace);

  void allow_for(Estimates& estimates) const;

 private:
  // One jump that is followed adds about the product of these to a derivative's sample.
  std::vector<double> by_result_;
  std::vector<double> by_parameter_;
};

}  // namespace triad::detail
