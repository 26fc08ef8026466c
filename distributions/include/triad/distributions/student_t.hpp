#pragma once

#include <tuple>

#include <triad/distributions/gamma_formulas.hpp>
#include <triad/distributions/noise.hpp>
#include <triad/distributions/normal.hpp>
#include <triad/distributions/uniform.hpp>

namespace triad {

/// location + scale · t, where t has `df` degrees of freedom.
template <Operand Df, Operand Location = double, Operand Scale = double>
class StudentT : public detail::Univariate<StudentT<Df, Location, Scale>, Df, Location, Scale> {
 public:
  static constexpr const char* name = "StudentT";
  static constexpr DrawKind kind = DrawKind::continuous;

  // With fewer degrees of freedom, draws overflow.
  explicit StudentT(const Df& df, const Location& location = 0.0, const Scale& scale = 1.0)
      : df_(detail::checked(df, detail::within(0.25, 1e15),
                            Requirement{name, "df", "in [0.25, 1e15]"})),
        location_(detail::finite(location, name, "location")),
        scale_(detail::positive(scale, name, "scale")) {}

  [[nodiscard]] auto mean() const {
    detail::checked(
        df_, [](const auto& df) { return df > 1.0; },
        Requirement{name, "df", "above 1 for a mean"});
    return location_;
  }
  [[nodiscard]] auto variance() const {
    const auto df = detail::checked(
        df_, [](const auto& n) { return n > 2.0; },
        Requirement{name, "df", "above 2 for a variance"});
    return scale_ * scale_ * df / (df - 2);
  }

  static auto base() { return detail::NoisePair(Normal(0.0, 1.0), Uniform(0.0, 1.0)); }
  [[nodiscard]] auto transform(const auto& noise) const {
    const auto half = df_ / 2;
    return location_ +
           scale_ * noise[0] * exp((log(half) - detail::log_gamma_draw(half, noise[1])) / 2);
  }

  static double lowest() { return -detail::infinity; }

  // The chance beyond |t| is an incomplete beta function, of whichever argument is further from 1.
  [[nodiscard]] auto cumulative(const auto& x) const {
    const auto value = []<Single S>(const S& df, const S& t) {
      const S beyond = t * t < df ? 1 - detail::beta_inc(S(0.5), df / 2, t * t / (df + t * t))
                                  : detail::beta_inc(df / 2, S(0.5), df / (df + t * t));
      return t < 0 ? beyond / 2 : 1 - beyond / 2;
    };
    const auto by_t = []<Single S>(const S& df, const S& t, const S& /*y*/) {
      return exp(standard_log_density(df, t));
    };
    const auto by_df = [=]<Single S>(const S& df, const S& t, const S& y) {
      const S beyond = t * t < df ? -detail::beta_inc_by_b(S(0.5), df / 2, t * t / (df + t * t))
                                  : detail::beta_inc_by_a(df / 2, S(0.5), df / (df + t * t));
      return (t < 0 ? beyond : -beyond) / 4 - by_t(df, t, y) * t / (2 * df);
    };
    return detail::apply_rule(value, std::tuple(by_df, by_t), df_, (x - location_) / scale_);
  }

  [[nodiscard]] auto log_kernel(const auto& x) const {
    return standard_log_density(df_, (x - location_) / scale_) - log(scale_);
  }
  static bool support_moves() { return false; }

  [[nodiscard]] auto converted(const auto& f) const {
    return triad::StudentT(f(df_), f(location_), f(scale_));
  }

 private:
  // The constant is a ratio of gamma densities, which keeps its digits for a large df.
  template <Operand N, Operand T>
  static auto standard_log_density(const N& df, const T& t) {
    const auto half = df / 2;
    return detail::log_gamma_density(half, half) - detail::log_gamma_density(half + 0.5, half) -
           log(2 * detail::pi<detail::ValueAmong<N>>()) / 2 - (half + 0.5) * log1p(t * t / df);
  }

  detail::Kept<Df, Location, Scale> df_;
  detail::Kept<Location, Df, Scale> location_;
  detail::Kept<Scale, Df, Location> scale_;
};

}  // namespace triad
