#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

#include <triad/core/parallel.hpp>

#include "catch.hpp"

TEST_CASE("a team runs each task once, and reports the first failure") {
  triad::detail::ThreadTeam team(GENERATE(0, 1, 2, 1000));
  const auto fail_from_37 = [](std::size_t index, std::size_t /*member*/) {
    if (index >= 37) throw std::runtime_error(std::to_string(index));
  };
  CHECK_THROWS_WITH(team.run(500, fail_from_37), "37");

  std::vector<int> runs(500);
  team.run(runs.size(), [&](std::size_t index, std::size_t member) {
    runs[index] += member < team.size() ? 1 : 100;
  });
  CHECK(runs == std::vector(500, 1));
}
