// Inversion of a user's CDF, on plain doubles.
#pragma once

#include <functional>

#include <triad/distributions/distribution.hpp>

namespace triad::detail {

inline constexpr const char* continuous_cdf_name = "define_by_cdf";
inline constexpr const char* discrete_cdf_name = "define_by_discrete_cdf";

/// A change in a probability that is smaller than this is taken for rounding.
inline constexpr double negligible_change = 1e-9;

/// The CDF at a point that has the delta `along`, with the parameters' deltas if `moving`.
using UserCdf = std::function<Dual(double x, double along, bool moving)>;

struct Support {
  double low;
  double high;
};

/// Throws unless low < high and, for a discrete distribution, both are whole or high is infinite.
Support checked_support(double low, double high, bool discrete);

/// The quantile of u, which moves by (δu - δF) / density. Refuses an atom, and a gap in the support
/// across which the parameters move mass.
Dual invert_continuous_cdf(const UserCdf& cdf, const Support& support, const Dual& u);

Outcome<double> invert_discrete_cdf(const UserCdf& cdf, const Support& support, double u);

struct NextOutcome {
  double outcome;
  double weight;
};

/// The jump from x to the next outcome. Refuses if mass moves to an outcome that has none.
NextOutcome next_of_discrete_cdf(const UserCdf& cdf, const Support& support, double x);

/// The same for a jump that is to be taken, which also refuses a valley between modes.
NextOutcome jump_of_discrete_cdf(const UserCdf& cdf, const Support& support, double x);

}  // namespace triad::detail
