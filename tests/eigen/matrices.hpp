#pragma once

#include <cmath>

#include <triad/eigen.hpp>

#include "checks.hpp"

using Eigen::MatrixXd;
using Eigen::VectorXd;
using triad::Real;
using triad::Rng;
using RealMatrix = Eigen::MatrixX<Real>;
using RealVector = Eigen::VectorX<Real>;

/// A matrix without symmetry or a dominant diagonal, which differs with `variant`.
inline MatrixXd scrambled(Eigen::Index rows, Eigen::Index columns, double variant = 0) {
  return MatrixXd::NullaryExpr(rows, columns, [&](Eigen::Index i, Eigen::Index j) {
    return std::sin(variant + static_cast<double>((i + 1) * (i + 3 * j + 2) + j * j));
  });
}

inline MatrixXd positive_definite(Eigen::Index size) {
  const MatrixXd root = scrambled(size, size);
  return root.lazyProduct(root.transpose()) + MatrixXd::Identity(size, size);
}

/// The derivative of a function that draws nothing.
template <class F>
double slope_of(const F& f, double p) {
  const auto program = [&](Real q, Rng& /*rng*/) -> Real { return f(q); };
  return triad::derivative_estimate(program, p, {.samples = 2}).derivative;
}

inline void check_program(RealProgram program, double p, double exact, double largest_error) {
  check_unbiased(triad::derivative_estimate(program, p, {.samples = 20'000, .seed = 1}), exact,
                 largest_error);
}
