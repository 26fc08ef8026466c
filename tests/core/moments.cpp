#include <cmath>
#include <span>
#include <vector>

#include <triad/core/moments.hpp>

#include "catch.hpp"

using Moments = triad::detail::Moments<2>;

TEST_CASE("merged moments match the closed forms, far from zero too") {
  std::vector<Moments::Point> points;
  for (int i = 1; i <= 1000; ++i) points.push_back({1e9 + i, -2.0 * i});
  const std::span<const Moments::Point> all(points);
  Moments total;
  for (const auto part : {all.first(1), all.subspan(1, 0), all.subspan(1, 300), all.subspan(301)})
    total.merge(Moments(part));

  const double variance = 1000 * 1001 / 12.0;
  CHECK(total.count() == 1000);
  CHECK(std::abs(total.mean(0) - (1e9 + 500.5)) < 1e-6);
  CHECK(std::abs(total.variance(0) / variance - 1) < 1e-9);
  CHECK(std::abs(total.covariance(0, 1) / variance + 2) < 1e-9);
}

TEST_CASE("a constant has no variance at all") {
  const std::vector<Moments::Point> points(77, {0.1, 1.0 / 3});
  Moments total(points);
  total.merge(Moments(points));
  CHECK(total.mean(0) == 0.1);
  CHECK(total.variance(1) == 0);
}
