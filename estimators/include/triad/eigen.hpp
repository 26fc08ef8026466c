// Lets Eigen's matrices hold Triad's numbers, and mix them with matrices of doubles.
#pragma once

// Before Eigen, so that it silences GCC's warnings about the intrinsics that both use.
#include <triad/triad.hpp>

#include <triad/eigen/ldlt.hpp>
#include <triad/eigen/llt.hpp>
#include <triad/eigen/lu.hpp>
#include <triad/eigen/normalized.hpp>
#include <triad/eigen/products.hpp>
#include <triad/eigen/scalar.hpp>
#include <triad/eigen/storage.hpp>
#include <triad/eigen/triangular_solve.hpp>
#include <triad/eigen/unsupported.hpp>
