// For .cpp files only: Boost.Math is slow to compile.
#pragma once

#include <boost/math/policies/policy.hpp>

namespace triad::detail {

/// Stays in double, which is several times faster, and reports errors through NaN and infinity, as
/// <cmath> does.
using QuietPolicy = boost::math::policies::policy<
    boost::math::policies::promote_double<false>,
    boost::math::policies::domain_error<boost::math::policies::ignore_error>,
    boost::math::policies::pole_error<boost::math::policies::ignore_error>,
    boost::math::policies::overflow_error<boost::math::policies::ignore_error>,
    boost::math::policies::rounding_error<boost::math::policies::ignore_error>,
    boost::math::policies::evaluation_error<boost::math::policies::ignore_error>>;

}  // namespace triad::detail
