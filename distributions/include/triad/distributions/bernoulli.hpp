#pragma once

#include <triad/distributions/univariate.hpp>

namespace triad {

/// 1 with probability p, and otherwise 0.
template <Operand P>
class Bernoulli : public detail::Univariate<Bernoulli<P>, P> {
 public:
  static constexpr const char* name = "Bernoulli";
  static constexpr DrawKind kind = DrawKind::discrete;

  TRIAD_INLINE explicit Bernoulli(const P& p) : p_(detail::probability(p, name, "p")) {}

  [[nodiscard]] auto mean() const { return p_; }
  [[nodiscard]] auto variance() const { return p_ * (1 - p_); }

  template <Lanes V>
  [[nodiscard]] TRIAD_INLINE Outcome<V> invert(const V& u) const {
    return invert<V>(u, detail::value_of(p_));
  }

  template <Lanes V>
  TRIAD_INLINE void follow(auto& jumps, const V& x, const auto& turned) const {
    jumps.assign(
        x, [&](const auto& slot, const auto& p) { return invert(turned(slot), p).value; },
        detail::SlotNumber{}, detail::source_of(p_));
  }

  template <Lanes V>
  TRIAD_INLINE void newborn_jumps(const V& x, const auto& emit) const {
    emit(1.0 - x, detail::scaled(detail::delta_of(p_), 1.0 - 2.0 * x));
  }

  template <Single S>
  [[nodiscard]] Leap<S> one_sided(const S& x, const Leap<S>& leap) const {
    return detail::one_sided_trial(x, leap, S(detail::value_of(p_)));
  }

  static double highest() { return 1; }
  [[nodiscard]] TRIAD_INLINE auto mass(const auto& x) const { return x * p_ + (1 - x) * (1 - p_); }
  [[nodiscard]] auto cumulative(const auto& /*x*/) const { return 1 - p_; }
  [[nodiscard]] TRIAD_INLINE auto log_kernel(const auto& x) const { return log(mass(x)); }

  [[nodiscard]] TRIAD_INLINE auto surprise_chance() const {
    return detail::value_of(p_) * (1.0 - detail::value_of(p_));
  }

  [[nodiscard]] TRIAD_INLINE auto support_moves() const {
    return detail::leaves_certainty<detail::ValueAmong<P>>(p_);
  }

  [[nodiscard]] auto converted(const auto& f) const { return triad::Bernoulli(f(p_)); }

 private:
  template <Lanes V>
  TRIAD_INLINE static Outcome<V> invert(const V& u, const V& p) {
    const V failure = 1.0 - p;
    const V x = indicator(u >= failure);
    return {x, x * failure, failure + x * p};
  }

  detail::Stored<P> p_;
};

}  // namespace triad
