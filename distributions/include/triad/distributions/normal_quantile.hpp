// The standard normal quantile in lanes, with the rational approximations of Wichura's Algorithm
// AS 241 (Applied Statistics 37, 1988, 477-484), which are good to about 1e-16.
#pragma once

#include <array>
#include <cstddef>

#include <triad/core/lanes.hpp>
#include <triad/core/plain_math.hpp>

namespace triad::detail {

/// Coefficients from the highest power down.
struct RationalFunction {
  std::array<double, 8> numerator;
  std::array<double, 8> denominator;

  template <Lanes V>
  TRIAD_INLINE V operator()(const V& x) const {
    V top = numerator[0];
    V bottom = denominator[0];
#pragma GCC unroll 8
    for (std::size_t i = 1; i < numerator.size(); ++i) {
      top = top * x + numerator[i];
      bottom = bottom * x + denominator[i];
    }
    return top / bottom;
  }
};

inline constexpr RationalFunction normal_centre{
    {2.5090809287301226727e+3, 3.3430575583588128105e+4, 6.7265770927008700853e+4,
     4.5921953931549871457e+4, 1.3731693765509461125e+4, 1.9715909503065514427e+3,
     1.3314166789178437745e+2, 3.3871328727963666080},
    {5.2264952788528545610e+3, 2.8729085735721942674e+4, 3.9307895800092710610e+4,
     2.1213794301586595867e+4, 5.3941960214247511077e+3, 6.8718700749205790830e+2,
     4.2313330701600911252e+1, 1}};

inline constexpr RationalFunction normal_tail{
    {7.74545014278341407640e-4, 2.27238449892691845833e-2, 2.41780725177450611770e-1,
     1.27045825245236838258, 3.64784832476320460504, 5.76949722146069140550, 4.63033784615654529590,
     1.42343711074968357734},
    {1.05075007164441684324e-9, 5.47593808499534494600e-4, 1.51986665636164571966e-2,
     1.48103976427480074590e-1, 6.89767334985100004550e-1, 1.67638483018380384940,
     2.05319162663775882187, 1}};

inline constexpr RationalFunction normal_far_tail{
    {2.01033439929228813265e-7, 2.71155556874348757815e-5, 1.24266094738807843860e-3,
     2.65321895265761230930e-2, 2.96560571828504891230e-1, 1.78482653991729133580,
     5.46378491116411436990, 6.65790464350110377720},
    {2.04426310338993978564e-15, 1.42151175831644588870e-7, 1.84631831751005468180e-5,
     7.86869131145613259100e-4, 1.48753612908506148525e-2, 1.36929880922735805310e-1,
     5.99832206555887937690e-1, 1}};

/// For u in (0, 1).
template <Lanes V>
V normal_quantile(const V& u) {
  const V offset = u - 0.5;
  const V central = offset * normal_centre(0.180625 - offset * offset);
  const auto in_tail = abs(offset) > 0.425;
  if (!any(in_tail)) return central;

  const V depth = sqrt(-log(select(offset < 0.0, u, 1.0 - u)));
  V size = normal_tail(depth - 1.6);
  if (any(depth > 5.0)) size = select(depth > 5.0, normal_far_tail(depth - 5.0), size);
  return select(in_tail, select(offset < 0.0, -size, size), central);
}

}  // namespace triad::detail
