#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

#include <triad/core/lanes.hpp>
#include <triad/core/plain_math.hpp>
#include <triad/core/ring_cells.hpp>

#include "catch.hpp"

namespace {

using triad::SamplePack;
using triad::detail::first_lane;
using triad::detail::lane_numbers;
using triad::detail::to_array;

constexpr std::size_t lanes = triad::lane_count<SamplePack>;
constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr std::array awkward{0.0,    -0.0,  1.0,    -1.0, 2.5,  -2.5,
                             1e-310, 1e300, -1e300, inf,  -inf, not_a_number};

bool identical(double a, double b) {
  return triad::same_bits(a, b) || (std::isnan(a) && std::isnan(b));
}

}  // namespace

TEST_CASE("a pack's exact operations are a double's, zeros and NaN included") {
  for (const double a : awkward) {
    const SamplePack x = a;
    CAPTURE(a);
    CHECK(identical(first_lane(-x), -a));
    CHECK(identical(first_lane(abs(x)), std::abs(a)));
    CHECK(identical(first_lane(sqrt(x)), std::sqrt(a)));
    CHECK(identical(first_lane(floor(x)) + 0.0, std::floor(a) + 0.0));
    for (const double b : awkward) {
      CAPTURE(b);
      CHECK(identical(first_lane(x * b + x / b - x), a * b + a / b - a));
      const std::array packed{all(x < b),  all(x <= b), all(x > b),          all(x >= b),
                              all(x == b), all(x != b), all(same_bits(x, b))};
      CHECK(packed ==
            std::array{(a < b), a <= b, (a > b), a >= b, a == b, a != b, triad::same_bits(a, b)});
    }
  }
}

TEST_CASE("a pack's exp and log are within 3 ulp, and right at the ends of their domains") {
  const auto check = [](const auto& f, double low, double high) {
    std::mt19937_64 engine(1);
    double worst = 0;
    for (int i = 0; i < 20'000; ++i) {
      const double x = std::uniform_real_distribution(low, high)(engine) * std::pow(10.0, -(i % 9));
      const long double exact = f(static_cast<long double>(x));
      worst =
          std::max(worst, static_cast<double>(std::abs(first_lane(f(SamplePack(x))) / exact - 1)));
    }
    CHECK(worst < 3 * std::numeric_limits<double>::epsilon());
    for (const double x : {0.0, -1.0, -2.0, -1e300, inf, -inf, not_a_number}) {
      CAPTURE(x, first_lane(f(SamplePack(x))));
      CHECK((std::abs(first_lane(f(SamplePack(x))) - f(x)) < 1e-15 ||
             identical(first_lane(f(SamplePack(x))), f(x))));
    }
  };
  using std::exp, std::expm1, std::log, std::log1p;
  check([](const auto& x) { return exp(x); }, -700, 700);
  check([](const auto& x) { return expm1(x); }, -40, 40);
  check([](const auto& x) { return log(x); }, 0, 1e4);
  check([](const auto& x) { return log1p(x); }, -1, 10);
}

TEST_CASE("a pack's other functions are <cmath>'s to rounding, and their exact cases are exact") {
  const auto check = [](const auto& f) {
    for (const double x : {0.0, 1e-9, 0.3, -1.7, 5.0, -20.0, 1e4, inf, -inf, not_a_number}) {
      const double packed = first_lane(f(SamplePack(x)));
      CAPTURE(x, packed);
      CHECK((std::abs(packed - f(x)) <= 1e-15 * std::abs(f(x)) || identical(packed, f(x))));
    }
  };
  using std::sin, std::cos, std::atan, std::sinh, std::cosh, std::tanh, std::erf, std::erfc;
  check([](const auto& x) { return sin(x); });
  check([](const auto& x) { return cos(x); });
  check([](const auto& x) { return atan(x); });
  check([](const auto& x) { return sinh(x); });
  check([](const auto& x) { return cosh(x); });
  check([](const auto& x) { return tanh(x); });
  check([](const auto& x) { return erf(x); });
  check([](const auto& x) { return erfc(x); });
  for (const double n : {0.0, 0.3, -2.0, 3.0})
    check([n]<class V>(const V& x) { return triad::pow(x, V(n)); });

  const auto bases = lane_numbers<SamplePack>();
  CHECK(all(triad::pow(bases, SamplePack(5)) == bases * bases * bases * bases * bases));
  CHECK(all(triad::pow(bases * bases, SamplePack(0.5)) == bases));
  CHECK(all(abs(cos((bases + 100.0) * std::numbers::pi)) == 1.0));
  CHECK(all(abs(sin((bases + 0.5) * std::numbers::pi)) == 1.0));
}

TEST_CASE("masks keep their lanes apart") {
  const auto numbers = lane_numbers<SamplePack>();
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const auto mask = numbers == static_cast<double>(lane);
    CHECK(lane_bits(mask) == 1U << lane);
    CHECK((any(mask) && !all(mask) && all(mask || !mask) && !any(mask && !mask)));
    CHECK(to_array(select(mask, 7.0, numbers))[lane] == 7);
    CHECK(to_array(select(!mask, 7.0, numbers))[lane] == static_cast<double>(lane));
  }
}

TEST_CASE("ring cells wrap around, and each lane keeps to its column") {
  constexpr std::size_t rows = 4;
  std::vector<double> ring(rows * lanes);
  const auto numbers = lane_numbers<SamplePack>();
  triad::detail::RingCells(ring.data(), rows, numbers).store(numbers + 1.0);
  for (std::size_t lane = 0; lane < lanes; ++lane)
    CHECK(ring[lane % rows * lanes + lane] == static_cast<double>(lane + 1));
  CHECK(all(triad::detail::RingCells(ring.data(), rows, numbers + 8.0).load() == numbers + 1.0));
}
