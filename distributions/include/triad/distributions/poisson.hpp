#pragma once

#include <triad/distributions/count_mass.hpp>
#include <triad/distributions/count_search.hpp>
#include <triad/distributions/distribution.hpp>

namespace triad {

/// A count with mean `rate`.
template <Operand Rate>
class Poisson : public detail::Densities<Poisson<Rate>> {
 public:
  static constexpr const char* name = "Poisson";
  static constexpr bool discrete = true;
  using Number = detail::NumberAmong<Rate>;

  explicit Poisson(const Rate& rate)
      : rate_(detail::checked(
            rate, [](const auto& r) { return r >= 0.0 && r <= detail::largest_count; },
            Requirement{name, "rate", "in [0, 2^52]"})) {}

  template <Lanes V>
  [[nodiscard]] Outcome<V> invert(const V& u) const {
    return invert<V>(u, detail::value_of(rate_));
  }

  template <Lanes V>
  void follow(auto& jumps, const V& x, const auto& turned) const {
    const auto redraw = [&](const auto& slot, const auto& rate) {
      // An empty slot needs no search.
      const auto empty = rate == detail::value_of(rate_);
      return select(empty, x, invert(turned(slot), select(empty, 0.0, rate)).value);
    };
    jumps.assign(x, redraw, detail::SlotNumber{}, detail::source_of(rate_));
  }

  template <Lanes V>
  void newborn_jumps(const V& x, const auto& emit) const {
    emit(x + 1.0, detail::change_in<V>(rate_));
  }

  [[nodiscard]] auto supports(const auto& x) const { return detail::is_count(x); }
  [[nodiscard]] auto log_kernel(const auto& x) const {
    return detail::times_log(x, log(rate_)) - rate_;
  }
  [[nodiscard]] auto log_inside(const auto& x) const {
    return detail::with_delta_of(log_kernel(x), detail::poisson_log_mass, x, rate_);
  }
  [[nodiscard]] auto support_moves() const {
    return detail::moves(rate_) && detail::value_of(rate_) == 0.0;
  }

 private:
  template <Lanes V>
  static Outcome<V> invert(const V& u, const V& rate) {
    const auto large = rate > detail::largest_mean_searched;
    const V small = select(large, 0.0, rate);
    auto x = detail::search_from_zero<V>(u, exp(-small), [&](double k) { return small * (1 / k); });
    detail::invert_lanes(x, large, detail::invert_large_poisson, u, rate);
    return x;
  }

  detail::Stored<Rate> rate_;
};

}  // namespace triad
