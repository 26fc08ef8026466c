#include <triad/core/special_functions.hpp>

#include <cmath>
#include <exception>
#include <limits>
#include <numbers>

#include <boost/math/differentiation/finite_difference.hpp>
#include <boost/math/quadrature/gauss_kronrod.hpp>

namespace triad::detail::special {
namespace {

template <class F>
double or_nan(const F& f) {
  try {
    return f();
  } catch (const std::exception&) {
    return std::numeric_limits<double>::quiet_NaN();
  }
}

double cos_pi(double x) { return std::cos(std::numbers::pi * x); }

// Exactly 0 at whole numbers, where it multiplies an infinity at x = 0.
double times_sin_pi(double order, double factor) {
  return order == std::floor(order) ? 0 : std::sin(std::numbers::pi * order) * factor;
}

// The closed forms of the elliptic integrals' slopes cancel near k = 0, nu = 0 and nu = k², while
// their integrands, functions of sin², are smooth.
template <class F>
double integrate_to(double phi, const F& integrand) {
  return or_nan([&] {
    return boost::math::quadrature::gauss_kronrod<double, 31>::integrate(
        [&](double t) { return phi * integrand(std::pow(std::sin(phi * t), 2)); }, 0.0, 1.0, 15,
        1e-12);
  });
}

double ellint_3_integrand(double k, double nu, double sin_squared) {
  return 1 / ((1 - nu * sin_squared) * std::sqrt(1 - k * k * sin_squared));
}

}  // namespace

// Negative orders come from the reflection formulas.
double cyl_bessel_j(double order, double x) {
  const double v = std::abs(order);
  return or_nan([&] {
    const double j = std::cyl_bessel_j(v, x);
    return order >= 0 ? j : cos_pi(v) * j - times_sin_pi(v, std::cyl_neumann(v, x));
  });
}

double cyl_neumann(double order, double x) {
  const double v = std::abs(order);
  return or_nan([&] {
    const double y = std::cyl_neumann(v, x);
    return order >= 0 ? y : cos_pi(v) * y + times_sin_pi(v, std::cyl_bessel_j(v, x));
  });
}

double cyl_bessel_i(double order, double x) {
  const double v = std::abs(order);
  return or_nan([&] {
    const double i = std::cyl_bessel_i(v, x);
    return order >= 0 ? i : i + times_sin_pi(v, 2 / std::numbers::pi * std::cyl_bessel_k(v, x));
  });
}

double cyl_bessel_k(double order, double x) {
  return or_nan([&] { return std::cyl_bessel_k(std::abs(order), x); });
}

double sph_bessel(unsigned n, double x) {
  return or_nan([&] { return std::sph_bessel(n, x); });
}
double sph_neumann(unsigned n, double x) {
  return or_nan([&] { return std::sph_neumann(n, x); });
}
double hermite(unsigned n, double x) {
  return or_nan([&] { return std::hermite(n, x); });
}
double beta(double a, double b) {
  return or_nan([&] { return std::beta(a, b); });
}
double expint(double x) {
  return or_nan([&] { return std::expint(x); });
}
double riemann_zeta(double x) {
  return or_nan([&] { return std::riemann_zeta(x); });
}

double assoc_laguerre(unsigned n, unsigned m, double x) {
  return or_nan([&] { return std::assoc_laguerre(n, m, x); });
}

double assoc_legendre(unsigned n, unsigned m, double x) {
  return or_nan([&] { return std::assoc_legendre(n, m, x); });
}

double assoc_legendre_slope(unsigned n, unsigned m, double x) {
  if (m == 0) {
    // A sum of lower polynomials, which unlike the formula below holds at ±1.
    double slope = 0;
    for (unsigned j = (n + 1) % 2; j < n; j += 2) slope += (2 * j + 1) * assoc_legendre(j, 0, x);
    return slope;
  }
  const double gap = (1 - x) * (1 + x);
  return assoc_legendre(n, m + 1, x) / std::sqrt(gap) - m * x * assoc_legendre(n, m, x) / gap;
}

double sph_legendre(unsigned n, unsigned m, double angle) {
  return or_nan([&] { return std::sph_legendre(n, m, angle); });
}

double sph_legendre_slope(unsigned n, unsigned m, double angle) {
  if (m > n) return 0;
  // The function depends on the angle through its cosine alone, so it is mirrored outside [0, π].
  const double side = std::copysign(1.0, std::sin(angle));
  const double above = std::sqrt((n - m) * (n + m + 1.0)) * sph_legendre(n, m + 1, angle);
  if (m == 0) return side * above;
  return side * (above - std::sqrt((n + m) * (n - m + 1.0)) * sph_legendre(n, m - 1, angle)) / 2;
}

// Differences of ζ(x) - 1 / (x - 1), which has no pole. They are good to about 1e-9.
double riemann_zeta_slope(double x) {
  const auto regular = [](double s) {
    return s == 1 ? std::numbers::egamma : riemann_zeta(s) - 1 / (s - 1);
  };
  return boost::math::differentiation::finite_difference_derivative<decltype(regular), double, 8>(
             regular, x) -
         1 / ((x - 1) * (x - 1));
}

double ellint_2(double k, double phi) {
  return or_nan([&] { return std::ellint_2(k, phi); });
}

double ellint_2_by_k(double k, double phi) {
  return integrate_to(phi, [&](double s) { return -k * s / std::sqrt(1 - k * k * s); });
}

double ellint_3(double k, double nu, double phi) {
  return or_nan([&] { return nu == 0 ? std::ellint_1(k, phi) : std::ellint_3(k, nu, phi); });
}

double ellint_3_by_k(double k, double nu, double phi) {
  return integrate_to(
      phi, [&](double s) { return ellint_3_integrand(k, nu, s) * k * s / (1 - k * k * s); });
}

double ellint_3_by_nu(double k, double nu, double phi) {
  return integrate_to(phi,
                      [&](double s) { return ellint_3_integrand(k, nu, s) * s / (1 - nu * s); });
}

double ellint_3_by_phi(double k, double nu, double phi) {
  return ellint_3_integrand(k, nu, std::pow(std::sin(phi), 2));
}

}  // namespace triad::detail::special
