#pragma once

#include <tuple>

#include <triad/core/incomplete_functions.hpp>
#include <triad/distributions/count_expansion.hpp>
#include <triad/distributions/count_formulas.hpp>
#include <triad/distributions/count_mass.hpp>
#include <triad/distributions/count_search.hpp>
#include <triad/distributions/univariate.hpp>

namespace triad {

/// A count with mean `rate`.
template <Operand Rate>
class Poisson : public detail::Univariate<Poisson<Rate>, Rate> {
 public:
  static constexpr const char* name = "Poisson";
  static constexpr DrawKind kind = DrawKind::discrete;

  explicit Poisson(const Rate& rate)
      : rate_(detail::checked(rate, detail::within(0, detail::largest_count),
                              Requirement{name, "rate", "in [0, 2^52]"})) {}

  [[nodiscard]] auto mean() const { return rate_; }
  [[nodiscard]] auto variance() const { return rate_; }

  template <Lanes V>
  [[nodiscard]] Outcome<V> invert(const V& u) const {
    return invert<V>(u, detail::value_of(rate_));
  }

  template <Lanes V>
  [[nodiscard]] V value_at(const V& u) const {
    return count_at<V>(u, detail::value_of(rate_), u > 0.0);
  }

  template <Lanes V>
  void follow(auto& jumps, const V& x, const auto& turned) const {
    const auto redraw = [&](const auto& slot, const auto& rate) {
      // An empty slot needs no search.
      const auto empty = rate == detail::value_of(rate_);
      return select(empty, x, count_at(turned(slot), rate, !empty));
    };
    jumps.assign(x, redraw, detail::SlotNumber{}, detail::source_of(rate_));
  }

  template <Lanes V>
  void newborn_jumps(const V& x, const auto& emit) const {
    emit(x + 1.0, detail::delta_of(rate_));
  }

  template <Single S>
  [[nodiscard]] Leap<S> one_sided(const S& x, const Leap<S>& leap) const {
    const S rate = detail::value_of(rate_);
    return leap.weight < 0 && rate > 0 ? Leap<S>{x - 1, -leap.weight * x / rate} : leap;
  }

  [[nodiscard]] auto mass(const auto& x) const {
    const auto by_rate = []<Single S>(const S& k, const S& rate, const S& y) {
      return chance(k - 1, rate) - y;
    };
    return detail::apply_rule(chance, std::tuple(detail::flat, by_rate), x, rate_);
  }

  [[nodiscard]] auto cumulative(const auto& x) const {
    const auto sum = []<Single S>(const S& k, const S& rate) -> S {
      if constexpr (is_precise<S>) {
        return detail::sum_to(k, [&](const S& i) { return chance(i, rate); });
      } else {
        return detail::gamma_q(k + 1, rate);
      }
    };
    const auto by_rate = []<Single S>(const S& k, const S& rate, const S& /*y*/) {
      return -chance(k, rate);
    };
    return detail::apply_rule(sum, std::tuple(detail::flat, by_rate), x, rate_);
  }

  [[nodiscard]] auto log_kernel(const auto& x) const {
    return detail::times_log(x, log(rate_)) - rate_;
  }
  [[nodiscard]] auto log_inside(const auto& x) const {
    return detail::with_delta_of(log_kernel(x), detail::poisson_log_mass, x, rate_);
  }
  [[nodiscard]] auto surprise_chance() const { return detail::value_of(rate_) * 0.125; }
  [[nodiscard]] auto support_moves() const {
    return detail::moves(rate_) && detail::value_of(rate_) == 0.0;
  }

  [[nodiscard]] auto converted(const auto& f) const { return triad::Poisson(f(rate_)); }

 private:
  static constexpr auto chance = []<Single S>(const S& k, const S& rate) -> S {
    if (k < 0) return 0;
    if constexpr (is_precise<S>) {
      return exp(detail::times_log(k, log(rate)) - rate - lgamma(k + 1));
    } else {
      return exp(detail::poisson_log_mass(k, rate));
    }
  };

  template <Lanes V>
  [[gnu::noinline]] static V count_at(const V& u, const V& rate, const auto& wanted) {
    return detail::count_at<V>(u, rate, 0.0, wanted, [&](const auto& lanes) {
      return invert<V>(u, select(lanes, rate, 0.0)).value;
    });
  }

  template <Lanes V>
  [[gnu::noinline]] static Outcome<V> invert(const V& u, const V& rate) {
    const auto large = rate > detail::largest_mean_searched;
    const V small = select(large, 0.0, rate);
    auto x =
        detail::search_from_zero<V>(u, exp(-small), [&](const auto& k) { return small * (1 / k); });
    detail::invert_lanes(x, large, detail::in_doubles(&detail::invert_large_poisson), u, rate);
    return x;
  }

  detail::Stored<Rate> rate_;
};

}  // namespace triad
