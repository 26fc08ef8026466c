#pragma once

#include <triad/ad/jumps/source.hpp>

namespace triad {
namespace detail {

struct EmptyStore {
  static constexpr bool holds_jumps = false;

  static bool empty() { return true; }
  void assign(const auto&... /*unused*/) {}
  void blend(const auto&... /*unused*/) {}
  void for_each(const auto&... /*unused*/) const {}
  static bool all_pass(const auto& /*unused*/) { return true; }
  void for_each_where(const auto&... /*unused*/) const {}
};

}  // namespace detail

/// No jumps: the triple is a dual number.
struct NoJumps {
  template <class Value>
  using Store = detail::EmptyStore;
};

/// Each jump is folded into the delta at birth, as weight × size. Biased unless the program is
/// linear in its discrete draws.
struct Smoothed : NoJumps {};

}  // namespace triad
