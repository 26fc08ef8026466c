// Puts each function through every number type, against the same function on long double.
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "checks.hpp"

namespace {

using triad::detail::InLanes;
using triad::detail::parts;
using triad::detail::Scalar;

/// The value, the delta, and the value under a jump of the argument.
struct Results {
  double value;
  double delta;
  double alternative;
};

template <class Number, class F>
Results run_on(const F& f, double x, double jumped_x) {
  using Value = Number::value_type;
  triad::detail::RunState state;
  state.begin(1000);
  triad::detail::Ledger<double> ledger;
  ledger.begin({.capacity = 1}, triad::detail::RandomStream<Value>());
  const triad::detail::ScopedValue scope(triad::detail::current_run, &state);
  const triad::detail::ScopedValue ledger_scope(triad::detail::current_ledger<double>, &ledger);

  Value weight = 1.0;
  const auto jump = ledger.admit(weight, {}, {});
  Number argument(x, 1.0);
  parts(argument).jumps.add(jump, weight > 0.0, jumped_x, x);
  const Number y = f(argument);
  const auto result = triad::detail::take_snapshot(y);
  return {result.value(), result.delta(),
          result.value() + (result.jumps().empty() ? 0 : result.jumps()[0].size)};
}

/// The slope from a backward sweep, with the argument made from two inputs so that it is recorded.
template <class F>
double slope_from_tape(const F& f, double x) {
  triad::detail::Tape<double> tape;
  tape.begin(2);
  const triad::detail::ScopedValue scope(triad::detail::current_tape<double>, &tape);
  const auto delta = parts(static_cast<const triad::Real&>(
                               f(triad::Real(x, {1.0, 1}) + triad::Real(0.0, {0.5, 2}))))
                         .delta;
  triad::detail::Adjoints<double> adjoints;
  std::array<double, 2> gradient{};
  tape.gradient(delta.node(), delta.scale(), adjoints, gradient.data());
  return gradient[1];
}

/// Empty if it is refused.
template <class F>
std::optional<double> second_slope(const F& f, double x) {
  triad::detail::RunState state;
  state.begin(1000);
  const triad::detail::ScopedValue scope(triad::detail::current_run, &state);
  try {
    const triad::detail::Twice<double> y = f(triad::detail::Twice<double>(x, {2.0, 0.5, 0.0}));
    return parts(y).delta.cross;
  } catch (const triad::Refusal&) {
    return std::nullopt;
  }
}

template <class F>
void check_rule(const char* name, const F& f, double x, double jumped_x, bool twice) {
  CAPTURE(name, x);
  const auto precise = [&](long double at) { return static_cast<long double>(f(at)); };
  const long double h = 1e-4L;
  const auto slope = static_cast<double>(
      (8 * (precise(x + h) - precise(x - h)) - (precise(x + 2 * h) - precise(x - 2 * h))) /
      (12 * h));
  check_close(slope_from_tape(f, x), slope, 1e-8);
  const std::optional<double> second = second_slope(f, x);
  CHECK(second.has_value() == twice);
  if (second) {
    check_close(*second,
                static_cast<double>((precise(x + h) - 2 * precise(x) + precise(x - h)) / (h * h)),
                1e-6);
  }
  for (const Results& results :
       {run_on<triad::Real>(f, x, jumped_x), run_on<Scalar<triad::AllJumps>>(f, x, jumped_x),
        run_on<InLanes<triad::Pruned<1>>>(f, x, jumped_x)}) {
    check_close(results.value, static_cast<double>(precise(x)), 1e-13);
    check_close(results.delta, slope, 1e-8);
    check_close(results.alternative, static_cast<double>(precise(jumped_x)), 1e-13);
  }
}

}  // namespace

// The using-directive finds the long double overloads; ADL finds Triad's.
#define RULE_OF_ORDER(twice, expression, at, jumped) \
  check_rule(                                        \
      #expression,                                   \
      [](const auto& x) {                            \
        using namespace std;                         \
        return expression;                           \
      },                                             \
      at, jumped, twice)
#define RULE(...) RULE_OF_ORDER(true, __VA_ARGS__)

// Its second derivative must be refused.
#define FIRST_ORDER_RULE(...) RULE_OF_ORDER(false, __VA_ARGS__)

TEST_CASE("arithmetic") {
  RULE((x + 2) * (3U - x) / (x * x + 1.5F) - (+x) + 2L / -x, 0.7, 1.9);
  RULE(fma(x, x, x) + fma(2.0L, x, 1.0L), 0.7, -1.2);
  RULE(lerp(x, x * x, x / 2), 0.7, -1.2);
}

