#include "reference.hpp"

#include <algorithm>
#include <map>

#include <boost/math/constants/constants.hpp>
#include <boost/math/quadrature/tanh_sinh.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>

namespace reference {

namespace {

// Quadrature asks for the same few values thousands of times.
Big remembered(const auto& f, const Big& x) {
  static std::map<Big, Big> known;
  const auto [entry, is_new] = known.try_emplace(x);
  if (is_new) entry->second = f(x);
  return entry->second;
}

}  // namespace

Big gamma(const Big& x) {
  return remembered([](const Big& v) { return boost::math::tgamma(v); }, x);
}
Big choose(const Big& n, const Big& k) { return gamma(n + 1) / gamma(k + 1) / gamma(n - k + 1); }
Big normal_density(const Big& z) { return exp(-z * z / 2) / sqrt(2 * pi()); }
Big normal_cdf(const Big& z) {
  return remembered([](const Big& v) { return boost::math::erfc(-v / sqrt(Big(2))) / 2; }, z);
}
Big pi() { return boost::math::constants::pi<Big>(); }

Big Law::mean_of(const std::function<Big(const Big&)>& f, const Parameters& theta, const Big& up_to,
                 double tolerance) const {
  const auto [low, top] = support(theta);
  const Big high = std::min(top, up_to);
  const auto term = [&](const Big& x) { return f(x) * density(x, theta); };
  Big sum = 0;
  if (discrete) {
    for (Big x = low; x <= high; ++x) sum += term(x);
    return sum;
  }
  // In two pieces, so that a corner at the first parameter, a location, falls on an end.
  static boost::math::quadrature::tanh_sinh<Big> quadrature(10, Big("1e-100"));
  const Big middle = std::clamp(theta[0], low, high);
  for (const Support& piece : {Support{low, middle}, Support{middle, high}}) {
    const Big half = (piece.high - piece.low) / 2;
    // `gap` runs from z to the nearer end of (-1, 1), and keeps its digits where z cannot.
    const auto at = [&](const Big& z, const Big& gap) {
      return term((z < 0 ? piece.low : piece.high) - gap * half);
    };
    if (half > 0) sum += half * quadrature.integrate(at, Big(tolerance));
  }
  return sum;
}

Big slope(const std::function<Big(const Parameters&)>& g, Parameters theta, std::size_t i) {
  const Big step("1e-7");
  theta[i] += step;
  const Big above = g(theta);
  theta[i] -= 2 * step;
  return (above - g(theta)) / (2 * step);
}

}  // namespace reference
