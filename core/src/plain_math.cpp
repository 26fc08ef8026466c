#include <triad/core/plain_math.hpp>

#include <boost/math/special_functions/digamma.hpp>

#include <triad/core/boost_policy.hpp>

namespace triad::detail {

double log_gamma(double x) noexcept {
  int sign = 0;
  return lgamma_r(x, &sign);
}

double digamma(double x) noexcept { return boost::math::digamma(x, QuietPolicy{}); }

}  // namespace triad::detail
