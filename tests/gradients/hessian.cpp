#include <cmath>
#include <cstddef>
#include <vector>

#include "checks.hpp"

using triad::Bernoulli;
using triad::Method;
using triad::Normal;

namespace {

/// One program for many cases, so that it is compiled once.
enum class Case {
  lognormal,
  thinned,
  gamma,
  direct,
  branches,
  ramp,
  root,
  laplace,
  square,
  tie,
  edge,
  entropy,
  dip,
  rare,
  smooth_root
};

struct Cases {
  Case which;

  template <class Number>
  Number operator()(std::span<const Number> p, triad::BasicRng<Number>& rng) const {
    switch (which) {
      case Case::lognormal:
        return exp(rng.sample(Normal(p[0], p[1])));
      case Case::thinned:
        return pow(rng.sample(triad::Binomial(rng.sample(triad::Poisson(p[0])), p[1])), 2);
      case Case::gamma:
        return pow(rng.sample(triad::Gamma(p[0], p[1])), 2);
      case Case::direct:
        return p[0] * p[1] * rng.sample(Normal(p[0], 1)) * rng.sample(Bernoulli(p[1]));
      case Case::branches:
        while (rng.sample(Bernoulli(p[0]))) rng.accumulate(p[1] * p[1]);
        return 0;
      case Case::ramp:
        return max(rng.sample(Normal(p[0], 1)), 0);
      case Case::root:
        return sqrt(pow(rng.sample(Normal(p[0], 1)), 2));
      case Case::laplace:
        return pow(rng.sample(triad::Laplace(p[0], 1)), 2);
      case Case::square:
        return rng.sample(Bernoulli(p[0] * p[0]));
      case Case::tie:
        return abs(p[0]) * p[0];
      case Case::edge:
        return rng.uniform() < p[0] * p[0];
      case Case::dip:
        return acos(cos(rng.sample(Normal(p[0], 1))));
      case Case::smooth_root:
        return pow(sqrt(1 + pow(rng.sample(Normal(p[0], 1)), 2)), 2);
      case Case::rare:
        return pow(rng.sample(triad::Poisson(p[0])), 2);
      case Case::entropy:
        break;
    }
    const Normal normal(p[0], p[1]);
    return normal.log_density(rng.sample(normal));
  }
};

/// `exact` is the lower triangle.
void check_hessian(Case which, const std::vector<double>& at, const std::vector<double>& exact,
                   double largest_error, Method method = Method::triples) {
  CAPTURE(which);
  const auto estimate =
      triad::hessian_estimate(Cases{which}, at, {.samples = 400'000, .seed = 1, .method = method});
  auto entry = exact.begin();
  for (std::size_t i = 0; i < at.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      CAPTURE(i, j);
      check_unbiased({.derivative = estimate.hessian[j][i],
                      .standard_error = estimate.standard_error[j][i],
                      .method = method},
                     *entry++, largest_error);
    }
  }
}

void check_refused(Case which, const std::vector<double>& at, const char* words,
                   Method method = Method::triples) {
  CAPTURE(which);
  check_throws<triad::Refusal>(
      [&] { triad::hessian_estimate(Cases{which}, at, {.method = method}); }, words);
}

}  // namespace

TEST_CASE("second derivatives by reparametrization and by the score") {
  // exp(mean + sd² / 2).
  const double e = std::exp(0.125);
  check_hessian(Case::lognormal, {0, 0.5}, {e, e / 2, 1.25 * e}, 0.01, Method::pathwise);
  check_hessian(Case::lognormal, {0, 0.5}, {e, e / 2, 1.25 * e}, 0.1, Method::reinforce);
  check_hessian(Case::smooth_root, {0.3}, {2}, 1e-12);
  check_hessian(Case::entropy, {1, 2}, {0, 0, 0.25}, 1e-12);
  // shape (shape + 1) scale².
  check_hessian(Case::gamma, {3, 0.5}, {0.5, 7, 24}, 1, Method::reinforce);
}

TEST_CASE("second derivatives through discrete draws, with their direct terms") {
  // m + m², where m = p0 p1.
  check_hessian(Case::thinned, {2, 0.5}, {0.5, 5, 8}, 0.3);
  // p0² p1².
  check_hessian(Case::direct, {2, 0.5}, {0.5, 4, 8}, 0.03);
  check_hessian(Case::direct, {2, 0.5}, {0.5, 4, 8}, 0.03, Method::reinforce);
  // p1² p0 / (1 - p0).
  check_hessian(Case::branches, {0.5, 1}, {16, 8, 2}, 0.5);
}

TEST_CASE("a second derivative that would be biased is refused") {
  check_refused(Case::ramp, {0.3}, "corner");
  check_refused(Case::root, {0.3}, "first derivative steps");
  check_refused(Case::dip, {0.5}, "first derivative steps");
  for (const double rate : {1e-2, 1e-3, 1e-8})
    check_refused(Case::rare, {rate}, "pairs of outcomes");
  check_refused(Case::laplace, {0.3}, "corner", Method::reinforce);
  check_refused(Case::square, {0}, "support");
  check_refused(Case::tie, {0}, "corner");
  check_refused(Case::edge, {0}, "boundary term");
  check_refused(Case::gamma, {3, 0.5}, "Method::reinforce");
  check_refused(Case::thinned, {2, 0.5}, "Poisson", Method::pathwise);
  check_throws<triad::ArgumentError>(
      [] { triad::hessian_estimate(Cases{Case::ramp}, {1}, {.method = Method::smoothed}); },
      "method is smoothed");

  // As the refusals advise.
  check_hessian(Case::ramp, {0.3}, {0.381388}, 0.01, Method::reinforce);
  check_hessian(Case::laplace, {0.3}, {2}, 0);
  check_hessian(Case::rare, {0.01}, {2}, 1);
}

TEST_CASE("the second derivative of a program of one parameter") {
  const auto square = [](auto p, auto& rng) { return pow(rng.sample(triad::Binomial(10, p)), 2); };
  check_unbiased(triad::second_derivative_estimate(square, 0.3, {.samples = 400'000, .seed = 1}),
                 180, 6);
}
