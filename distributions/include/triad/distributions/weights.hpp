// What the distributions over several categories share.
#pragma once

#include <memory>

#include <boost/container/small_vector.hpp>

#include <triad/distributions/parameters.hpp>

namespace triad::detail {

// std::allocator, because Boost's own ignores a pack's alignment.
template <class T>
using Table = boost::container::small_vector<T, 16, std::allocator<T>>;

template <Vector Xs>
auto largest_of(const Xs& xs) {
  using X = Stored<ElementOf<Xs>>;
  X top = -infinity;
  for_each_number(xs, [&](const X& x) { top = max(top, x); });
  return top;
}

/// exp(x - the largest x) for each x: weights in proportion to exp(x) that cannot overflow.
template <Vector Logs>
auto relative_weights(const Logs& logs, const char* distribution) {
  using Log = Stored<ElementOf<Logs>>;
  const Log top = finite(largest_of(logs), distribution, "the largest logit");
  return map_numbers(logs, [&](const Log& x) -> Log { return exp(x - top); });
}

template <Vector Terms>
auto sum_of(const Terms& terms) {
  Stored<ElementOf<Terms>> total = 0.0;
  for_each_number(terms,
                  [&](const auto& term) { total = total + as<Stored<ElementOf<Terms>>>(term); });
  return total;
}

template <Vector Weights>
auto normalised(const Weights& weights) {
  const auto total = sum_of(weights);
  return map_numbers(weights, [&](const auto& weight) { return weight / total; });
}

}  // namespace triad::detail
