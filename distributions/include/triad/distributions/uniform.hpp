#pragma once

#include <triad/distributions/univariate.hpp>

namespace triad {

/// A real number between low and high.
template <Operand Low, Operand High>
class Uniform : public detail::Univariate<Uniform<Low, High>, Low, High> {
 public:
  static constexpr const char* name = "Uniform";
  static constexpr DrawKind kind = DrawKind::continuous;

  TRIAD_INLINE Uniform(const Low& low, const High& high)
      : low_(detail::finite(low, name, "low")),
        high_(high),
        width_(detail::non_negative(high_ - low_, name, "high - low")) {}

  [[nodiscard]] auto mean() const { return low_ + width_ / 2; }
  [[nodiscard]] auto variance() const { return width_ * width_ / 12; }

  static auto base() { return Uniform<double, double>(0, 1); }
  static auto noise(const auto& u) { return u; }
  [[nodiscard]] auto transform(const auto& u) const { return low_ + width_ * u; }

  [[nodiscard]] auto lowest() const { return low_; }
  [[nodiscard]] auto highest() const { return high_; }
  [[nodiscard]] auto cumulative(const auto& x) const { return (x - low_) / width_; }

  // The density steps at ends that move, so these comparisons are guarded in every sample.
  [[nodiscard]] auto supports(const auto& x) const {
    detail::checked(
        width_, [](const auto& width) { return width > 0.0; },
        Requirement{name, "high - low", "above 0 for a density"});
    return detail::both(x >= low_, x <= high_);
  }
  [[nodiscard]] auto log_kernel(const auto& /*x*/) const { return -log(width_); }
  [[nodiscard]] bool support_moves() const {
    return any(detail::moves(low_)) || any(detail::moves(width_));
  }

  [[nodiscard]] auto converted(const auto& f) const { return triad::Uniform(f(low_), f(high_)); }

 private:
  detail::Kept<Low, High> low_;
  detail::Kept<High, Low> high_;
  detail::Common<Low, High> width_;
};

}  // namespace triad
