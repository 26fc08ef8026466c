#pragma once

#include <array>
#include <span>

#include <triad/estimators/controls.hpp>

namespace triad::detail {

using ForEachTerm = std::array<double, ControlPlan::terms>;

/// Of one sample, by Controls::Moment.
using ControlTerms = std::array<ForEachTerm, Controls::moment_count>;

/// The multiples that leave these derivatives the least variance. Each sample has its terms.
ForEachTerm fit_controls(std::span<const ControlTerms> terms, std::span<const double> derivatives);

}  // namespace triad::detail
