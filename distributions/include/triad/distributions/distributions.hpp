#pragma once

#include <triad/distributions/bernoulli.hpp>
#include <triad/distributions/binomial.hpp>
#include <triad/distributions/categorical.hpp>
#include <triad/distributions/exponential.hpp>
#include <triad/distributions/geometric.hpp>
#include <triad/distributions/normal.hpp>
#include <triad/distributions/poisson.hpp>
#include <triad/distributions/uniform.hpp>
