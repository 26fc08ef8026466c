#pragma once

#include <tuple>

#include <triad/core/incomplete_functions.hpp>
#include <triad/distributions/count_formulas.hpp>
#include <triad/distributions/count_mass.hpp>
#include <triad/distributions/count_search.hpp>
#include <triad/distributions/univariate.hpp>

namespace triad {

/// The failures before the given number of successes, which may be fractional, in trials of
/// probability p.
template <Operand Successes, Operand P>
class NegativeBinomial : public detail::Univariate<NegativeBinomial<Successes, P>, Successes, P> {
 public:
  static constexpr const char* name = "NegativeBinomial";
  static constexpr DrawKind kind = DrawKind::discrete;

  // The limits keep every outcome under `largest_count`.
  NegativeBinomial(const Successes& successes, const P& p)
      : r_(detail::checked(successes, detail::within(1e-9, 1e12),
                           Requirement{name, "successes", "in [1e-9, 1e12]"})),
        p_(detail::checked(p, detail::within(1e-12, 1), Requirement{name, "p", "in [1e-12, 1]"})) {
    detail::checked(mean(), detail::within(0, largest_mean),
                    Requirement{name, "the mean", "at most 1e13"});
  }

  [[nodiscard]] auto mean() const { return r_ * (1 - p_) / p_; }
  [[nodiscard]] auto variance() const { return mean() / p_; }

  template <Lanes V>
  [[nodiscard]] Outcome<V> invert(const V& u) const {
    return invert<V>(u, detail::value_of(r_), detail::value_of(p_));
  }

  template <Lanes V>
  void follow(auto& jumps, const V& x, const auto& turned) const {
    const auto redraw = [&](const auto& slot, const auto& r, const auto& p) {
      // An empty slot needs no search, and a jump past the limit has left lockstep.
      const auto empty = (r == detail::value_of(r_) && p == detail::value_of(p_)) ||
                         r * (1.0 - p) / p > largest_mean;
      return select(empty, x, invert(turned(slot), r, select(empty, 1.0, p)).value);
    };
    jumps.assign(x, redraw, detail::SlotNumber{}, detail::source_of(r_), detail::source_of(p_));
  }

  // -∂F(x) / P(x).
  template <Lanes V>
  void newborn_jumps(const V& x, const auto& emit) const {
    const V r = detail::value_of(r_);
    const V p = detail::value_of(p_);
    const auto by_r =
        detail::partial<V>(r_, detail::in_doubles(&detail::negative_binomial_flux), x, r, p);
    emit(x + 1.0, detail::add_deltas(by_r, detail::scaled(detail::delta_of(p_), -(x + r) / p)));
  }

  [[nodiscard]] auto mass(const auto& x) const {
    const auto by_p = []<Single S>(const S& k, const S& r, const S& p, const S& y) {
      return y * r / p - (k + r - 1) * chance(k - 1, r, p);
    };
    return detail::apply_rule(chance, std::tuple(detail::flat, chance_by_r, by_p), x, r_, p_);
  }

  [[nodiscard]] auto cumulative(const auto& x) const {
    const auto sum = []<Single S>(const S& k, const S& r, const S& p) -> S {
      if constexpr (is_precise<S>) {
        return detail::sum_to(k, [&](const S& i) { return chance(i, r, p); });
      } else {
        return detail::beta_inc(r, k + 1, p);
      }
    };
    const auto by_r = []<Single S>(const S& k, const S& r, const S& p, const S& /*y*/) -> S {
      if constexpr (is_precise<S>) {
        return detail::sum_to(k, [&](const S& i) { return chance_by_r(i, r, p, chance(i, r, p)); });
      } else {
        return detail::beta_inc_by_a(r, k + 1, p);
      }
    };
    const auto by_p = []<Single S>(const S& k, const S& r, const S& p, const S& /*y*/) {
      return chance(k, r, p) * (k + r) / p;
    };
    return detail::apply_rule(sum, std::tuple(detail::flat, by_r, by_p), x, r_, p_);
  }

  [[nodiscard]] auto log_kernel(const auto& x) const {
    auto of_p = r_ * log(p_) + detail::times_log(x, log1p(-p_));
    if constexpr (Symbolic<Successes>) {
      return of_p + lgamma(x + r_) - lgamma(r_);
    } else {
      return of_p;
    }
  }

  [[nodiscard]] auto log_inside(const auto& x) const {
    return detail::with_delta_of(log_kernel(x), detail::negative_binomial_log_mass, x, r_, p_);
  }

  [[nodiscard]] auto support_moves() const {
    return detail::leaves_certainty<detail::ValueAmong<Successes, P>>(p_);
  }

  [[nodiscard]] auto converted(const auto& f) const {
    return triad::NegativeBinomial(f(r_), f(p_));
  }

 private:
  static constexpr double largest_mean = 1e13;

  static constexpr auto chance = []<Single S>(const S& k, const S& r, const S& p) -> S {
    if (k < 0) return 0;
    if constexpr (is_precise<S>) {
      return detail::binomial_coefficient(k + r - 1, k) * pow(p, r) * pow(1 - p, k);
    } else {
      return exp(detail::negative_binomial_log_mass(k, r, p));
    }
  };

  static constexpr auto chance_by_r = []<Single S>(const S& k, const S& r, const S& p, const S& y) {
    return y * (detail::digamma(k + r) - detail::digamma(r) + log(p));
  };

  template <Lanes V>
  static Outcome<V> invert(const V& u, const V& r, const V& p) {
    // With a small p the tail is long, whatever the mean.
    const auto large = max(r, V(4.0)) * (1.0 - p) > detail::largest_mean_searched * p;
    const V failure = select(large, 0.0, 1.0 - p);
    auto x = detail::search_from_zero<V>(
        u, detail::complement_power(failure, r),
        [&](const auto& k) { return (r + (k - 1)) * (failure * (1 / k)); });
    detail::invert_lanes(x, large, detail::in_doubles(&detail::invert_large_negative_binomial), u,
                         r, p);
    return x;
  }

  detail::Kept<Successes, P> r_;
  detail::Kept<P, Successes> p_;
};

}  // namespace triad
