// Decompositions that would be silently wrong on triples. They skip a reflection or rotation where
// an entry's value is negligible, which loses its delta, and no guard sees that.
#pragma once

#include <triad/eigen/scalar.hpp>

namespace triad::detail {

template <class Matrix>
struct UnsupportedDecomposition {
  static_assert(!HoldsTriples<Matrix>,
                "Eigen's QR, singular value and eigenvalue decompositions lose the derivatives of "
                "Triad's numbers. Use llt(), ldlt() or lu(); for least squares, write "
                "(A.transpose() * A).llt().solve(A.transpose() * b)");
};

}  // namespace triad::detail

namespace Eigen {

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a class.
#define TRIAD_UNSUPPORTED(Decomposition)       \
  template <class Matrix>                      \
  class Decomposition;                         \
  template <triad::detail::HoldsTriples Input> \
  class Decomposition<Input> : triad::detail::UnsupportedDecomposition<Input> {}
// NOLINTEND(bugprone-macro-parentheses)

TRIAD_UNSUPPORTED(HouseholderQR);
TRIAD_UNSUPPORTED(ColPivHouseholderQR);
TRIAD_UNSUPPORTED(FullPivHouseholderQR);
TRIAD_UNSUPPORTED(CompleteOrthogonalDecomposition);
TRIAD_UNSUPPORTED(BDCSVD);
TRIAD_UNSUPPORTED(SelfAdjointEigenSolver);
TRIAD_UNSUPPORTED(Tridiagonalization);
TRIAD_UNSUPPORTED(HessenbergDecomposition);  // The first step of EigenSolver and RealSchur.

#undef TRIAD_UNSUPPORTED

template <triad::detail::HoldsTriples Input, int Preconditioner>
class JacobiSVD<Input, Preconditioner> : triad::detail::UnsupportedDecomposition<Input> {};

}  // namespace Eigen
