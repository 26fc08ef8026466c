#pragma once

#include <triad/distributions/distribution.hpp>

namespace triad {

/// The failures before the first success, in trials of probability p.
template <Operand P>
class Geometric : public detail::Densities<Geometric<P>> {
 public:
  static constexpr const char* name = "Geometric";
  static constexpr bool discrete = true;
  using Number = detail::NumberAmong<P>;

  // The lower limit keeps every outcome under `largest_count`.
  explicit Geometric(const P& p)
      : p_(detail::checked(
            p, [](const auto& q) { return q >= 1e-14 && q <= 1.0; },
            Requirement{name, "p", "in [1e-14, 1]"})) {}

  template <Lanes V>
  [[nodiscard]] Outcome<V> invert(const V& u) const {
    const V log_failure = log1p(-detail::value_of(p_));
    const V x = quantile(u, log_failure);
    return {x, select(x == 0.0, 0.0, -expm1(x * log_failure)), -expm1((x + 1.0) * log_failure)};
  }

  template <Lanes V>
  void follow(auto& jumps, const V& x, const auto& turned) const {
    jumps.assign(
        x, [&](const auto& slot, const auto& p) { return quantile(turned(slot), log1p(-p)); },
        detail::SlotNumber{}, detail::source_of(p_));
  }

  // -∂F(x) / P(x).
  template <Lanes V>
  void newborn_jumps(const V& x, const auto& emit) const {
    emit(x + 1.0, -(x + 1.0) / detail::value_of(p_) * detail::change_in<V>(p_));
  }

  [[nodiscard]] auto supports(const auto& x) const { return detail::is_count(x); }
  [[nodiscard]] auto log_kernel(const auto& x) const {
    return log(p_) + detail::times_log(x, log1p(-p_));
  }
  [[nodiscard]] auto support_moves() const {
    return detail::leaves_certainty<detail::ValueAmong<P>>(p_);
  }

 private:
  template <Lanes V>
  static V quantile(const V& u, const V& log_failure) {
    return floor(log1p(-u) / log_failure) + 0.0;
  }

  detail::Stored<P> p_;
};

}  // namespace triad
