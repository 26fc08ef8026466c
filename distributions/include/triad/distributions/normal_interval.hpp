// The standard normal truncated to [a, b], where a < b and either may be infinite. The textbook
// formulas lose all their digits on intervals that are narrow or far out.
#pragma once

namespace triad::detail {

/// log(Φ(b) - Φ(a)), which is -∞ for a = b.
double normal_interval_log_mass(double a, double b) noexcept;

/// Always within [a, b].
double truncated_normal_quantile(double a, double b, double u) noexcept;

double truncated_normal_mean(double a, double b) noexcept;
double truncated_normal_variance(double a, double b) noexcept;

}  // namespace triad::detail
