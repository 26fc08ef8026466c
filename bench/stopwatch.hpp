#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

/// The shortest of several timings, which is the one least disturbed by other work.
class Stopwatch {
 public:
  template <class F>
  void time(const F& f) {
    const auto start = std::chrono::steady_clock::now();
    f();
    best_ = std::min(
        best_, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }

  [[nodiscard]] double best_seconds() const { return best_; }

 private:
  double best_ = std::numeric_limits<double>::infinity();
};
