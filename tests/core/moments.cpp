#include <cmath>
#include <cstddef>
#include <vector>

#include <triad/core/moments.hpp>

#include "catch.hpp"

using Moments = triad::detail::Moments<2>;

TEST_CASE("merged moments match the closed forms, far from zero too") {
  std::vector<double> x;
  std::vector<double> y;
  for (int i = 1; i <= 1000; ++i) {
    x.push_back(1e9 + i);
    y.push_back(-2.0 * i);
  }
  Moments total;
  std::size_t start = 0;
  for (const std::size_t count : {1U, 0U, 300U, 699U}) {
    total.merge(Moments::of<triad::Pack<8>>({&x[start], &y[start]}, count));
    start += count;
  }

  const double variance = 1000 * 1001 / 12.0;
  CHECK(total.count() == 1000);
  CHECK(std::abs(total.mean(0) - (1e9 + 500.5)) < 1e-6);
  CHECK(std::abs(total.variance(0) / variance - 1) < 1e-9);
  CHECK(std::abs(total.covariance(0, 1) / variance + 2) < 1e-9);

  total.shear(1, 0, 5);
  CHECK(std::abs(total.mean(1) - (5e9 + 3 * 500.5)) < 1e-5);
  CHECK(std::abs(total.variance(1) / variance - 9) < 1e-8);
  CHECK(std::abs(total.covariance(0, 1) / variance - 3) < 1e-8);
}

TEST_CASE("a constant has no variance at all") {
  const std::vector x(77, 0.1);
  const std::vector y(77, 1.0 / 3);
  Moments total = Moments::of<triad::Pack<8>>({x.data(), y.data()}, 77);
  total.merge(Moments::of<double>({x.data(), y.data()}, 77));
  CHECK(total.mean(0) == 0.1);
  CHECK(total.variance(1) == 0);
}
