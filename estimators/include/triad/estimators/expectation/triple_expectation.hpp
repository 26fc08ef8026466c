#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include <triad/estimators/expectation/as_program.hpp>
#include <triad/estimators/expectation/expectation.hpp>
#include <triad/estimators/expectation/reinforce.hpp>
#include <triad/estimators/expectation/reparametrization.hpp>

namespace triad {

/// Differentiates by stochastic triples, or by the method in the options, on any distribution. f
/// takes Triad's numbers, integers or, if the draw is discrete, doubles.
template <class F, class Make>
class TripleExpectation : public detail::Expectation<TripleExpectation<F, Make>, F, Make> {
 public:
  static constexpr const char* name = "TripleExpectation";

  TripleExpectation(F f, Make make_distribution, Options options = {})
      : TripleExpectation::Expectation(std::move(f), std::move(make_distribution),
                                       std::move(options)) {}

  template <class G>
  [[nodiscard]] auto with_function(G g, Options options) const {
    return TripleExpectation<G, Make>(std::move(g), this->make_distribution(), std::move(options));
  }

  template <class Where>
  static auto result_type() {
    static_assert(!std::is_void_v<detail::ScalarNumber<Function<Where>, Make, Where>>,
                  "make_distribution must be generic, or take triad::Real as f does");
    if constexpr (!detail::Takes<Function<Where>, Make, Where, Real>) {
      static_assert(Reparametrizable<typename Where::template Result<Make, Dual>>,
                    "a triad::Dual holds no jumps: for a discrete draw, f and make_distribution "
                    "must be generic or take triad::Real");
    }
    return std::type_identity<detail::ResultOf<Function<Where>, Make, Where>>();
  }

  template <class Where>
  [[nodiscard]] JacobianEstimate estimates(const Options& options, const Where& point) const {
    result_type<Where>();
    // NOLINTNEXTLINE(readability-reference-to-constructed-temporary): made only around a black box.
    const Function<Where>& f{this->function()};
    detail::AsProgram<Function<Where>, Make, Where> program{f, this->make_distribution(), point};
    return detail::estimate_at(name, detail::compile_vector(program), point, options);
  }

  template <class Where>
  [[nodiscard]] HessianEstimate second_estimates(const Options& options, const Where& point) const {
    const Function<Where>& f{this->function()};
    return detail::estimate_hessian_of(name, f, this->make_distribution(), point, options);
  }

  /// Atoms cannot hold jumps, so a discrete draw's derivative goes to the weights, by its score.
  template <Operand Number, class Where>
  [[nodiscard]] auto draws(Options options, const Where& point) const {
    using Model = std::conditional_t<Reparametrizable<typename Where::template Result<Make, Real>>,
                                     Reparametrization<F, Make>, Reinforce<F, Make>>;
    options.method = Method::triples;
    options.sampling = Sampling::independent;
    return Model(this->function(), this->make_distribution())
        .template draws<Number>(options, point);
  }

 private:
  template <class Where>
  using Function = std::conditional_t<std::is_void_v<detail::ScalarNumber<F, Make, Where>>,
                                      detail::OnDoubles<F>, F>;
};

}  // namespace triad
