// Pieces of the formulas for counts, which are exact on rationals.
#pragma once

#include <triad/distributions/distribution.hpp>

namespace triad::detail {

/// (1 - p)^n.
template <Lanes V>
TRIAD_INLINE V complement_power(const V& p, const V& n) {
  if constexpr (is_precise<V>) {
    return pow(1 - p, n);
  } else {
    return select(n == 0.0, 1.0, exp(n * log1p(-p)));
  }
}

/// The binomial coefficient, for a whole k and any `top` above k - 1.
template <class T>
Precise<T> binomial_coefficient(const Precise<T>& top, Precise<T> k) {
  if (top == floor(top)) k = min(k, top - k);
  if (!Precise<T>::is_exact && k > 64) {
    return exp(lgamma(top + 1) - lgamma(k + 1) - lgamma(top - k + 1));
  }
  Precise<T> product = 1;
  for (int i = 0; i < k; ++i) product = limit_length(product * (top - i) / (i + 1));
  return product;
}

/// term(0) + ... + term(last).
template <class T, class Term>
Precise<T> sum_to(const Precise<T>& last, const Term& term) {
  if (last > 1e4) Requirement{"a count's cdf in multiprecision", "x", "at most 1e4"}(rounded(last));
  Precise<T> sum = 0;
  for (int k = 0; k <= last; ++k) sum = sum + term(Precise<T>(k));
  return sum;
}

}  // namespace triad::detail
