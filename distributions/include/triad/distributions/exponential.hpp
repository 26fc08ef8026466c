#pragma once

#include <triad/distributions/distribution.hpp>

namespace triad {

/// A waiting time with mean 1 / rate.
template <Operand Rate>
class Exponential : public detail::Densities<Exponential<Rate>> {
 public:
  static constexpr const char* name = "Exponential";
  static constexpr bool discrete = false;
  using Number = detail::NumberAmong<Rate>;

  explicit Exponential(const Rate& rate)
      : rate_(detail::checked(rate, detail::is_positive,
                              Requirement{name, "rate", "finite and above 0"})) {}

  template <Lanes V>
  static V noise(const V& u) {
    return -log(1.0 - u);
  }

  [[nodiscard]] auto transform(const auto& unit_wait) const { return unit_wait / rate_; }

  // A moving time that is always positive never crosses 0. One that is not is seen, and refused.
  [[nodiscard]] auto supports(const auto& x) const { return min(x, 0.0) == 0; }

  [[nodiscard]] auto log_kernel(const auto& x) const { return log(rate_) - rate_ * x; }
  static bool support_moves() { return false; }

 private:
  detail::Stored<Rate> rate_;
};

}  // namespace triad
