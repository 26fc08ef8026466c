#pragma once

#include <triad/distributions/count_mass.hpp>
#include <triad/distributions/count_search.hpp>
#include <triad/distributions/distribution.hpp>

namespace triad {

/// The successes in n trials of probability p. n may jump, but being whole it cannot have a delta.
template <Operand N, Operand P>
class Binomial : public detail::Densities<Binomial<N, P>> {
 public:
  static constexpr const char* name = "Binomial";
  static constexpr bool discrete = true;
  using Number = detail::NumberAmong<N, P>;

  Binomial(const N& n, const P& p)
      : n_(detail::checked(
            n,
            [](const auto& k) { return k >= 0.0 && k <= detail::largest_count && k == floor(k); },
            Requirement{name, "n", "a whole number in [0, 2^52]"})),
        p_(detail::checked(p, detail::is_probability, Requirement{name, "p", "in [0, 1]"})) {
    const auto moving = detail::moves(n_);
    detail::guard_threshold("Binomial's whole number n", moving, detail::settled,
                            [&] { return moving; });
  }

  template <Lanes V>
  [[nodiscard]] Outcome<V> invert(const V& u) const {
    return invert<V>(u, detail::value_of(n_), detail::value_of(p_));
  }

  template <Lanes V>
  void follow(auto& jumps, const V& x, const auto& turned) const {
    const auto redraw = [&](const auto& slot, const auto& n, const auto& p) {
      // An empty slot needs no search.
      const auto empty = n == detail::value_of(n_) && p == detail::value_of(p_);
      return select(empty, x, invert(turned(slot), select(empty, 0.0, n), p).value);
    };
    jumps.assign(x, redraw, detail::SlotNumber{}, detail::source_of(n_), detail::source_of(p_));
  }

  // n has a delta only under smoothing.
  template <Lanes V>
  void newborn_jumps(const V& x, const auto& emit) const {
    const V change = detail::change_in<V>(p_);
    emit(x + 1.0,
         (detail::value_of(n_) - x) * change + detail::value_of(p_) * detail::change_in<V>(n_));
    if constexpr (Symbolic<P>) emit(x - 1.0, -x * change);
  }

  [[nodiscard]] auto supports(const auto& x) const { return detail::is_count(x) & (x <= n_); }

  [[nodiscard]] auto log_kernel(const auto& x) const {
    return detail::times_log(x, log(p_)) + detail::times_log(n_ - x, log1p(-p_));
  }

  [[nodiscard]] auto log_inside(const auto& x) const {
    return detail::with_delta_of(log_kernel(x), detail::binomial_log_mass, x, n_, p_);
  }

  [[nodiscard]] auto support_moves() const {
    using V = detail::ValueAmong<N, P>;
    return V(detail::value_of(n_)) > 0.0 && detail::leaves_certainty<V>(p_);
  }

 private:
  // Counts whichever of successes and failures is rarer.
  template <Lanes V>
  static Outcome<V> invert(const V& u, const V& n, const V& p) {
    const auto mirrored = p > 0.5;
    const V rare = select(mirrored, 1.0 - p, p);
    const V v = select(mirrored, 1.0 - u, u);
    const auto large = n * rare > detail::largest_mean_searched;
    const V trials = select(large, 0.0, n);
    const V odds = rare / (1.0 - rare);
    auto x = detail::search_from_zero<V>(v, exp(trials * log1p(-rare)), [&](double k) {
      return (trials - (k - 1)) * (odds * (1 / k));
    });
    detail::invert_lanes(x, large, detail::invert_large_binomial, v, n, rare);
    return {select(mirrored, n - x.value, x.value), select(mirrored, 1.0 - x.high, x.low),
            select(mirrored, 1.0 - x.low, x.high)};
  }

  detail::Stored<N> n_;
  detail::Stored<P> p_;
};

}  // namespace triad
