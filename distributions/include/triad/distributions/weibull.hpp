#pragma once

#include <triad/distributions/exponential.hpp>
#include <triad/distributions/gamma_formulas.hpp>

namespace triad {

/// Has the CDF 1 - exp(-(x / scale)^shape).
template <Operand Shape, Operand Scale>
class Weibull : public detail::Univariate<Weibull<Shape, Scale>, Shape, Scale> {
 public:
  static constexpr const char* name = "Weibull";
  static constexpr DrawKind kind = DrawKind::continuous;
  static constexpr bool has_latent = true;

  // Under a smaller shape, draws overflow.
  Weibull(const Shape& shape, const Scale& scale)
      : shape_(detail::checked(shape, detail::within(0.01, 1e15),
                               Requirement{name, "shape", "in [0.01, 1e15]"})),
        scale_(detail::positive(scale, name, "scale")) {}

  [[nodiscard]] auto mean() const { return scale_ * tgamma(1 + 1 / shape_); }
  [[nodiscard]] auto variance() const {
    return mean() * mean() * expm1(lgamma(1 + 2 / shape_) - 2 * lgamma(1 + 1 / shape_));
  }

  static auto base() { return Exponential(1.0); }
  [[nodiscard]] auto transform(const auto& wait) const { return outcome(latent(wait)); }
  [[nodiscard]] auto latent(const auto& wait) const { return log(wait) / shape_ + log(scale_); }
  static auto outcome(const auto& log_x) { return exp(log_x); }
  [[nodiscard]] auto latent_kernel(const auto& log_x) const {
    const auto log_wait = shape_ * (log_x - log(scale_));
    return log(shape_) + log_wait - exp(log_wait);
  }

  // Past the cap the CDF is 1 in any precision, and its slope would be 0 · ∞.
  template <Operand X>
  [[nodiscard]] auto cumulative(const X& x) const {
    return -expm1(-min(pow(x / scale_, shape_), X(1e100)));
  }
  [[nodiscard]] auto log_inside(const auto& x) const {
    const auto z = x / scale_;
    return log(shape_ / scale_) + detail::log_of_power(z, shape_ - 1) - pow(z, shape_);
  }
  static bool support_moves() { return false; }

  [[nodiscard]] auto converted(const auto& f) const { return triad::Weibull(f(shape_), f(scale_)); }

 private:
  detail::Kept<Shape, Scale> shape_;
  detail::Kept<Scale, Shape> scale_;
};

}  // namespace triad
