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

/// The first `count` of them.
Samples pilot_samples(const Job& job, const Plan& plan, Workspace& workspace, std::size_t count);

/// The variance of the derivative for each entry, as an estimate would give it.
std::vector<double> variances_of(const Job& job, const Samples& samples);

/// Turns the plan to Method::hybrid, if that is clearly cheaper than its triples.
void consider_scores(const Job& job, Plan& plan, Workspace& workspace);

int cheapest_slots(const Job& job, const Plan& plan, Workspace& workspace);

/// Settles how many boundary terms to seek.
void plan_boundaries(Job job, Plan& plan, Workspace& workspace);

}  // namespace triad::detail
