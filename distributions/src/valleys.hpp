// A draw by a CDF moves at the speed -∂F / density. Where mass flows through a stretch that holds
// next to none, the derivative lies in draws that are never made, and the standard error does not
// show it. These checks look for such a stretch from each draw, and refuse.
#pragma once

#include <triad/distributions/cdf_search.hpp>

namespace triad::detail {

/// Looks at one point, at a distance from the draw x that u chooses.
void refuse_continuous_valley(const UserCdf& cdf, const Support& support, double x, double u);

/// Looks at doubling distances on both sides.
void refuse_discrete_valley(const UserCdf& cdf, const Support& support, double x);

}  // namespace triad::detail
