// Losses of a program's means, such as Σ (𝔼[result] - data)². Returning the squared error from the
// program would add its variance to the loss, and so would squaring the mean of one batch.
#pragma once

#include <concepts>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <triad/estimators/estimator.hpp>

namespace triad {

/// A callable `(means)` or `(means, parameters)`: generic, or on `std::span<const triad::Real>`.
template <class L>
concept Loss = std::copy_constructible<L> &&
    (std::is_invocable_r_v<Real, const L&, std::span<const Real>> ||
     std::is_invocable_r_v<Real, const L&, std::span<const Real>, std::span<const Real>>);

namespace detail {

struct ErasedLoss {
  std::function<Real(std::span<const Real> means, std::span<const Real> parameters)> f;
  bool is_quadratic = false;

  Real operator()(std::span<const Real> means, std::span<const Real> parameters) const {
    return f(means, parameters);
  }
};

template <Loss L>
ErasedLoss erase_loss(L loss) {
  if constexpr (std::is_same_v<L, ErasedLoss>) {
    return loss;
  } else if constexpr (std::is_invocable_r_v<Real, const L&, std::span<const Real>>) {
    return {[loss = std::move(loss)](std::span<const Real> means,
                                     std::span<const Real> /*parameters*/) -> Real {
      return loss(means);
    }};
  } else {
    return {std::move(loss)};
  }
}

GradientEstimate estimate_loss(const char* caller, Differentiator& program, const ErasedLoss& loss,
                               const std::vector<double>& parameters, std::int64_t samples);

}  // namespace detail

/// States that `loss` is a polynomial of at most second degree in the means, for which the estimate
/// is unbiased. It may depend on the parameters in any way. A loss that shows otherwise is refused.
template <Loss L>
detail::ErasedLoss quadratic(L loss) {
  detail::ErasedLoss erased = detail::erase_loss(std::move(loss));
  erased.is_quadratic = true;
  return erased;
}

/// The quadratic loss Σ weights[i] · (means[i] - data[i])². The weights are 1 if left out.
detail::ErasedLoss squared_error(std::vector<double> data, std::vector<double> weights = {});

/// An `Estimator` for a loss of the means of a program's results. A call takes one batch of
/// `samples` for the means, and another for their slopes.
template <VectorProgram F>
class LossEstimator : public detail::KeptProgram<F> {
 public:
  template <Loss L>
  LossEstimator(F program, L loss, Options options = {})
      : LossEstimator::KeptProgram(name, std::move(program), std::move(options)),
        loss_(detail::erase_loss(std::move(loss))) {}

  /// Unbiased for a quadratic loss, and otherwise marked `consistent_only`. Its value is the loss.
  GradientEstimate gradient(const std::vector<double>& parameters) {
    return detail::estimate_loss(name, this->at(parameters), loss_, parameters,
                                 this->options().samples);
  }

 private:
  static constexpr const char* name = "LossEstimator";

  detail::ErasedLoss loss_;
};

/// One such gradient.
template <VectorProgram F, Loss L>
GradientEstimate loss_gradient_estimate(F&& program, L loss, const std::vector<double>& parameters,
                                        const Options& options = {}) {
  constexpr const char* name = "loss_gradient_estimate";
  detail::Differentiator once(name, detail::compile_vector(program), false);
  once.begin_call(detail::checked_parameters(name, parameters), options);
  return detail::estimate_loss(name, once, detail::erase_loss(std::move(loss)), parameters,
                               options.samples);
}

}  // namespace triad
