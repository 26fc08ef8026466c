#pragma once

#include <numbers>

#include <triad/distributions/distribution.hpp>
#include <triad/distributions/normal_quantile.hpp>

namespace triad {

template <Operand Mean, Operand Sd>
class Normal : public detail::Densities<Normal<Mean, Sd>> {
 public:
  static constexpr const char* name = "Normal";
  static constexpr bool discrete = false;
  using Number = detail::NumberAmong<Mean, Sd>;

  /// With an sd of 0 every draw is the mean, and there is no density.
  Normal(const Mean& mean, const Sd& sd)
      : mean_(detail::checked(mean, detail::is_finite, Requirement{name, "mean", "finite"})),
        sd_(detail::checked(sd, detail::is_non_negative,
                            Requirement{name, "sd", "finite and at least 0"})) {}

  template <Lanes V>
  static V noise(const V& u) {
    return detail::normal_quantile(u);
  }

  [[nodiscard]] auto transform(const auto& z) const { return mean_ + sd_ * z; }

  [[nodiscard]] bool supports(const auto& /*x*/) const {
    detail::checked(sd_, detail::is_positive, Requirement{"Normal's density", "sd", "above 0"});
    return true;
  }

  [[nodiscard]] auto log_kernel(const auto& x) const {
    const auto z = (x - mean_) / sd_;
    return -0.5 * z * z - log(sd_);
  }

  [[nodiscard]] auto log_inside(const auto& x) const {
    return log_kernel(x) - 0.5 * log(2 * std::numbers::pi);
  }

  [[nodiscard]] auto support_moves() const {
    using V = detail::ValueAmong<Mean, Sd>;
    return V(detail::value_of(sd_)) == 0.0 &&
           (detail::change_in<V>(mean_) != 0.0 || detail::change_in<V>(sd_) != 0.0);
  }

 private:
  detail::Stored<Mean> mean_;
  detail::Stored<Sd> sd_;
};

}  // namespace triad
