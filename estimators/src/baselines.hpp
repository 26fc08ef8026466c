#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <triad/estimators/gradient.hpp>
#include <triad/estimators/summary.hpp>

namespace triad::detail {

/// Running means of the results over past calls. Each is trusted as far as it has foretold the
/// later means better than their own samples would.
class Baselines {
 public:
  [[nodiscard]] std::span<const KeptBaseline> kept() const { return kept_; }

  void learn(const JacobianEstimate& estimate) {
    const std::size_t results = estimate.value.size();
    if (kept_.size() != results) {
      kept_.assign(results, {});
      errors_.assign(results, {});
      calls_ = 0;
    }
    const double rate = std::max(1 / ++calls_, least_rate);
    for (std::size_t i = 0; i < results; ++i) {
      const double miss = estimate.value[i] - kept_[i].value;
      kept_[i].value += rate * miss;
      if (calls_ == 1) continue;
      Errors& errors = errors_[i];
      const double noise = estimate.value_standard_error[i] * estimate.value_standard_error[i];
      const double error_rate = std::max(1 / (calls_ - 1), least_rate);
      errors.noise += error_rate * (noise - errors.noise);
      errors.miss += error_rate * (miss * miss - errors.miss);
      kept_[i].share = errors.noise < errors.miss ? errors.noise / errors.miss : 1;
    }
  }

 private:
  static constexpr double least_rate = 0.1;

  /// Mean squares. A miss is the baseline's own error and the mean's noise.
  struct Errors {
    double noise = 0;
    double miss = 0;
  };

  std::vector<KeptBaseline> kept_;
  std::vector<Errors> errors_;
  double calls_ = 0;
};

}  // namespace triad::detail
