// The choices that further pilot samples make, each for the least variance × time. Times come from
// counts of steps, never from the clock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "pilot.hpp"

namespace triad::detail {

/// How many pilots a choice may take.
std::int64_t affordable_pilots(const Job& job, const Plan& plan);

/// The variance of the derivative in the first `count` of them, for each entry.
std::vector<double> pilot_variances(const Job& job, const Plan& plan, Workspace& workspace,
                                    std::size_t count);

/// Settles what the options leave open of the method, the slots and the control variates.
void tune_draws(const Job& job, Plan& plan, Workspace& workspace);

/// Settles how many boundary terms to seek.
void plan_boundaries(Job job, Plan& plan, Workspace& workspace);

}  // namespace triad::detail
