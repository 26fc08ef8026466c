#pragma once

#include <tuple>

#include <triad/distributions/count_formulas.hpp>
#include <triad/distributions/count_mass.hpp>
#include <triad/distributions/count_search.hpp>
#include <triad/distributions/univariate.hpp>

namespace triad {

/// The successes among `draws` items, taken without replacement from an urn of successes and
/// failures.
template <Operand Successes, Operand Failures, Operand Draws>
class Hypergeometric : public detail::Univariate<Hypergeometric<Successes, Failures, Draws>,
                                                 Successes, Failures, Draws> {
  using Count = detail::Common<Successes, Failures, Draws>;

 public:
  static constexpr const char* name = "Hypergeometric";
  static constexpr DrawKind kind = DrawKind::discrete;

  Hypergeometric(const Successes& successes, const Failures& failures, const Draws& draws)
      : successes_(count(successes, "successes")),
        failures_(count(failures, "failures")),
        draws_(count(draws, "draws")) {
    detail::non_negative(successes_ + failures_ - draws_, name, "successes + failures - draws");
  }

  [[nodiscard]] auto mean() const { return draws_ * successes_ / at_least_1(population()); }
  [[nodiscard]] auto variance() const {
    return mean() * failures_ * (population() - draws_) /
           at_least_1(population() * (population() - 1));
  }

  template <Lanes V>
  [[nodiscard]] Outcome<V> invert(const V& u) const {
    return invert<V>(u >= 0.0, u, detail::value_of(successes_), detail::value_of(failures_),
                     detail::value_of(draws_));
  }

  template <Lanes V>
  void follow(auto& jumps, const V& x, const auto& turned) const {
    const auto redraw = [&](const auto& slot, const auto& s, const auto& f, const auto& n) {
      // An empty slot needs no search, and a jump that overdraws the urn has left lockstep.
      const auto empty = (s == detail::value_of(successes_) && f == detail::value_of(failures_) &&
                          n == detail::value_of(draws_)) ||
                         n > s + f;
      return select(empty, x, invert(!empty, turned(slot), s, f, n).value);
    };
    jumps.assign(x, redraw, detail::SlotNumber{}, detail::source_of(successes_),
                 detail::source_of(failures_), detail::source_of(draws_));
  }

  void newborn_jumps(const auto& /*x*/, const auto& /*emit*/) const {}

  [[nodiscard]] auto lowest() const { return max(draws_ - failures_, Count(0)); }
  [[nodiscard]] auto highest() const { return min(draws_, successes_); }
  [[nodiscard]] auto mass(const auto& x) const { return of_urn(chance, x); }

  [[nodiscard]] auto cumulative(const auto& x) const {
    return of_urn(
        []<Single S>(const S& k, const S& s, const S& f, const S& n) -> S {
          if constexpr (is_precise<S>) {
            return detail::sum_to(k, [&](const S& i) { return chance(i, s, f, n); });
          } else {
            return n > s + f ? 0 : detail::hypergeometric_cdf(k, s, f, n);
          }
        },
        x);
  }

  static double log_kernel(const auto& /*x*/) { return 0; }
  [[nodiscard]] auto log_inside(const auto& x) const {
    return of_urn(detail::hypergeometric_log_mass, x);
  }
  static bool support_moves() { return false; }

  [[nodiscard]] auto converted(const auto& f) const {
    return triad::Hypergeometric(f(successes_), f(failures_), f(draws_));
  }

 private:
  // A draw takes time in proportion to the standard deviation.
  static auto count(const auto& x, const char* argument) {
    return detail::whole(x, 0, 5e9, {name, argument, "a whole number in [0, 5e9]"});
  }

  static constexpr auto chance = []<Single S>(const S& k, const S& s, const S& f, const S& n) -> S {
    if (k < 0 || k > s || k > n || n - k > f) return 0;
    if constexpr (is_precise<S>) {
      return detail::binomial_coefficient(s, k) * detail::binomial_coefficient(f, n - k) /
             detail::binomial_coefficient(s + f, n);
    } else {
      return exp(detail::hypergeometric_log_mass(k, s, f, n));
    }
  };

  template <Lanes V>
  static Outcome<V> invert(const auto& lanes, const V& u, const V& s, const V& f, const V& n) {
    Outcome<V> x{0.0, 0.0, 0.0};
    detail::invert_lanes(x, lanes && n <= s + f, detail::in_doubles(&detail::invert_hypergeometric),
                         u, s, f, n);
    return x;
  }

  static Count at_least_1(const Count& x) { return max(x, Count(1)); }
  [[nodiscard]] Count population() const { return successes_ + failures_; }

  [[nodiscard]] auto of_urn(const auto& f, const auto& x) const {
    return detail::with_delta_of(0.0, f, x, successes_, failures_, draws_);
  }

  Count successes_;
  Count failures_;
  Count draws_;
};

}  // namespace triad
