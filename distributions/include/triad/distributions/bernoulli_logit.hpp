#pragma once

#include <triad/distributions/bernoulli.hpp>
#include <triad/distributions/drawn_as.hpp>

namespace triad {

/// 1 with probability sigmoid(logit), and otherwise 0.
template <Operand Logit>
class BernoulliLogit : public detail::Univariate<BernoulliLogit<Logit>, Logit>,
                       public detail::DrawnAs<Bernoulli<detail::Stored<Logit>>> {
 public:
  static constexpr const char* name = "BernoulliLogit";

  TRIAD_INLINE explicit BernoulliLogit(const Logit& logit)
      : BernoulliLogit::DrawnAs(sigmoid(detail::not_nan(logit, name, "logit"))), logit_(logit) {}

  static double highest() { return 1; }
  [[nodiscard]] auto mass(const auto& x) const { return sigmoid((2 * x - 1) * logit_); }
  [[nodiscard]] auto cumulative(const auto& /*x*/) const { return sigmoid(-logit_); }
  [[nodiscard]] auto log_kernel(const auto& x) const { return -softplus((1 - 2 * x) * logit_); }
  static bool support_moves() { return false; }

  [[nodiscard]] auto converted(const auto& f) const { return triad::BernoulliLogit(f(logit_)); }

 private:
  detail::Stored<Logit> logit_;
};

}  // namespace triad
