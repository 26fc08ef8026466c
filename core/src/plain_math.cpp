#include <triad/core/plain_math.hpp>

#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>

#include <triad/core/boost_policy.hpp>

namespace triad::detail {

double log_gamma(double x) noexcept {
  int sign = 0;
  return lgamma_r(x, &sign);
}

double digamma(double x) noexcept { return boost::math::digamma(x, QuietPolicy{}); }

double trigamma(double x) noexcept {
  if (std::isnan(x) || (x <= 0 && x == std::floor(x))) return std::nan("");
  return boost::math::trigamma(x, QuietPolicy{});
}

}  // namespace triad::detail
