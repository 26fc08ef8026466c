// Lets Eigen's matrices hold Triad's numbers, and mix them with matrices of doubles.
#pragma once

#include <Eigen/Core>

#include <triad/triad.hpp>

template <class Value, class Delta, class Jumps>
struct Eigen::NumTraits<triad::StochasticTriple<Value, Delta, Jumps>>
    : GenericNumTraits<triad::StochasticTriple<Value, Delta, Jumps>> {
  static double dummy_precision() { return NumTraits<double>::dummy_precision(); }
  static int digits10() { return NumTraits<double>::digits10(); }
};

template <class Value, class Delta, class Jumps, class Operation>
struct Eigen::ScalarBinaryOpTraits<triad::StochasticTriple<Value, Delta, Jumps>, double,
                                   Operation> {
  using ReturnType = triad::StochasticTriple<Value, Delta, Jumps>;
};

template <class Value, class Delta, class Jumps, class Operation>
struct Eigen::ScalarBinaryOpTraits<double, triad::StochasticTriple<Value, Delta, Jumps>,
                                   Operation> {
  using ReturnType = triad::StochasticTriple<Value, Delta, Jumps>;
};
