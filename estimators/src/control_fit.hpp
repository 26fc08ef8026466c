#pragma once

#include <array>
#include <span>

#include <triad/estimators/controls.hpp>

namespace triad::detail {

using ControlTerms = std::array<double, ControlPlan::terms>;

/// The multiples that leave these derivatives the least variance. Each sample has its terms.
ControlTerms fit_controls(std::span<const ControlTerms> terms, std::span<const double> derivatives);

}  // namespace triad::detail
