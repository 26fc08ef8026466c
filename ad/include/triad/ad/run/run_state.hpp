#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <triad/ad/run/ledger.hpp>
#include <triad/ad/run/trail.hpp>

namespace triad::detail {

/// What the numbers of one run of a program share. Operations find it through `current_run`, and
/// the estimators read it afterwards.
class RunState {
 public:
  Ledger ledger;
  Trail trail;

  /// Off where a delta that crosses a threshold is no concern: on a path that is already a jump
  /// away, and under smoothing, which is biased anyway.
  bool guards_thresholds = true;

  /// Noise has reached the program as plain numbers, so any number may depend on it.
  bool untracked_noise = false;

  /// The program divides by noise that moves with the parameter, and so may hide a step.
  bool divides_by_moving_noise = false;

  /// If set, receives each moving noisy quantity at whose zero the program could step.
  std::vector<double>* singular_arguments = nullptr;

  void begin(std::int64_t step_budget);

  /// Throws for whatever went wrong in the run, even if the program caught it at the time.
  void finish();

  /// The lanes' results are void from here on, and their samples will be rerun as scalars.
  void abandon_lanes() { lanes_abandoned_ = true; }
  [[nodiscard]] bool lanes_abandoned() const { return lanes_abandoned_ || ledger.needs_replay(); }

  /// The program has learnt something on which this jump disagrees.
  void leave_lockstep(std::size_t lane, JumpId id) { ledger.depart(lane, id, trail.here()); }

  [[noreturn]] void refuse(std::string reason);

 private:
  std::string refusal_;
  bool lanes_abandoned_ = false;
};

/// The run in progress on this thread, if any.
inline constinit thread_local RunState* current_run = nullptr;

[[noreturn]] void throw_outside_run();

/// The run that a number with jumps belongs to.
inline RunState& owning_run() {
  if (current_run == nullptr) [[unlikely]] {
    throw_outside_run();
  }
  return *current_run;
}

/// Throws a Refusal that the program cannot swallow.
[[noreturn]] void refuse(std::string reason);

/// Sets a variable until the end of the scope.
template <class T>
class ScopedValue {
 public:
  ScopedValue(T& variable, T value)
      : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  ScopedValue(const ScopedValue&) = delete;
  ScopedValue& operator=(const ScopedValue&) = delete;
  ~ScopedValue() { variable_ = std::move(saved_); }

 private:
  T& variable_;
  T saved_;
};

}  // namespace triad::detail
