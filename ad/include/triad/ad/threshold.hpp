// Where a program turns a moving number into a step, the pathwise derivative misses the samples
// that cross over. These checks refuse such programs.
#pragma once

#include <limits>

#include <triad/ad/operand.hpp>
#include <triad/ad/run/run_state.hpp>
#include <triad/core/plain_math.hpp>

namespace triad::detail {

/// Refuses `operation`; in lanes, leaves that to the scalar rerun.
void refuse_threshold(const char* operation, bool noisy_crossing, bool in_lanes);

/// For an operation that steps as a quantity passes a threshold. `moving` has the lanes where that
/// quantity has a delta, and `tied()` those where it sits exactly on the threshold.
template <class LaneMask, class Tied>
TRIAD_INLINE void guard_threshold(const char* operation, const LaneMask& moving,
                                  unsigned provenance, const Tied& tied) {
  if (!any(moving)) return;
  const bool noisy_crossing =
      (provenance & noisy) != 0 || (current_run != nullptr && current_run->untracked_noise);
  if (noisy_crossing || any(moving && tied())) [[unlikely]] {
    refuse_threshold(operation, noisy_crossing, !std::is_same_v<LaneMask, bool>);
  }
}

template <class A, class B>
TRIAD_INLINE void guard_comparison(const char* operation, const A& a, const B& b) {
  using Value = ValueAmong<A, B>;
  const auto moving = tangent<Value>(delta_of(a)) != tangent<Value>(delta_of(b));
  if (!any(moving)) return;
  const Value gap = abs(value_of(a) - value_of(b));
  guard_threshold(operation, moving && gap < std::numeric_limits<double>::infinity(),
                  provenance_of(a) | provenance_of(b), [&] { return gap == 0.0; });
}

/// For a step function such as floor.
template <class F, class X>
TRIAD_INLINE void guard_steps(const char* operation, const F& f, const X& x) {
  guard_threshold(operation, moves(x), provenance_of(x), [&] {
    const auto rise = [&](double v) {
      constexpr double far = std::numeric_limits<double>::max();
      return f(std::nextafter(v, far)) - f(std::nextafter(v, -far));
    };
    return apply_to_lanes<ValueAmong<X>>(rise, value_of(x)) != 0.0;
  });
}

enum class Singularity { kink, pole };

/// Continuous operations can also make a step, as in x / abs(x), but only where one of them is
/// singular. Those report `a - b` here, for the pilot samples to look for steps at its zero.
template <class A, class B = double>
TRIAD_INLINE void note_singularity(Singularity kind, const A& a, const B& b = 0.0) {
  if constexpr (Operands<A, B> && !is_pack<ValueAmong<A, B>>) {
    RunState* const run = current_run;
    if (run == nullptr) return;
    if (((provenance_of(a) | provenance_of(b)) & noisy) == 0 && !run->untracked_noise) return;
    const bool moving = tangent<double>(delta_of(a)) != tangent<double>(delta_of(b));
    if (moving && kind == Singularity::pole) run->divides_by_moving_noise = true;
    if (run->singular_arguments != nullptr) [[unlikely]] {
      run->singular_arguments->push_back(moving ? value_of(a) - value_of(b)
                                                : std::numeric_limits<double>::quiet_NaN());
    }
  }
}

}  // namespace triad::detail
