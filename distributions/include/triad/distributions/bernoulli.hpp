#pragma once

#include <triad/distributions/distribution.hpp>

namespace triad {

/// 1 with probability p, and otherwise 0.
template <Operand P>
class Bernoulli : public detail::Densities<Bernoulli<P>> {
 public:
  static constexpr const char* name = "Bernoulli";
  static constexpr bool discrete = true;
  using Number = detail::NumberAmong<P>;

  TRIAD_INLINE explicit Bernoulli(const P& p)
      : p_(detail::checked(p, detail::is_probability, Requirement{name, "p", "in [0, 1]"})) {}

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
    emit(1.0 - x, (1.0 - 2.0 * x) * detail::change_in<V>(p_));
  }

  [[nodiscard]] auto supports(const auto& x) const { return (x == 0) | (x == 1); }
  [[nodiscard]] TRIAD_INLINE auto log_kernel(const auto& x) const {
    return log(x * p_ + (1 - x) * (1 - p_));
  }

  [[nodiscard]] auto support_moves() const {
    return detail::leaves_certainty<detail::ValueAmong<P>>(p_);
  }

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
