#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <triad/ad/run/reservoir.hpp>

#include "checks.hpp"

TEST_CASE("a reservoir keeps each weight right on average, and heavy ones exactly") {
  // The longer list overflows the backlog several times.
  const auto count = GENERATE(std::size_t{12}, std::size_t{6000});
  const auto weight_of = [&](std::size_t i) {
    return i == 5 ? 1e6 : static_cast<double>(i % 3) - 0.75;
  };
  constexpr std::size_t groups = 12;
  constexpr int rounds = 1000;
  std::vector<double> exact(groups);
  for (std::size_t i = 0; i < count; ++i) exact[i % groups] += weight_of(i);

  std::vector<double> sums(groups);
  std::vector<double> squares(groups);
  triad::detail::Reservoir<double> reservoir;
  for (std::uint64_t round = 0; round < rounds; ++round) {
    reservoir.begin(5, triad::detail::RandomStream<double>(round));
    for (std::size_t i = 0; i < count; ++i)
      reservoir.add({weight_of(i), {.draw = static_cast<std::int64_t>(i)}, {}});
    REQUIRE(reservoir.chosen().size() == 5);
    std::vector<double> kept(groups);
    for (const auto& departure : reservoir.chosen())
      kept[static_cast<std::size_t>(departure.origin.draw) % groups] += departure.weight;
    REQUIRE(kept[5] >= 1e6);
    for (std::size_t g = 0; g < groups; ++g) {
      sums[g] += kept[g] - exact[g];
      squares[g] += std::pow(kept[g] - exact[g], 2);
    }
  }
  for (std::size_t g = 0; g < groups; ++g) {
    const double error = std::sqrt(squares[g]) / rounds;
    CHECK(std::abs(sums[g] / rounds) <= allowed_errors * error);
    CHECK(error <= 0.25 * std::abs(exact[g]));
  }
}
