// The little dense algebra that a fit needs, on matrices of a few dozen rows.
#pragma once

#include <cstddef>
#include <vector>

namespace triad::detail {

using Doubles = std::vector<double>;

/// Square.
class Matrix {
 public:
  explicit Matrix(std::size_t size = 0) : size_(size), entries_(size * size) {}
  static Matrix diagonal(const Doubles& entries);

  [[nodiscard]] std::size_t size() const { return size_; }
  double& operator()(std::size_t i, std::size_t j) { return entries_[i * size_ + j]; }
  double operator()(std::size_t i, std::size_t j) const { return entries_[i * size_ + j]; }

 private:
  std::size_t size_;
  Doubles entries_;
};

Matrix operator*(const Matrix& a, const Matrix& b);
Doubles operator*(const Matrix& a, const Doubles& x);

/// The row `x` times `a`.
Doubles operator*(const Doubles& x, const Matrix& a);

Matrix transposed(const Matrix& a);

struct Spectrum {
  Doubles values;
  Matrix vectors;  ///< Column i belongs to value i.
};

/// By Jacobi's rotations, which find small eigenvalues of a badly scaled matrix accurately.
Spectrum spectrum_of(Matrix symmetric);

}  // namespace triad::detail
