// Eigen's algorithms compare numbers where their results are continuous. They run with the
// comparison guard off, and what is not continuous is guarded afterwards.
#pragma once

#include <triad/eigen/scalar.hpp>

namespace triad::detail {

/// Calls f with comparisons unguarded; they still send jumps to replay. f must evaluate none of the
/// user's expressions, which may hold comparisons of their own.
template <class F>
auto unguarded(const F& f) {
  if (current_run == nullptr) return f();
  const ScopedValue guards(current_run->guards_thresholds, false);
  return f();
}

/// For an algorithm that takes another course where `size` is 0, and so ignores `entries`. That is
/// a step if they move. So it may be if `size` is noisy: max(x, 0) rests at 0 while x moves.
template <Triple Number, class Entries>
void guard_vanishing(const char* operation, const Number& size, const Entries& entries) {
  const auto vanishes = value_of(size) == 0.0;
  if (!any(vanishes)) return;
  for_each_number(entries, [&](const Number& entry) {
    guard_threshold(operation, vanishes, provenance_of(size), [&] { return moves(entry); });
  });
}

}  // namespace triad::detail
