// normalized() and normalize() without Eigen's branch on the norm. They are members of MatrixBase
// and cannot be specialised, so matrices of triples get a base class that hides them.
#pragma once

#include <triad/eigen/guards.hpp>

namespace triad::detail {

template <class Derived>
class MatrixOfTriples : public Eigen::MatrixBase<Derived> {
 public:
  using Eigen::MatrixBase<Derived>::operator=;

  [[nodiscard]] auto normalized() const {
    typename Eigen::MatrixBase<Derived>::PlainObject direction = this->derived();
    direction.normalize();
    return direction;
  }

  /// Leaves a zero vector as it is.
  void normalize() {
    const auto square = this->squaredNorm();
    guard_vanishing("normalising a zero vector", square, this->derived());
    const auto length = sqrt(select(below(0.0, square), square, 1.0));
    this->derived() = this->unaryExpr([&](const auto& entry) { return entry / length; });
  }
};

}  // namespace triad::detail

template <triad::detail::HoldsTriples Derived>
struct Eigen::internal::dense_xpr_base<Derived, Eigen::MatrixXpr> {
  using type = triad::detail::MatrixOfTriples<Derived>;
};
