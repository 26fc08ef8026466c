// The small parts of log densities that are left once Stirling's formula has cancelled the large
// ones (Loader, Fast and Accurate Computation of Binomial Probabilities, 2000).
#pragma once

namespace triad::detail {

/// log Γ(x + 1) less the log of sqrt(2πx) (x / e)^x, for x > 0.
double stirling_error(double x) noexcept;

/// log x - ψ(x), for x > 0.
double digamma_gap(double x) noexcept;

/// x log(x / mean) + mean - x, for mean = x + gap. The gap loses a tiny mean to rounding, so
/// log(mean / x) is given as well.
double half_deviance(double x, double gap, double log_mean_over_x) noexcept;

}  // namespace triad::detail
