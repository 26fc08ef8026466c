#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "checks.hpp"

using triad::Mode;

namespace {

const auto squared_sum = [](const auto& x) { return pow(triad::sum(x), 2); };

const auto normals = [](const auto& means) {
  return triad::Independent(means, [](const auto& mean) { return triad::Normal(mean, 0.5); });
};

const auto coins = [](const auto& chances) {
  return triad::Independent(chances, [](const auto& p) { return triad::Bernoulli(p); });
};

/// Where nothing is pruned, a tape gives the samples that a pass for each parameter does.
void check_reverse(auto expectation, const std::vector<double>& at, double exact,
                   double largest_error) {
  const auto reverse = expectation.gradient(at);
  CHECK(reverse.mode == Mode::reverse);
  check_unbiased(reverse, std::vector(at.size(), exact), largest_error);
  if (reverse.method == triad::Method::triples) return;
  expectation.options().mode = Mode::one_by_one;
  const auto one_by_one = expectation.gradient(at);
  CHECK(one_by_one.mode == Mode::one_by_one);
  for (std::size_t i = 0; i < at.size(); ++i)
    check_close(reverse.gradient[i], one_by_one.gradient[i], 1e-9);
}

}  // namespace

TEST_CASE("expectations of many parameters use reverse mode") {
  const std::vector<double> at(20, 0.25);
  check_reverse(triad::Reparametrization(squared_sum, normals, {.seed = 1}), at, 10, 0.05);
  check_reverse(triad::Reinforce(squared_sum, normals, {.seed = 1}), at, 10, 0.6);
  check_reverse(triad::TripleExpectation(squared_sum, coins, {.seed = 1}), at, 10.5, 0.05);

  std::vector<double> at_an_end = at;
  at_an_end[13] = 0;
  check_throws<triad::Refusal>(
      [&] { return triad::Reinforce(squared_sum, coins).gradient(at_an_end); }, "support");
}

TEST_CASE("an expectation's Hessian, and its results' covariance") {
  const auto normal = [](auto mean, auto sd) { return triad::Normal(mean, sd); };
  // mean³ + 3 mean sd².
  const auto check = [](const triad::HessianEstimate& estimate, double largest_error) {
    const std::array<double, 4> exact{6, 3, 3, 6};
    for (std::size_t i = 0; i < 4; ++i) {
      check_unbiased({.derivative = estimate.hessian[i / 2][i % 2],
                      .standard_error = estimate.standard_error[i / 2][i % 2]},
                     exact[i], largest_error);
    }
  };
  const triad::Options options{.samples = 400'000, .seed = 1};
  check(
      triad::Reparametrization([](auto x) { return x * x * x; }, normal, options).hessian(1.0, 0.5),
      0.03);
  check(triad::Reinforce([](double x) { return x * x * x; }, normal, options).hessian(1.0, 0.5),
        0.5);

  // 2 mean sd², with a standard error of 0.0012.
  const auto powers = [](double x) { return std::array{x, x * x}; };
  CHECK(std::abs(triad::Reinforce(powers, normal, options).jacobian(1.0, 0.5).covariance(0, 1) -
                 0.5) < allowed_errors * 0.0012);
}
