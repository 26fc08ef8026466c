#pragma once

#include <triad/estimators/run.hpp>

namespace triad::detail {

/// While this lives, all draws come from a private stream, so the number of them does not shift
/// what the program draws afterwards.
template <Triple Number>
class Run<Number>::Excursion {
 public:
  explicit Excursion(Run& run)
      : run_(run), stream_{run.skip(run.main_)}, scope_(run.private_, &stream_) {
    run_.state_.trail.hide();
  }
  Excursion(const Excursion&) = delete;
  Excursion& operator=(const Excursion&) = delete;
  ~Excursion() { run_.state_.trail.reveal(); }

  /// Calls `f` as the jump's replay would: from the start of the stream, and to first order only.
  /// If it throws, the jump is replayed in full, so that the error goes where the program sends it.
  template <class F>
  void follow(JumpId jump, const F& f) {
    stream_.position = 0;
    const ScopedValue progress(run_.progress_, run_.progress_);
    const ScopedValue followed(run_.state_.followed_jump, jump);
    try {
      f();
    } catch (...) {
      leave_lockstep<Value>(0, jump);
    }
  }

 private:
  Run& run_;
  Stream stream_;
  ScopedValue<Stream*> scope_;
};

}  // namespace triad::detail
