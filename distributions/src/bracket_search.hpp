// Inversion from a guess that may be poor: strides double until they pass u, then halve. A right
// guess costs two calls of the CDF, and one that is d away about 2 log2(d) more.
#pragma once

#include <cmath>

#include <triad/distributions/distribution.hpp>

namespace triad::detail {

/// `cdf` is 0 below the support, and has reached 1 by 2^52.
template <class Cdf>
Outcome<double> search_by_bracket(double u, double guess, const Cdf& cdf) {
  constexpr double longest_stride = 0x1p52;
  double below = guess - 1;
  Outcome<double> x{guess, cdf(below), cdf(guess)};
  for (double stride = 1; u < x.low && stride < longest_stride; stride *= 2) {
    x = {below, cdf(below - stride), x.low};
    below -= stride;
  }
  for (double stride = 1; u >= x.high && stride < longest_stride; stride *= 2) {
    below = x.value;
    x = {below + stride, x.high, cdf(below + stride)};
  }
  while (x.value - below > 1) {
    const double middle = below + std::floor((x.value - below) / 2);
    const double at_middle = cdf(middle);
    if (u < at_middle) {
      x = {middle, x.low, at_middle};
    } else {
      below = middle;
      x.low = at_middle;
    }
  }
  return x;
}

}  // namespace triad::detail
