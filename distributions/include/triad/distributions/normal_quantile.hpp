// The standard normal quantile in lanes, by rational approximations good to 3e-16. Those for the
// tails are Wichura's (Algorithm AS 241, Applied Statistics 37, 1988, 477-484).
#pragma once

#include <array>
#include <cstddef>

#include <triad/core/lanes.hpp>
#include <triad/core/plain_math.hpp>

namespace triad::detail {

/// Coefficients from the highest power down.
template <std::size_t N>
struct RationalFunction {
  std::array<double, N> numerator;
  std::array<double, N> denominator;

  template <Lanes V>
  TRIAD_INLINE V operator()(const V& x) const {
    return polynomial(numerator, x) / polynomial(denominator, x);
  }

  // Odd and even powers apart, which halves the chain of dependent operations.
  template <Lanes V>
  TRIAD_INLINE static V polynomial(const std::array<double, N>& terms, const V& x) {
    const V square = x * x;
    V odd = terms[0];
    V even = terms[1];
#pragma GCC unroll 8
    for (std::size_t i = 2; i < N; i += 2) {
      odd = multiply_add(odd, square, terms[i]);
      even = multiply_add(even, square, terms[i + 1]);
    }
    return multiply_add(odd, x, even);
  }
};

/// The quantile over u - 1/2, in w = u(1 - u) from 0.001 up: so wide that most packs need no tail.
/// It interpolates at w = dn²(K(i + 1/2) / 31) / 4, for the elliptic parameter 0.996.
inline constexpr RationalFunction<16> normal_centre{
    {7.279898801333301e+26, 1.0489185727922512e+28, 2.125285101583669e+28, 1.359775983438005e+28,
     3.590491213505876e+27, 4.4512594119850784e+26, 2.779800677091288e+25, 9.090922216496906e+23,
     1.585837152524905e+22, 1.4791858261654772e+20, 7.282089450741021e+17, 1833489224304096.5,
     2226897688471.0854, 1174097718.2543776, 218530.82787789093, 8.568499896823605},
    {1.577897666096783e+27, 9.055024183010027e+27, 1.202665056871287e+28, 5.856772672399204e+27,
     1.2656897512863834e+27, 1.3403326747559425e+26, 7.35272162266063e+24, 2.153720714650475e+23,
     3.4122462925078974e+21, 2.919838684703971e+19, 1.3278698336203053e+17, 310120390434111.44,
     349750199604.70135, 170660289.56877187, 29049.15375630247, 1.0}};

inline constexpr RationalFunction<8> normal_tail{
    {7.74545014278341407640e-4, 2.27238449892691845833e-2, 2.41780725177450611770e-1,
     1.27045825245236838258, 3.64784832476320460504, 5.76949722146069140550, 4.63033784615654529590,
     1.42343711074968357734},
    {1.05075007164441684324e-9, 5.47593808499534494600e-4, 1.51986665636164571966e-2,
     1.48103976427480074590e-1, 6.89767334985100004550e-1, 1.67638483018380384940,
     2.05319162663775882187, 1}};

inline constexpr RationalFunction<8> normal_far_tail{
    {2.01033439929228813265e-7, 2.71155556874348757815e-5, 1.24266094738807843860e-3,
     2.65321895265761230930e-2, 2.96560571828504891230e-1, 1.78482653991729133580,
     5.46378491116411436990, 6.65790464350110377720},
    {2.04426310338993978564e-15, 1.42151175831644588870e-7, 1.84631831751005468180e-5,
     7.86869131145613259100e-4, 1.48753612908506148525e-2, 1.36929880922735805310e-1,
     5.99832206555887937690e-1, 1}};

template <Lanes V>
[[gnu::noinline]] V normal_tail_quantile(const V& u) {
  const V depth = sqrt(-log(select(u < 0.5, u, 1.0 - u)));
  V size = normal_tail(depth - 1.6);
  if (any(depth > 5.0)) size = select(depth > 5.0, normal_far_tail(depth - 5.0), size);
  return select(u < 0.5, -size, size);
}

/// For u in (0, 1).
template <Lanes V>
TRIAD_INLINE V normal_quantile(const V& u) {
  const V w = u * (1.0 - u);
  V z = (u - 0.5) * normal_centre(w);
  if (any(w < 0.001)) [[unlikely]] {
    z = select(w < 0.001, normal_tail_quantile(V(u)), z);
  }
  return z;
}

}  // namespace triad::detail
