#pragma once

#include <tuple>

#include <triad/distributions/gamma_formulas.hpp>
#include <triad/distributions/uniform.hpp>

namespace triad {

/// Has the mean shape · scale.
template <Operand Shape, Operand Scale>
class Gamma : public detail::Univariate<Gamma<Shape, Scale>, Shape, Scale> {
 public:
  static constexpr const char* name = "Gamma";
  static constexpr DrawKind kind = DrawKind::continuous;
  static constexpr bool has_latent = true;

  Gamma(const Shape& shape, const Scale& scale)
      : shape_(detail::gamma_shape(shape, name, "shape")),
        scale_(detail::positive(scale, name, "scale")) {}

  [[nodiscard]] auto mean() const { return shape_ * scale_; }
  [[nodiscard]] auto variance() const { return mean() * scale_; }

  static auto base() { return Uniform(0.0, 1.0); }
  [[nodiscard]] auto transform(const auto& u) const { return outcome(latent(u)); }
  [[nodiscard]] auto latent(const auto& u) const {
    return detail::log_gamma_draw(shape_, u) + log(scale_);
  }
  static auto outcome(const auto& log_x) { return exp(log_x); }
  [[nodiscard]] auto latent_kernel(const auto& log_x) const {
    const auto log_z = log_x - log(scale_);
    return shape_ * log_z - exp(log_z) - lgamma(shape_);
  }

  [[nodiscard]] auto cumulative(const auto& x) const {
    return detail::apply_rule(
        []<Single S>(const S& a, const S& z) { return detail::gamma_p(a, z); },
        std::tuple([]<Single S>(const S& a, const S& z,
                                const S& /*y*/) { return detail::gamma_p_by_shape(a, z); },
                   []<Single S>(const S& a, const S& z, const S& /*y*/) {
                     return exp(detail::log_gamma_density(a, z));
                   }),
        shape_, x / scale_);
  }
  [[nodiscard]] auto log_inside(const auto& x) const {
    return detail::log_gamma_density(shape_, x / scale_) - log(scale_);
  }
  static bool support_moves() { return false; }

  [[nodiscard]] auto converted(const auto& f) const { return triad::Gamma(f(shape_), f(scale_)); }

 private:
  detail::Kept<Shape, Scale> shape_;
  detail::Kept<Scale, Shape> scale_;
};

}  // namespace triad
