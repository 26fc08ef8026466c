// Makes a triple one of Eigen's scalar types.
#pragma once

#include <cstddef>

#include <Eigen/Core>

#include <triad/ad/ad.hpp>

namespace triad::detail {

template <class Matrix>
concept HoldsTriples = Triple<typename Eigen::internal::traits<Matrix>::Scalar>;

}  // namespace triad::detail

namespace Eigen {

template <triad::Triple Number>
struct NumTraits<Number> : GenericNumTraits<Number> {
  static_assert(
      alignof(Number) <= alignof(std::max_align_t) || alignof(Number) <= EIGEN_DEFAULT_ALIGN_BYTES,
      "Eigen would not align Triad's numbers on the heap: define EIGEN_MAX_ALIGN_BYTES=64");

  // Dear enough that Eigen neither unrolls loops nor computes an entry twice.
  enum { AddCost = EIGEN_UNROLLING_LIMIT, MulCost = EIGEN_UNROLLING_LIMIT };

  static double dummy_precision() { return NumTraits<double>::dummy_precision(); }
  static int digits10() { return NumTraits<double>::digits10(); }
};

template <triad::Triple Number, class Operation>
struct ScalarBinaryOpTraits<Number, double, Operation> {
  using ReturnType = Number;
};

template <triad::Triple Number, class Operation>
struct ScalarBinaryOpTraits<double, Number, Operation> {
  using ReturnType = Number;
};

}  // namespace Eigen
