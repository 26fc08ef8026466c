#pragma once

#include <triad/distributions/normal.hpp>

namespace triad {
namespace detail {

struct LogOfLogNormal : StandardNormal {
  static constexpr const char* name = "LogNormal";
  static constexpr const char* location = "log_mean";
  static constexpr const char* scale = "log_sd";
};

}  // namespace detail

/// exp of a Normal(log_mean, log_sd).
template <Operand LogMean, Operand LogSd>
class LogNormal : public detail::Univariate<LogNormal<LogMean, LogSd>, LogMean, LogSd> {
 public:
  static constexpr const char* name = detail::LogOfLogNormal::name;
  static constexpr DrawKind kind = DrawKind::continuous;
  static constexpr bool has_latent = true;

  LogNormal(const LogMean& log_mean, const LogSd& log_sd) : log_(log_mean, log_sd) {}

  [[nodiscard]] auto mean() const { return exp(log_.mean() + log_.variance() / 2); }
  [[nodiscard]] auto variance() const { return expm1(log_.variance()) * mean() * mean(); }

  static auto base() { return Normal(0.0, 1.0); }
  [[nodiscard]] auto transform(const auto& z) const { return outcome(latent(z)); }
  [[nodiscard]] auto latent(const auto& z) const { return log_.transform(z); }
  static auto outcome(const auto& log_x) { return exp(log_x); }
  [[nodiscard]] auto latent_kernel(const auto& log_x) const { return log_.log_kernel(log_x); }

  [[nodiscard]] auto cumulative(const auto& x) const { return log_.cumulative(log(x)); }
  [[nodiscard]] auto log_inside(const auto& x) const {
    return select(detail::smoothly_below(0.0, x), log_.log_inside(log(x)) - log(x),
                  -detail::infinity);
  }
  [[nodiscard]] auto support_moves() const { return log_.support_moves(); }

  [[nodiscard]] auto converted(const auto& f) const {
    return triad::LogNormal(f(log_.location()), f(log_.scale()));
  }

 private:
  detail::LocationScale<detail::LogOfLogNormal, LogMean, LogSd> log_;
};

}  // namespace triad
