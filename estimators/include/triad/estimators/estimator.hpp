#pragma once

#include <memory>
#include <utility>
#include <vector>

#include <triad/estimators/differentiator.hpp>
#include <triad/estimators/vector_program.hpp>

namespace triad {
namespace detail {

/// A program that stays in one place, with what differentiates it.
template <VectorProgram F>
class KeptProgram {
 public:
  KeptProgram(const char* name, F program, Options options)
      : name_(name),
        program_(std::make_unique<F>(std::move(program))),
        differentiator_(name, compile_vector(*program_), true),
        options_(std::move(options)) {}

  /// They may be changed between calls.
  [[nodiscard]] Options& options() { return options_; }
  [[nodiscard]] const Options& options() const { return options_; }

 protected:
  Differentiator& at(const std::vector<double>& parameters) {
    differentiator_.begin_call(checked_parameters(name_, parameters), options_);
    return differentiator_;
  }

 private:
  const char* name_;
  std::unique_ptr<F> program_;
  Differentiator differentiator_;
  Options options_;
};

}  // namespace detail

/// For training loops: it keeps its tuning, baselines and tape, and draws fresh noise at each call.
/// It holds a copy of the program, and serves one caller at a time.
template <VectorProgram F>
class Estimator : public detail::KeptProgram<F> {
 public:
  explicit Estimator(F program, Options options = {})
      : Estimator::KeptProgram("Estimator", std::move(program), std::move(options)) {}

  GradientEstimate gradient(const std::vector<double>& parameters) {
    static_assert(detail::returns_number<F>,
                  "the program returns a container: call jacobian, or give a loss of its means, as "
                  "in LossEstimator(program, loss) or minimize(program, loss, parameters)");
    return jacobian(parameters).row(0);
  }

  JacobianEstimate jacobian(const std::vector<double>& parameters) {
    return this->at(parameters).jacobian(this->options().samples);
  }
};

}  // namespace triad
