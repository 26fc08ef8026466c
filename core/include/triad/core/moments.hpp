#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>

#include <triad/core/lanes.hpp>

namespace triad::detail {

/// Means and covariances of N quantities. Merging is exact up to rounding, so chunks of samples can
/// be summarised apart and need not be kept.
template <std::size_t N>
class Moments {
 public:
  using Point = std::array<double, N>;

  Moments() = default;

  /// Of `count` points. Given the columns' entries, in lanes or singly, `to_point` makes them into
  /// the quantities. Sums are taken about the first point, so a constant gets exactly zero
  /// variance.
  template <Lanes V>
  static Moments of(const std::array<const double*, N>& columns, std::size_t count,
                    const auto& to_point) {
    Moments moments;
    if (count == 0) return moments;
    for (std::size_t i = 0; i < N; ++i) moments.mean_[i] = columns[i][0];
    to_point(moments.mean_);
    Point sums{};
    const std::size_t in_lanes = count - count % lane_count<V>;
    moments.add_up<V>(columns, 0, in_lanes, to_point, sums);
    moments.add_up<double>(columns, in_lanes, count, to_point, sums);

    moments.count_ = static_cast<std::int64_t>(count);
    for (std::size_t i = 0; i < N; ++i) {
      moments.mean_[i] += sums[i] / moments.size();
      for (std::size_t j = 0; j <= i; ++j) {
        moments.products_[j][i] = moments.products_[i][j] -= sums[i] * sums[j] / moments.size();
      }
    }
    return moments;
  }

  template <Lanes V>
  static Moments of(const std::array<const double*, N>& columns, std::size_t count) {
    return of<V>(columns, count, [](const auto& /*point*/) {});
  }

  /// Becomes the moments of points whose quantity i has gained `factor` times their quantity j.
  void shear(std::size_t i, std::size_t j, double factor) {
    mean_[i] += factor * mean_[j];
    for (std::size_t k = 0; k < N; ++k) products_[i][k] += factor * products_[j][k];
    for (std::size_t k = 0; k < N; ++k) products_[k][i] += factor * products_[k][j];
  }

  /// Becomes the moments of that many copies of each point.
  void repeat(std::int64_t copies) {
    count_ *= copies;
    for (Point& row : products_) {
      for (double& product : row) product *= static_cast<double>(copies);
    }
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

  /// The sum of the products of deviations from the means.
  [[nodiscard]] double scatter(std::size_t i, std::size_t j) const { return products_[i][j]; }

  /// The unbiased estimate; needs two points or more.
  [[nodiscard]] double covariance(std::size_t i, std::size_t j) const {
    return products_[i][j] / (size() - 1);
  }
  [[nodiscard]] double variance(std::size_t i) const { return std::max(covariance(i, i), 0.0); }

 private:
  [[nodiscard]] double size() const { return static_cast<double>(count_); }

  template <Lanes V>
  void add_up(const std::array<const double*, N>& columns, std::size_t from, std::size_t to,
              const auto& to_point, Point& sums) {
    if (from == to) return;
    // Unrolled, so that the totals stay in registers.
    const auto each = [](const auto& f)
                          TRIAD_INLINE_LAMBDA { simd::unroll(std::make_index_sequence<N>(), f); };
    std::array<V, N> firsts;
    std::array<std::array<V, N>, N> seconds;
    each([&](std::size_t i) TRIAD_INLINE_LAMBDA {
      firsts[i] = 0.0;
      each([&](std::size_t j) TRIAD_INLINE_LAMBDA { seconds[i][j] = 0.0; });
    });
    for (std::size_t k = from; k < to; k += lane_count<V>) {
      std::array<V, N> x;
      each([&](std::size_t i) TRIAD_INLINE_LAMBDA { x[i] = load_lanes<V>(columns[i] + k); });
      to_point(x);
      each([&](std::size_t i) TRIAD_INLINE_LAMBDA {
        x[i] = x[i] - mean_[i];
        firsts[i] = firsts[i] + x[i];
        each([&](std::size_t j) TRIAD_INLINE_LAMBDA {
          if (j <= i) seconds[i][j] = multiply_add(x[i], x[j], seconds[i][j]);
        });
      });
    }
    const auto total = [](const V& x) TRIAD_INLINE_LAMBDA {
      const auto lanes = to_array(x);
      return std::accumulate(lanes.begin(), lanes.end(), 0.0);
    };
    each([&](std::size_t i) TRIAD_INLINE_LAMBDA {
      sums[i] += total(firsts[i]);
      each([&](std::size_t j) TRIAD_INLINE_LAMBDA {
        if (j <= i) products_[i][j] += total(seconds[i][j]);
      });
    });
  }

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
