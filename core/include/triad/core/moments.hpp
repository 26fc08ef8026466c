#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace triad::detail {

/// Means and covariances of N quantities. Merging is exact up to rounding, so chunks of samples can
/// be summarised apart and need not be kept.
template <std::size_t N>
class Moments {
 public:
  using Point = std::array<double, N>;

  Moments() = default;

  /// Two passes, centred on the first point: a constant gets exactly zero variance.
  explicit Moments(std::span<const Point> points)
      : count_(static_cast<std::int64_t>(points.size())) {
    if (points.empty()) return;
    Point sum{};
    for (const Point& point : points) {
      for (std::size_t i = 0; i < N; ++i) sum[i] += point[i] - points[0][i];
    }
    for (std::size_t i = 0; i < N; ++i) mean_[i] = points[0][i] + sum[i] / size();
    for (const Point& point : points) add_products(point, 1);
  }

  void merge(const Moments& other) {
    if (other.count_ == 0) return;
    const double share = other.size() / (size() + other.size());
    add_products(other.mean_, size() * share);
    for (std::size_t i = 0; i < N; ++i) {
      mean_[i] += (other.mean_[i] - mean_[i]) * share;
      for (std::size_t j = 0; j < N; ++j) products_[i][j] += other.products_[i][j];
    }
    count_ += other.count_;
  }

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] double mean(std::size_t i) const { return mean_[i]; }

  /// The unbiased estimate; needs two points or more.
  [[nodiscard]] double covariance(std::size_t i, std::size_t j) const {
    return products_[i][j] / (size() - 1);
  }
  [[nodiscard]] double variance(std::size_t i) const { return covariance(i, i); }

 private:
  [[nodiscard]] double size() const { return static_cast<double>(count_); }

  void add_products(const Point& point, double weight) {
    for (std::size_t i = 0; i < N; ++i) {
      for (std::size_t j = 0; j < N; ++j) {
        products_[i][j] += weight * (point[i] - mean_[i]) * (point[j] - mean_[j]);
      }
    }
  }

  std::int64_t count_ = 0;
  Point mean_{};
  std::array<Point, N> products_{};
};

}  // namespace triad::detail
