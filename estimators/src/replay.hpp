#pragma once

#include <cstdint>

#include <triad/estimators/runner.hpp>

namespace triad::detail {

/// Completes a run in lockstep: reruns the program on `replayer` under each jump that left, and
/// adds weight · (replayed result - result) to the sample. Returns the steps that the replays took.
std::int64_t add_replays(Runner& lockstep, Runner& replayer, const RunRequest& request,
                         Sample& sample);

}  // namespace triad::detail
