#pragma once

#include <bit>
#include <cstdint>

namespace triad::detail {

/// Folds a word into an order-sensitive hash.
inline std::uint64_t extend_hash(std::uint64_t hash, std::uint64_t word) {
  return (std::rotl(hash, 23) ^ word) * 0x2545f4914f6cdd1dU;
}

/// A point in a run.
struct Mark {
  std::int64_t step = 0;
  std::uint64_t hash = 0;  ///< Of the decisions so far.
};

/// Follows a run step by step (draws, decisions, accumulated terms), to stop one that never ends
/// and to check that a replay retraces the run up to the point where its jump left lockstep.
class Trail {
 public:
  void begin(std::int64_t budget) {
    *this = Trail();
    budget_ = fuel_ = budget;
  }

  /// Makes this the trail of a replay, which must come by `departure`.
  void expect(const Mark& departure) { departure_ = departure; }

  /// All of a step that a run needs if it is never replayed.
  void burn_fuel() {
    if (--fuel_ < 0) [[unlikely]] {
      throw_endless();
    }
  }

  void step(std::uint64_t decision = 0) {
    burn_fuel();
    if (hidden()) return;
    here_.hash = extend_hash(here_.hash, decision + 1);
    if (++here_.step == departure_.step) [[unlikely]] {
      depart();
    }
  }

  /// Inside `propagate` a replay may take another route than the run, so no marks are left there.
  void hide() { ++depth_; }
  void reveal() { --depth_; }
  [[nodiscard]] bool hidden() const { return depth_ > 0; }

  [[nodiscard]] const Mark& here() const { return here_; }
  [[nodiscard]] std::int64_t steps_taken() const { return budget_ - fuel_; }

  /// Whether this replay has retraced the run as far as its departure.
  [[nodiscard]] bool departed() const { return departed_; }

 private:
  [[noreturn]] void throw_endless() const;
  void depart();

  Mark here_;
  Mark departure_;
  std::int64_t budget_ = 0;
  std::int64_t fuel_ = 0;

  int depth_ = 0;
  bool departed_ = false;
};

[[noreturn]] void throw_not_repeatable();

}  // namespace triad::detail
