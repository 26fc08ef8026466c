#include "matrix.hpp"

#include <cmath>
#include <utility>

namespace triad::detail {
namespace {

void rotate(double& x, double& y, double cosine, double sine) {
  y = sine * std::exchange(x, cosine * x - sine * y) + cosine * y;
}

/// Clears entry (p, q). False if it was negligible already.
bool clear_entry(Matrix& a, Matrix& vectors, std::size_t p, std::size_t q) {
  const double negligible = 1e-15 * std::sqrt(std::abs(a(p, p))) * std::sqrt(std::abs(a(q, q)));
  if (!(std::abs(a(p, q)) > negligible)) return false;
  const double cotangent = (a(q, q) - a(p, p)) / (2 * a(p, q));  // Of twice the angle.
  const double tangent = 1 / (cotangent + std::copysign(std::hypot(cotangent, 1.0), cotangent));
  const double cosine = 1 / std::hypot(tangent, 1.0);
  const double sine = tangent * cosine;
  for (std::size_t k = 0; k < a.size(); ++k) rotate(a(k, p), a(k, q), cosine, sine);
  for (std::size_t k = 0; k < a.size(); ++k) {
    rotate(a(p, k), a(q, k), cosine, sine);
    rotate(vectors(k, p), vectors(k, q), cosine, sine);
  }
  a(p, q) = a(q, p) = 0;
  return true;
}

}  // namespace

Matrix Matrix::diagonal(const Doubles& entries) {
  Matrix result(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) result(i, i) = entries[i];
  return result;
}

Matrix operator*(const Matrix& a, const Matrix& b) {
  Matrix product(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t k = 0; k < a.size(); ++k) {
      for (std::size_t j = 0; j < a.size(); ++j) product(i, j) += a(i, k) * b(k, j);
    }
  }
  return product;
}

Doubles operator*(const Matrix& a, const Doubles& x) {
  Doubles product(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < a.size(); ++j) product[i] += a(i, j) * x[j];
  }
  return product;
}

Doubles operator*(const Doubles& x, const Matrix& a) {
  Doubles product(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < a.size(); ++j) product[j] += x[i] * a(i, j);
  }
  return product;
}

Matrix transposed(const Matrix& a) {
  Matrix result(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < a.size(); ++j) result(j, i) = a(i, j);
  }
  return result;
}

Spectrum spectrum_of(Matrix symmetric) {
  constexpr int most_sweeps = 50;
  const std::size_t size = symmetric.size();
  Spectrum spectrum{Doubles(size), Matrix::diagonal(Doubles(size, 1))};
  bool changed = true;
  for (int sweep = 0; changed && sweep < most_sweeps; ++sweep) {
    changed = false;
    for (std::size_t p = 0; p < size; ++p) {
      for (std::size_t q = 0; q < p; ++q) changed |= clear_entry(symmetric, spectrum.vectors, p, q);
    }
  }
  for (std::size_t i = 0; i < size; ++i) spectrum.values[i] = symmetric(i, i);
  return spectrum;
}

}  // namespace triad::detail
