// All that the conformance tests know of a distribution, worked out to 50 digits from its textbook
// density alone, by summation and quadrature.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include <boost/multiprecision/cpp_bin_float.hpp>

namespace reference {

using Big = boost::multiprecision::cpp_bin_float_50;
using Parameters = std::vector<Big>;

// Boost's own are slow to compile in each file that calls them.
Big gamma(const Big& x);
Big choose(const Big& n, const Big& k);
Big normal_density(const Big& z);
Big normal_cdf(const Big& z);
Big pi();

struct Support {
  Big low;
  Big high;
};

struct Law {
  bool discrete;
  std::function<Support(const Parameters&)> support;
  std::function<Big(const Big&, const Parameters&)> density;

  /// The mean of f(X) over X ≤ `up_to`.
  [[nodiscard]] Big mean_of(const std::function<Big(const Big&)>& f, const Parameters& theta,
                            const Big& up_to, double tolerance) const;
};

/// The slope of g in parameter i, by a central difference.
Big slope(const std::function<Big(const Parameters&)>& g, Parameters theta, std::size_t i);

}  // namespace reference
