#pragma once

#include <cmath>
#include <cstddef>

#include "matrix.hpp"

namespace triad::detail {

/// Up to this many coordinates, a fit follows their correlations. Beyond, that would cost more
/// than linear time and memory.
inline constexpr std::size_t most_coupled = 64;

/// The running mean and variances of some vectors, and their covariance if they are short.
class Scatter {
 public:
  explicit Scatter(std::size_t size)
      : mean_(size), squares_(size), products_(size <= most_coupled ? size : 0) {}

  void add(const Doubles& x) {
    ++count_;
    const double weight = (count_ - 1) / count_;
    for (std::size_t i = 0; i < products_.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        products_(i, j) += weight * (x[i] - mean_[i]) * (x[j] - mean_[j]);
      }
    }
    const double share = 1 / count_;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double deviation = x[i] - mean_[i];
      squares_[i] += weight * deviation * deviation;
      mean_[i] += share * deviation;
    }
  }

  [[nodiscard]] double count() const { return count_; }
  [[nodiscard]] const Doubles& mean() const { return mean_; }
  [[nodiscard]] double variance(std::size_t i) const { return squares_[i] / count_; }

  [[nodiscard]] Doubles standard_deviations() const {
    Doubles result(mean_.size());
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = std::sqrt(variance(i));
    return result;
  }

  [[nodiscard]] Matrix covariance() const {
    Matrix result(products_.size());
    for (std::size_t i = 0; i < result.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) result(i, j) = result(j, i) = products_(i, j) / count_;
    }
    return result;
  }

 private:
  double count_ = 0;
  Doubles mean_;
  Doubles squares_;
  Matrix products_;
};

}  // namespace triad::detail
