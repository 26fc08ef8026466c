// The regularised incomplete gamma and beta functions and their derivatives, in a time that does
// not grow with the shapes. Boost.Math has no derivatives in the shapes, and slows down as they
// grow. Shapes are positive and finite; arguments outside the domain give NaN.
#pragma once

namespace triad::detail {

/// P(Gamma(a) ≤ x) and its complement, for x in [0, ∞].
double gamma_p(double a, double x) noexcept;
double gamma_q(double a, double x) noexcept;
double gamma_p_by_shape(double a, double x) noexcept;
double gamma_p_by_x(double a, double x) noexcept;

/// P(Beta(a, b) ≤ x), for x in [0, 1].
double beta_inc(double a, double b, double x) noexcept;
double beta_inc_by_a(double a, double b, double x) noexcept;
double beta_inc_by_b(double a, double b, double x) noexcept;
double beta_inc_by_x(double a, double b, double x) noexcept;

// The rest check nothing, and need x strictly inside its range.

/// The logs of the kernels x^a e^-x / Γ(a) and x^a (1 - x)^b / B(a, b).
double log_gamma_kernel(double a, double x) noexcept;
double log_beta_kernel(double a, double b, double x) noexcept;

/// Derivatives in a over the kernel, which stay accurate where both underflow.
double gamma_p_by_shape_over_kernel(double a, double x) noexcept;
double beta_inc_by_a_over_kernel(double a, double b, double x) noexcept;

/// P(Beta(a, b) > (a + excess) / (a + b)), or with b infinite, P(Gamma(a) > a + excess), for shapes
/// of 100 or more and within some 8 standard deviations.
double upper_tail(double a, double b, double excess) noexcept;

}  // namespace triad::detail
