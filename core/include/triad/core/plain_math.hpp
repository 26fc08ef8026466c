// Mathematical functions on plain numbers, visible in namespace triad beside their overloads for
// packs and triples, so that one formula serves all three.
#pragma once

#include <algorithm>
#include <cmath>

namespace triad {

// NOLINTBEGIN(misc-unused-using-decls)
using std::abs, std::fabs, std::min, std::max, std::clamp, std::fmin, std::fmax, std::fdim;
using std::exp, std::exp2, std::expm1, std::log, std::log2, std::log10, std::log1p;
using std::floor, std::ceil, std::trunc, std::round, std::nearbyint, std::rint, std::logb;
using std::pow, std::sqrt, std::cbrt, std::hypot, std::erf, std::erfc, std::tgamma;
using std::sin, std::cos, std::tan, std::asin, std::acos, std::atan, std::atan2;
using std::sinh, std::cosh, std::tanh, std::asinh, std::acosh, std::atanh;
// NOLINTEND(misc-unused-using-decls)

namespace detail {

// These give NaN or infinity outside their domains, and never throw.

/// log |Γ(x)|. Unlike std::lgamma it writes no global, so threads may share it.
[[gnu::const]] double log_gamma(double x) noexcept;
[[gnu::const]] double digamma(double x) noexcept;

}  // namespace detail
}  // namespace triad
