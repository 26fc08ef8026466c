#pragma once

#include <triad/distributions/normal_interval_rules.hpp>
#include <triad/distributions/uniform.hpp>

namespace triad {

/// A Normal(mean, sd), given that it lies between low and high. Either end may be infinite.
template <Operand Mean, Operand Sd, Operand Low, Operand High>
class TruncatedNormal
    : public detail::Univariate<TruncatedNormal<Mean, Sd, Low, High>, Mean, Sd, Low, High> {
  using Bound = detail::Common<Mean, Sd, Low, High>;

 public:
  static constexpr const char* name = "TruncatedNormal";
  static constexpr DrawKind kind = DrawKind::continuous;

  TruncatedNormal(const Mean& mean, const Sd& sd, const Low& low, const High& high)
      : mean_(detail::finite(mean, name, "mean")),
        sd_(detail::positive(sd, name, "sd")),
        low_(detail::not_nan(low, name, "low")),
        high_(detail::not_nan(high, name, "high")),
        a_(standardised(low_)),
        b_(standardised(high_)) {
    detail::checked(
        high_ - low_, [](const auto& width) { return width > 0.0; },
        Requirement{name, "high - low", "above 0"});
    detail::checked(
        max(a_, -b_), detail::within(-detail::infinity, 1e4),
        Requirement{name, "the distance from the mean to the interval, in sds", "at most 1e4"});
    detail::positive(b_ - a_, name, "the interval's width in sds, after rounding");
  }

  [[nodiscard]] auto mean() const { return mean_ + sd_ * detail::interval_mean(a_, b_); }
  [[nodiscard]] auto variance() const { return sd_ * sd_ * detail::interval_variance(a_, b_); }

  static auto base() { return Uniform(0.0, 1.0); }
  [[nodiscard]] auto transform(const auto& u) const {
    const auto x = mean_ + sd_ * detail::interval_quantile(a_, b_, u);
    // Rounding may have put it just outside.
    return detail::with_delta_of(
        x, [](const auto& v, const auto& low, const auto& high) { return min(max(v, low), high); },
        x, low_, high_);
  }

  [[nodiscard]] auto lowest() const { return low_; }
  [[nodiscard]] auto highest() const { return high_; }

  template <Operand X>
  [[nodiscard]] auto cumulative(const X& x) const {
    const X z = min(max(X(standardised(x)), X(a_)), X(b_));
    const auto share = exp(detail::interval_log_mass(a_, z) - detail::interval_log_mass(a_, b_));
    return select(detail::below(a_, z), share, 0.0);
  }

  // The density steps at its ends, so these comparisons are guarded in every sample.
  [[nodiscard]] auto supports(const auto& x) const { return detail::both(x >= low_, x <= high_); }

  [[nodiscard]] auto log_kernel(const auto& x) const {
    return detail::StandardNormal::log_kernel((x - mean_) / sd_) - log(sd_) -
           detail::interval_log_mass(a_, b_) +
           detail::StandardNormal::log_constant<detail::ValueAmong<Bound>>();
  }
  [[nodiscard]] bool support_moves() const {
    return any(detail::moves(low_)) || any(detail::moves(high_));
  }

  [[nodiscard]] auto converted(const auto& f) const {
    return triad::TruncatedNormal(f(mean_), f(sd_), f(low_), f(high_));
  }

 private:
  // An end this far out holds no mass, and unlike an infinite one has a finite delta.
  template <Operand X>
  [[nodiscard]] auto standardised(const X& x) const {
    using Z = detail::Common<X, Bound>;
    return min(max(Z((x - mean_) / sd_), Z(-2e4)), Z(2e4));
  }

  detail::Kept<Mean, Bound> mean_;
  detail::Kept<Sd, Bound> sd_;
  detail::Kept<Low, Bound> low_;
  detail::Kept<High, Bound> high_;
  Bound a_;
  Bound b_;
};

}  // namespace triad
