#pragma once

#include <cstdint>

#include <triad/estimators/runner.hpp>

namespace triad::detail {

/// Looks for a step built from continuous operations, such as x / abs(x) or atan(1 / x) for a noisy
/// x that moves with the parameter, and throws a Refusal if it finds one. With `in_slopes`, a step
/// in the first derivative counts too.
void refuse_hidden_steps(Runner<double>& runner, const RunRequest<double>& request,
                         std::int64_t step_budget, bool in_slopes);

}  // namespace triad::detail
