// Fits of simulated programs.
#include <array>
#include <span>

#include <triad/estimators/fit/minimize.hpp>

#include "checks.hpp"

namespace {

using triad::Real;

constexpr std::array<double, 14> in_bed{3, 8, 26, 76, 225, 298, 258, 233, 189, 128, 68, 29, 14, 4};

/// A chain-binomial model of influenza among 763 boys (British Medical Journal 1978;1:578).
constexpr auto outbreak = []<class Number>(std::span<const Number> rates, auto& rng) {
  Number susceptible = 760;
  std::array<Number, in_bed.size()> infected;
  infected[0] = 3;
  for (std::size_t day = 1; day < infected.size(); ++day) {
    const Number now = infected[day - 1];
    const Number caught = rng.sample(triad::Binomial(susceptible, 1 - exp(-rates[0] * now / 763)));
    const Number recovered = rng.sample(triad::Binomial(now, 1 - exp(-rates[1])));
    susceptible -= caught;
    infected[day] = now + caught - recovered;
  }
  return infected;
};

/// The squared distance of the mean curve from the data. Means and slopes are drawn apart, so that
/// their product is unbiased.
class CurveError {
 public:
  explicit CurveError(std::int64_t seed) { options_.seed = seed; }

  triad::GradientEstimate gradient(const std::vector<double>& rates) {
    ++options_.seed;
    const std::vector<double> means = triad::jacobian_estimate(outbreak, rates, options_).value;
    ++options_.seed;
    const triad::JacobianEstimate curve = triad::jacobian_estimate(outbreak, rates, options_);
    triad::GradientEstimate loss;
    loss.gradient = {0, 0};
    loss.samples = options_.samples;
    for (std::size_t day = 0; day < in_bed.size(); ++day) {
      const double miss = means[day] - in_bed[day];
      loss.value += miss * (curve.value[day] - in_bed[day]);
      for (std::size_t j = 0; j < 2; ++j) loss.gradient[j] += 2 * miss * curve.jacobian[day][j];
    }
    return loss;
  }

  triad::Options& options() { return options_; }

 private:
  triad::Options options_{.slots = 1};
};

template <class Number>
Number log_poisson(const Number& k, const Number& rate) {
  return k * log(rate) - rate - lgamma(k + 1);
}

/// The log of Poisson(rate)'s mass over NegativeBinomial(10, 0.25)'s.
template <class Number>
Number log_ratio(const Number& k, const Number& rate) {
  return log_poisson(k, rate) - (lgamma(k + 10) - lgamma(k + 1) - std::lgamma(10.0) +
                                 10 * std::log(0.25) + k * std::log(0.75));
}

class Divergence {
 public:
  triad::GradientEstimate gradient(const std::vector<double>& rate) {
    ++options_.seed;
    return triad::gradient_estimate(
        [](std::span<const Real> p, triad::Rng& rng) -> Real {
          return log_ratio<Real>(rng.sample(triad::Poisson(p[0])), p[0]);
        },
        rate, options_);
  }

  triad::Options& options() { return options_; }

 private:
  triad::Options options_{.seed = 0};
};

/// By summing over the counts, and bisecting the slope.
double least_divergent_rate() {
  double low = 1;
  double high = 100;
  while (high - low > 1e-9) {
    const double rate = (low + high) / 2;
    double slope = 0;
    for (int count = 0; count < 400; ++count) {
      const double k = count;
      slope += std::exp(log_poisson(k, rate)) * (k / rate - 1) * log_ratio(k, rate);
    }
    (slope > 0 ? high : low) = rate;
  }
  return low;
}

void check_fitted(const triad::FittedParameter& fitted, double exact, double largest_error) {
  CAPTURE(to_string(fitted), exact);
  CHECK(std::abs(fitted - exact) <= allowed_errors * fitted.monte_carlo_error());
  CHECK(fitted.monte_carlo_error() <= largest_error);
}

}  // namespace

TEST_CASE("an epidemic's mean curve is fitted to data") {
  const triad::Fit fit = triad::minimize(
      CurveError(0), {{"beta", 1.5, triad::positive()}, {"gamma", 0.4, triad::positive()}});
  REQUIRE(fit.converged());
  // The least-squares fit by exact propagation of the distribution.
  check_fitted(fit["beta"], 2.4493, 0.0025);
  check_fitted(fit["gamma"], 0.7105, 0.001);
  CHECK(std::abs(fit["beta"] - 2.4493) < 0.01);
  CHECK(std::abs(fit["gamma"] - 0.7105) < 0.004);
  check_close(fit.objective, 14'487, 0.02);
}

TEST_CASE("a Poisson rate minimises its divergence from a negative binomial") {
  const triad::Fit fit = triad::minimize(Divergence(), {{"rate", 10, triad::positive()}});
  REQUIRE(fit.converged());
  check_fitted(fit["rate"], least_divergent_rate(), 0.03);
}
