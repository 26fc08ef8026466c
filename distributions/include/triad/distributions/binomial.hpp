#pragma once

#include <tuple>

#include <triad/core/incomplete_functions.hpp>
#include <triad/distributions/count_expansion.hpp>
#include <triad/distributions/count_formulas.hpp>
#include <triad/distributions/count_mass.hpp>
#include <triad/distributions/count_search.hpp>
#include <triad/distributions/univariate.hpp>

namespace triad {

/// The successes in n trials of probability p.
template <Operand N, Operand P>
class Binomial : public detail::Univariate<Binomial<N, P>, N, P> {
 public:
  static constexpr const char* name = "Binomial";
  static constexpr DrawKind kind = DrawKind::discrete;

  Binomial(const N& n, const P& p)
      : n_(detail::count(n, name, "n")), p_(detail::probability(p, name, "p")) {}

  [[nodiscard]] auto mean() const { return n_ * p_; }
  [[nodiscard]] auto variance() const { return n_ * p_ * (1 - p_); }

  template <Lanes V>
  [[nodiscard]] Outcome<V> invert(const V& u) const {
    return invert<V>(u, detail::value_of(n_), detail::value_of(p_));
  }

  template <Lanes V>
  [[nodiscard]] V value_at(const V& u) const {
    return count_at<V>(u, detail::value_of(n_), detail::value_of(p_), u > 0.0);
  }

  template <Lanes V>
  void follow(auto& jumps, const V& x, const auto& turned) const {
    const auto redraw = [&](const auto& slot, const auto& n, const auto& p) {
      // An empty slot needs no search.
      const auto empty = n == detail::value_of(n_) && p == detail::value_of(p_);
      return select(empty, x, count_at(turned(slot), n, p, !empty));
    };
    jumps.assign(x, redraw, detail::SlotNumber{}, detail::source_of(n_), detail::source_of(p_));
  }

  // n has a delta only under a biased method.
  template <Lanes V>
  void newborn_jumps(const V& x, const auto& emit) const {
    using namespace detail;
    emit(x + 1.0,
         add_deltas(scaled(delta_of(p_), value_of(n_) - x), scaled(delta_of(n_), value_of(p_))));
    if constexpr (Symbolic<P>) emit(x - 1.0, scaled(delta_of(p_), -x));
  }

  template <Single S>
  [[nodiscard]] Leap<S> one_sided(const S& x, const Leap<S>& leap) const {
    return detail::one_sided_trial(x, leap, S(detail::value_of(p_)));
  }

  [[nodiscard]] auto highest() const { return n_; }

  [[nodiscard]] auto mass(const auto& x) const {
    const auto by_p = []<Single S>(const S& k, const S& n, const S& p, const S& /*y*/) {
      return n * (chance(k - 1, n - 1, p) - chance(k, n - 1, p));
    };
    return detail::apply_rule(chance, std::tuple(detail::flat, detail::flat, by_p), x, n_, p_);
  }

  [[nodiscard]] auto cumulative(const auto& x) const {
    const auto sum = []<Single S>(const S& k, const S& n, const S& p) -> S {
      if constexpr (is_precise<S>) {
        return detail::sum_to(k, [&](const S& i) { return chance(i, n, p); });
      } else {
        return k < n ? 1 - detail::beta_inc(k + 1, n - k, p) : 1;
      }
    };
    const auto by_p = []<Single S>(const S& k, const S& n, const S& p, const S& /*y*/) {
      return -n * chance(k, n - 1, p);
    };
    return detail::apply_rule(sum, std::tuple(detail::flat, detail::flat, by_p), x, n_, p_);
  }

  [[nodiscard]] auto log_kernel(const auto& x) const {
    return detail::times_log(x, log(p_)) + detail::times_log(n_ - x, log1p(-p_));
  }

  [[nodiscard]] auto log_inside(const auto& x) const {
    return detail::with_delta_of(log_kernel(x), detail::binomial_log_mass, x, n_, p_);
  }

  [[nodiscard]] auto surprise_chance() const {
    const detail::ValueAmong<N, P> n = detail::value_of(n_);
    return select(n < 8.0, 1.0, n * 0.125) * detail::value_of(p_) * (1.0 - detail::value_of(p_));
  }

  [[nodiscard]] auto support_moves() const {
    using V = detail::ValueAmong<N, P>;
    return V(detail::value_of(n_)) > 0.0 && detail::leaves_certainty<V>(p_);
  }

  [[nodiscard]] auto converted(const auto& f) const { return triad::Binomial(f(n_), f(p_)); }

 private:
  static constexpr auto chance = []<Single S>(const S& k, const S& n, const S& p) -> S {
    if (k < 0 || k > n) return 0;
    if constexpr (is_precise<S>) {
      return detail::binomial_coefficient(n, k) * pow(p, k) * pow(1 - p, n - k);
    } else {
      return exp(detail::binomial_log_mass(k, n, p));
    }
  };

  template <Lanes V>
  [[gnu::noinline]] static V count_at(const V& u, const V& n, const V& p, const auto& wanted) {
    return detail::count_at<V>(u, n * p, p, wanted, [&](const auto& lanes) {
      return invert<V>(u, select(lanes, n, 0.0), p).value;
    });
  }

  // Counts whichever of successes and failures is rarer.
  template <Lanes V>
  [[gnu::noinline]] static Outcome<V> invert(const V& u, const V& n, const V& p) {
    const auto mirrored = p > 0.5;
    const V rare = select(mirrored, 1.0 - p, p);
    const V v = select(mirrored, 1.0 - u, u);
    const auto large = n * rare > detail::largest_mean_searched;
    const V trials = select(large, 0.0, n);
    const V odds = rare / (1.0 - rare);
    auto x = detail::search_from_zero<V>(
        v, detail::complement_power(rare, trials),
        [&](const auto& k) { return (trials - (k - 1)) * (odds * (1 / k)); });
    detail::invert_lanes(x, large, detail::in_doubles(&detail::invert_large_binomial), v, n, rare);
    return {select(mirrored, n - x.value, x.value), select(mirrored, 1.0 - x.high, x.low),
            select(mirrored, 1.0 - x.low, x.high)};
  }

  detail::Kept<N, P> n_;
  detail::Kept<P, N> p_;
};

}  // namespace triad
