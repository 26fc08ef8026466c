#pragma once

#include <triad/distributions/univariate.hpp>

namespace triad {

/// A waiting time with mean 1 / rate.
template <Operand Rate = double>
class Exponential : public detail::Univariate<Exponential<Rate>, Rate> {
 public:
  static constexpr const char* name = "Exponential";
  static constexpr DrawKind kind = DrawKind::continuous;

  explicit Exponential(const Rate& rate) : rate_(detail::positive(rate, name, "rate")) {}

  /// Written `Exponential<>::with_mean(mean)`, for a mean of any number type.
  template <Operand Mean>
  static auto with_mean(const Mean& mean) {
    return Exponential<detail::Stored<Mean>>(1 / detail::positive(mean, name, "mean"));
  }

  [[nodiscard]] auto mean() const { return 1 / rate_; }
  [[nodiscard]] auto variance() const { return mean() / rate_; }

  static auto base() { return Exponential<double>(1); }
  static auto noise(const auto& u) { return -log(1.0 - u); }
  [[nodiscard]] auto transform(const auto& unit_wait) const { return unit_wait / rate_; }

  [[nodiscard]] auto cumulative(const auto& x) const { return -expm1(-rate_ * x); }
  [[nodiscard]] auto log_kernel(const auto& x) const { return log(rate_) - rate_ * x; }
  static bool support_moves() { return false; }

  [[nodiscard]] auto converted(const auto& f) const { return triad::Exponential(f(rate_)); }

 private:
  detail::Stored<Rate> rate_;
};

}  // namespace triad
