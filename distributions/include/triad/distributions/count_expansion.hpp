// The quantile of a Binomial or Poisson count without a search, by the normal expansion of Giles
// and Beentjes, "Approximation of an inverse of the incomplete beta function" (2024).
#pragma once

#include <triad/distributions/normal_quantile.hpp>

namespace triad::detail {

/// The count is the whole part of `centre`, give or take `error`.
template <Lanes V>
struct CountQuantile {
  V centre;
  V error;
};

/// From here up the error is known, and mostly too small to matter.
inline constexpr double least_expanded_variance = 12;

/// For trials of chance p, which is 0 for a Poisson count, and the normal quantile z within ±4.
template <Lanes V>
TRIAD_INLINE CountQuantile<V> expand_count_quantile(const V& z, const V& mean, const V& p) {
  const V q = 1.0 - p;
  const V sd = sqrt(mean * q);
  const V per_sd = 1.0 / sd;
  const V square = z * z;
  const V skew = (2.0 + 2.0 * p + (q - p) * square) * (1.0 / 6);
  const V tail = (14.0 * p * q - 2.0 - (1.0 + 2.0 * p * q) * square) * z * per_sd * (1.0 / 72);
  // Over twice the published bound, and room for the rounding of the CDF and of large counts.
  const V error = (0.05 + square * (0.025 + 0.0125 * square)) * per_sd * per_sd;
  return {mean + (sd * z + skew + tail), error + 1e-9 * sd + 1e-15 * mean};
}

/// The counts for the uniforms `u`, in the lanes of `wanted`. search(lanes) gives those that the
/// expansion leaves in doubt, and may give anything in the others.
template <Lanes V, class LaneMask, class Search>
TRIAD_INLINE V count_at(const V& u, const V& mean, const V& p, const LaneMask& wanted,
                        const Search& search) {
  LaneMask doubtful = wanted;
  V count = 0.0;
  if constexpr (is_pack<V>) {
    const auto wide = wanted && mean * (1.0 - p) >= least_expanded_variance;
    if (any(wide)) {
      const V z = normal_quantile(u);
      const auto [centre, error] = expand_count_quantile(z, mean, p);
      count = floor(centre + error);
      doubtful = wanted && !(wide && abs(z) < 4.0 && count < centre - error);
    }
  }
  return any(doubtful) ? select(doubtful, search(doubtful), count) : count;
}

}  // namespace triad::detail
