#pragma once

#include <tuple>

#include <triad/distributions/gamma_formulas.hpp>
#include <triad/distributions/noise.hpp>
#include <triad/distributions/uniform.hpp>

namespace triad {

/// A number between 0 and 1, with the mean a / (a + b).
template <Operand A, Operand B>
class Beta : public detail::Univariate<Beta<A, B>, A, B> {
 public:
  static constexpr const char* name = "Beta";
  static constexpr DrawKind kind = DrawKind::continuous;
  static constexpr bool has_latent = true;

  Beta(const A& a, const B& b)
      : a_(detail::gamma_shape(a, name, "a")), b_(detail::gamma_shape(b, name, "b")) {}

  [[nodiscard]] auto mean() const { return a_ / (a_ + b_); }
  [[nodiscard]] auto variance() const { return mean() * b_ / (a_ + b_) / (a_ + b_ + 1); }

  // The odds are the ratio of two gamma draws, kept as logs since both may underflow.
  static auto base() { return detail::NoisePair(Uniform(0.0, 1.0), Uniform(0.0, 1.0)); }
  [[nodiscard]] auto transform(const auto& u) const { return outcome(latent(u)); }
  [[nodiscard]] auto latent(const auto& u) const {
    return detail::log_gamma_draw(a_, u[0]) - detail::log_gamma_draw(b_, u[1]);
  }
  static auto outcome(const auto& logit) { return sigmoid(logit); }
  [[nodiscard]] auto latent_kernel(const auto& logit) const {
    return lgamma(a_ + b_) - lgamma(a_) - lgamma(b_) - a_ * softplus(-logit) - b_ * softplus(logit);
  }

  static double highest() { return 1; }

  [[nodiscard]] auto cumulative(const auto& point) const {
    return detail::apply_rule(
        []<Single S>(const S& a, const S& b, const S& x) { return detail::beta_inc(a, b, x); },
        std::tuple([]<Single S>(const S& a, const S& b, const S& x,
                                const S& /*y*/) { return detail::beta_inc_by_a(a, b, x); },
                   []<Single S>(const S& a, const S& b, const S& x, const S& /*y*/) {
                     return detail::beta_inc_by_b(a, b, x);
                   },
                   []<Single S>(const S& a, const S& b, const S& x, const S& /*y*/) {
                     return exp(formula(a, b, x));
                   }),
        a_, b_, point);
  }

  [[nodiscard]] auto log_inside(const auto& x) const { return formula(a_, b_, x); }
  static bool support_moves() { return false; }

  [[nodiscard]] auto converted(const auto& f) const { return triad::Beta(f(a_), f(b_)); }

 private:
  // Two gamma densities, given their sum. Unlike the usual formula it keeps its digits for large
  // shapes.
  static auto formula(const auto& a, const auto& b, const auto& x) {
    const auto sum = a + b;
    return detail::log_gamma_density(a, sum * x) + detail::log_gamma_density(b, sum * (1 - x)) -
           detail::log_gamma_density(sum, sum) + log(sum);
  }

  detail::Kept<A, B> a_;
  detail::Kept<B, A> b_;
};

}  // namespace triad
