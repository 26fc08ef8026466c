#pragma once

#include <triad/distributions/distribution.hpp>

namespace triad {

/// A real number between low and high.
template <Operand Low, Operand High>
class Uniform : public detail::Densities<Uniform<Low, High>> {
 public:
  static constexpr const char* name = "Uniform";
  static constexpr bool discrete = false;
  using Number = detail::NumberAmong<Low, High>;

  Uniform(const Low& low, const High& high)
      : low_(detail::checked(low, detail::is_finite, Requirement{name, "low", "finite"})),
        width_(detail::checked(high - low_, detail::is_non_negative,
                               Requirement{name, "high - low", "finite and at least 0"})) {}

  template <Lanes V>
  static V noise(const V& u) {
    return u;
  }

  [[nodiscard]] auto transform(const auto& u) const { return low_ + width_ * u; }

  [[nodiscard]] auto supports(const auto& x) const {
    detail::checked(width_, detail::is_positive,
                    Requirement{"Uniform's density", "high - low", "above 0"});
    return (x >= low_) & (x - low_ <= width_);
  }
  [[nodiscard]] auto log_kernel(const auto& /*x*/) const { return -log(width_); }
  [[nodiscard]] bool support_moves() const {
    return any(detail::moves(low_)) || any(detail::moves(width_));
  }

 private:
  detail::Stored<Low> low_;
  decltype(std::declval<High>() - low_) width_;
};

}  // namespace triad
