// The special functions of <cmath>, with its conventions, and the slopes that no short formula
// gives. Unlike std's they take negative orders, and give NaN outside their domains.
#pragma once

namespace triad::detail::special {

double cyl_bessel_j(double order, double x);
double cyl_bessel_i(double order, double x);
double cyl_bessel_k(double order, double x);
double cyl_neumann(double order, double x);
double sph_bessel(unsigned n, double x);
double sph_neumann(unsigned n, double x);

double hermite(unsigned n, double x);
double assoc_laguerre(unsigned n, unsigned m, double x);
double assoc_legendre(unsigned n, unsigned m, double x);
double assoc_legendre_slope(unsigned n, unsigned m, double x);
double sph_legendre(unsigned n, unsigned m, double angle);
double sph_legendre_slope(unsigned n, unsigned m, double angle);

double beta(double a, double b);
double expint(double x);
double riemann_zeta(double x);
double riemann_zeta_slope(double x);

double ellint_2(double k, double phi);
double ellint_2_by_k(double k, double phi);
double ellint_3(double k, double nu, double phi);
double ellint_3_by_k(double k, double nu, double phi);
double ellint_3_by_nu(double k, double nu, double phi);
double ellint_3_by_phi(double k, double nu, double phi);

}  // namespace triad::detail::special
