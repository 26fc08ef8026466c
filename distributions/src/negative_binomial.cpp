// F(x) is the incomplete beta function I(p; r, x + 1), and P(x) its kernel over (x + r) (1 - p).
#include <algorithm>
#include <cmath>

#include <triad/core/incomplete_functions.hpp>
#include <triad/distributions/count_mass.hpp>
#include <triad/distributions/count_search.hpp>
#include <triad/distributions/gamma_quantile.hpp>

#include "bracket_search.hpp"

namespace triad::detail {

double negative_binomial_log_mass(double x, double r, double p) {
  if (x == 0) return r * std::log(p);
  if (x < 0 || p == 1) return -infinity;
  return log_beta_kernel(r, x + 1, p) - std::log((x + r) * (1 - p));
}

double negative_binomial_flux(double x, double r, double p) {
  if (p == 1) return 0;
  if (x == 0) return -std::log(p);
  return -beta_inc_by_a_over_kernel(r, x + 1, p) * (x + r) * (1 - p);
}

Outcome<double> invert_large_negative_binomial(double u, double r, double p) {
  if (p == 1) return {0, 0, 1};
  // The guess is from the shifted Gamma distribution with the same first three cumulants.
  const double q = 1 - p;
  const double shift = r * q / (1 + q);
  const double shape = std::max(4 * shift / (1 + q), 1e-9);
  const double guess = (1 + q) / (2 * p) * std::exp(log_gamma_quantile(shape, u)) - shift;
  return search_by_bracket(u, std::max(0.0, std::round(guess)),
                           [&](double x) { return x < 0 ? 0 : beta_inc(r, x + 1, p); });
}

}  // namespace triad::detail
