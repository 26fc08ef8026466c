#include <cmath>
#include <vector>

#include "checks.hpp"

using triad::ArgumentError;
using Matrix = std::vector<std::vector<double>>;

const std::vector origin{0.0, 0.0};

#define REJECTS(expression, message) check_throws<ArgumentError>([] { return expression; }, message)

TEST_CASE("a bad parameter is named, with its value and its range") {
  REJECTS(triad::Bernoulli(1.5), "Bernoulli: p is 1.5, but must be in [0, 1]");
  REJECTS(triad::Bernoulli(triad::Real(NAN)), "Bernoulli: p is nan");
  REJECTS(triad::Binomial(1637, 1.0000000048),
          "Binomial: p is 1.0000000048, but must be in [0, 1]");
  REJECTS(triad::Binomial(2.5, 0.5), "Binomial: n is 2.5, but must be a whole number in [0, 2^52]");
  REJECTS(triad::Binomial(-1, 0.5), "Binomial: n is -1");
  REJECTS(triad::Poisson(INFINITY), "Poisson: rate is inf, but must be in [0, 2^52]");
  REJECTS(triad::Poisson(NAN), "Poisson: rate is nan");
  REJECTS(triad::Geometric(0), "Geometric: p is 0, but must be in [1e-14, 1]");
  REJECTS(triad::Categorical(std::vector<double>()),
          "Categorical: the number of weights is 0, but must be at least 1");
  REJECTS(triad::Categorical(1, -2), "Categorical: a weight is -2");
  REJECTS(triad::Categorical(0, 0), "Categorical: the sum of the weights is 0");
  REJECTS(triad::Normal(0, -1), "Normal: sd is -1, but must be finite and at least 0");
  REJECTS(triad::Normal(INFINITY, 1), "Normal: mean is inf");
  REJECTS(triad::Normal(0, 0).density(0), "sd is 0, but must be above 0");
  REJECTS(triad::Exponential(0), "Exponential: rate is 0");
  REJECTS(triad::Exponential<>::with_mean(-2), "Exponential: mean is -2");
  REJECTS(triad::CategoricalLogit(-INFINITY, -INFINITY), "the largest logit is -inf");
  REJECTS(triad::DiscreteUniform(3, 2), "DiscreteUniform: high - low is -1");
  REJECTS(triad::Hypergeometric(3, 4, 8), "successes + failures - draws is -1");
  REJECTS(triad::NegativeBinomial(1e9, 1e-9), "NegativeBinomial: the mean is");
  REJECTS(triad::Multinomial(3, std::vector<double>()), "the number of weights is 0");
  REJECTS(triad::Gamma(0, 1), "Gamma: shape is 0, but must be in [1e-9, 1e15]");
  REJECTS(triad::Dirichlet(1, 2).density(std::vector{1}), "the size of x is 1, but must be 2");
  REJECTS(triad::StudentT(2).variance(), "StudentT: df is 2, but must be above 2 for a variance");
  REJECTS(triad::TruncatedNormal(0, 1, 2, 2), "TruncatedNormal: high - low is 0");
  REJECTS(triad::TruncatedNormal(0, 1e-9, 1, 2), "the distance from the mean to the interval");
  REJECTS(triad::MvNormal(origin, Matrix{{1, 2}, {2, 1}}), "positive definite");
  REJECTS(triad::MvNormal(origin, Matrix{{1, 0.2}, {0.1, 1}}), "asymmetry");
  REJECTS(triad::MvNormal(origin, triad::Cholesky(Matrix{{1, 2}, {0, 1}})),
          "above the factor's diagonal is 2");
  REJECTS(triad::MvNormal(origin, Matrix{{1, 0}, {1}}), "the size of a row is 1, but must be 2");
  REJECTS(triad::FixedAtomsProbabilityDistribution({1, 2}, {0.5, 0.6}),
          "the sum of the weights is 1.1");
  REJECTS(triad::FixedAtomsProbabilityDistribution(std::vector<int>()), "the number of atoms is 0");
  REJECTS(triad::GumbelSoftmax(triad::Bernoulli(0.5), 0), "temperature is 0");
  REJECTS(triad::Uniform(2, 1), "Uniform: high - low is -1");
  REJECTS(triad::Uniform(2, 2).density(2), "high - low is 0, but must be above 0");
}
