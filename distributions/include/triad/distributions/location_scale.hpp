#pragma once

#include <triad/distributions/univariate.hpp>

namespace triad::detail {

/// location + scale · z. `Standard` describes z: the names to use in errors, quantile(u),
/// log_kernel(z), cdf(z), and for a type V, log_constant, mean and variance. With a scale of 0
/// every draw is the location, and there is no density.
template <class Standard, Operand Location, Operand Scale>
class LocationScale : public Univariate<LocationScale<Standard, Location, Scale>, Location, Scale> {
  using V = ValueAmong<Location, Scale>;

 public:
  static constexpr const char* name = Standard::name;
  static constexpr DrawKind kind = DrawKind::continuous;

  TRIAD_INLINE LocationScale(const Location& location, const Scale& scale)
      : location_(finite(location, name, Standard::location)),
        scale_(non_negative(scale, name, Standard::scale)) {}

  [[nodiscard]] auto location() const { return location_; }
  [[nodiscard]] auto scale() const { return scale_; }
  [[nodiscard]] auto mean() const { return location_ + scale_ * Standard::template mean<V>(); }
  [[nodiscard]] auto variance() const { return scale_ * scale_ * Standard::template variance<V>(); }

  static auto base() { return LocationScale<Standard, double, double>(0, 1); }
  TRIAD_INLINE static auto noise(const auto& u) { return Standard::quantile(u); }
  [[nodiscard]] TRIAD_INLINE auto transform(const auto& z) const { return location_ + scale_ * z; }

  static double lowest() { return -infinity; }
  [[nodiscard]] auto cumulative(const auto& x) const {
    require_spread();
    return Standard::cdf((x - location_) / scale_);
  }

  [[nodiscard]] TRIAD_INLINE auto log_kernel(const auto& x) const {
    return Standard::log_kernel((x - location_) / scale_) - log(scale_);
  }

  [[nodiscard]] auto log_inside(const auto& x) const {
    require_spread();
    return log_kernel(x) + Standard::template log_constant<V>();
  }

  [[nodiscard]] auto support_moves() const {
    return V(value_of(scale_)) == 0.0 &&
           (change_in<V>(location_) != 0.0 || change_in<V>(scale_) != 0.0);
  }

  [[nodiscard]] auto converted(const auto& f) const {
    return LocationScale<Standard, decltype(f(location_)), decltype(f(scale_))>(f(location_),
                                                                                f(scale_));
  }

 private:
  void require_spread() const {
    checked(
        scale_, [](const auto& x) { return x > 0.0; },
        Requirement{name, Standard::scale, "above 0 for a density or a CDF"});
  }

  Kept<Location, Scale> location_;
  Kept<Scale, Location> scale_;
};

}  // namespace triad::detail