TEST_CASE("exponentials, logarithms and powers") {
  RULE(exp(x) + 2 * exp2(x) + 3 * expm1(x), 0.3, -2);
  RULE(log(x) + 2 * log2(x) + 3 * log10(x) + 5 * log1p(x), 0.3, 7);
  RULE(sqrt(x) + 2 * cbrt(x), 0.3, 7);
  RULE(pow(x, 2) + pow(x, 1.875) + pow(1.5, x) + pow(x, x), 0.6, 2);
  RULE(pow(x, 3), -0.6, 2);
  RULE(hypot(x, 2.0L) + hypot(x, x * x, 1 - x), 0.6, -2);
  RULE(ldexp(x, 3) + scalbn(x, -1) + scalbln(x, 2L), 0.6, 2);
}

TEST_CASE("trigonometric and hyperbolic functions") {
  RULE(sin(x) + 2 * cos(x) + 3 * tan(x), 0.4, 2);
  RULE(asin(x) + 2 * acos(x) + 3 * atan(x), 0.4, -0.9);
  RULE(atan2(x, 2.0L) + 2 * atan2(0.5L, x) + atan2(x * x, -x), 0.4, -2);
  RULE(sinh(x) + 2 * cosh(x) + 3 * tanh(x), 0.4, -2);
  RULE(asinh(x) + 2 * acosh(1 + x) + 3 * atanh(x), 0.4, 0.9);
}

TEST_CASE("error and gamma functions") {
  RULE(erf(x) + 3 * erfc(x), 0.4, -1);
  RULE(tgamma(x) + 2 * lgamma(x), 2.4, 5);
  RULE(tgamma(x), -1.4, 5);
}

TEST_CASE("functions with corners") {
  RULE(abs(x) + 2 * fabs(1 - x), -0.4, 3);
  RULE(min(x, x * x) + 2 * max(x, 1 - x) + 3 * clamp(x, x * x, 2 - x), 0.4, 0.9);
  RULE(fmin(x, 0.5L) + 2 * fmax(0.1L, x) + 3 * fdim(x, 0.2L), 0.4, 0);
}

TEST_CASE("functions with steps") {
  RULE(x * (floor(x) + 2 * ceil(x) + 3 * trunc(-x) + 5 * round(x) + 7 * rint(x) + nearbyint(x)),
       2.7, -1.5);
  RULE(fmod(x, 0.75L) + fmod(7.0L, x) + 2 * remainder(x * x, x + 1), 2.7, -4.4);
  RULE(copysign(x, -1.0L) + copysign(2.0L, x) + logb(x) * x + nextafter(x, 9.0L), 2.7, -1.1);
}

TEST_CASE("special functions") {
  FIRST_ORDER_RULE(
      cyl_bessel_j(0, x) + 2 * cyl_bessel_j(0.3, x) + 3 * cyl_neumann(0.3, x) + cyl_neumann(2, x),
      1.3, 4);
  FIRST_ORDER_RULE(cyl_bessel_i(0, x) + 2 * cyl_bessel_i(0.3, x) + 3 * cyl_bessel_k(0.3, x), 1.3,
                   4);
  FIRST_ORDER_RULE(sph_bessel(0, x) + 2 * sph_bessel(2, x) + 3 * sph_neumann(1, x), 1.3, 4);
  FIRST_ORDER_RULE(hermite(4, x) + laguerre(3, x) + 2 * assoc_laguerre(3, 2, x), 1.3, 4);
  FIRST_ORDER_RULE(legendre(5, x) + legendre(4, x) + 2 * assoc_legendre(4, 1, x), 0.3, -0.8);
  FIRST_ORDER_RULE(sph_legendre(3, 0, x) + 2 * sph_legendre(3, 2, x) + sph_legendre(1, 1, x), 0.7,
                   2);
  FIRST_ORDER_RULE(beta(x, 2 * x) + expint(x) + riemann_zeta(x), 1.6, 4);
  FIRST_ORDER_RULE(ellint_1(x, 2 * x) + 2 * ellint_2(x, 3 * x) + 3 * ellint_3(x, x / 2, x), 0.6,
                   0.2);
  FIRST_ORDER_RULE(comp_ellint_1(x) + 2 * comp_ellint_2(x) + 3 * comp_ellint_3(x, x / 2), 0.6, 0.2);
}

TEST_CASE("functions that return through a pointer, or an integer") {
  const triad::Dual x(-13.25, 2);
  triad::Dual whole;
  int n = 0;
  CHECK(fmt::format("{}", modf(x, &whole)) == "-0.25 + 2ε");
  CHECK(fmt::format("{}", whole) == "-13 + 0ε");
  CHECK(fmt::format("{}", frexp(x, &n)) == "-0.828125 + 0.125ε");
  CHECK(n == 4);
  CHECK(fmt::format("{}", remquo(x, 4, &n)) == "-1.25 + 2ε");
  CHECK(n == -3);
  CHECK(std::vector<long long>{lround(x), llround(x), lrint(x), llrint(x), ilogb(x)} ==
        std::vector<long long>{-13, -13, -13, -13, 3});
  CHECK(std::vector<bool>{isnan(x), isinf(x), isfinite(x), isnormal(x), signbit(x), isless(x, 0),
                          isunordered(x, NAN)} ==
        std::vector{false, false, true, true, true, true, true});
}
