// Log probabilities of counts. The textbook formulas subtract terms of size n log n, and lose all
// their digits for large n.
#pragma once

namespace triad::detail {

double poisson_log_mass(double x, double rate);
double binomial_log_mass(double x, double n, double p);

/// x failures before success number r, which need not be whole.
double negative_binomial_log_mass(double x, double r, double p);

/// -(∂F(x) / ∂r) / P(x).
double negative_binomial_flux(double x, double r, double p);

/// x successes among the draws. Outside the support it is -∞.
double hypergeometric_log_mass(double x, double successes, double failures, double draws);

}  // namespace triad::detail
