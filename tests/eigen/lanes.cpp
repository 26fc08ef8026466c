#include "matrices.hpp"

TEST_CASE("a generic program multiplies and solves in lanes") {
  // Each solve divides by the scale, so the result is (2x + 1) / (p + u), for x Bernoulli(p).
  const auto program = [](auto p, auto& rng) {
    using Number = decltype(p);
    using Column = Eigen::Vector<double, 6>;
    const Eigen::Matrix<double, 6, 6> shape =
        scrambled(6, 6).cwiseAbs2().selfadjointView<Eigen::Lower>().toDenseMatrix() +
        6 * MatrixXd::Identity(6, 6);
    const Eigen::Matrix<Number, 6, 6> a = shape * (p + rng.uniform());
    const Eigen::Vector<Number, 6> x = Column::Unit(0) * (2 * rng.sample(triad::Bernoulli(p)) + 1);
    const Eigen::Vector<Number, 6> b = shape * x;
    return (a.llt().solve(b)[0] + a.lu().solve(b)[0]) / 2;
  };
  const double p = 0.5;
  const auto estimate = triad::derivative_estimate(program, p, {.seed = 1});
  check_unbiased(estimate, 2 * std::log((p + 1) / p) - (2 * p + 1) / (p * (p + 1)), 0.04);
  CHECK(estimate.used_lanes);
}
