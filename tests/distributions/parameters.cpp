#include <cmath>
#include <vector>

#include "checks.hpp"

using triad::ArgumentError;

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
  REJECTS(triad::Uniform(2, 1), "Uniform: high - low is -1");
  REJECTS(triad::Uniform(2, 2).density(2), "high - low is 0, but must be above 0");
}
