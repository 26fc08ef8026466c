#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include <triad/core/random_stream.hpp>

#include "catch.hpp"

using triad::SamplePack;
using triad::detail::RandomStream;

TEST_CASE("a stream is SplitMix64") {
  // The reference implementation's output for this seed.
  constexpr std::array<std::uint64_t, 5> known{6457827717110365317U, 3203168211198807973U,
                                               9817491932198370423U, 4593380528125082431U,
                                               16408922859458223821U};
  const RandomStream<double> stream(std::uint64_t{1234567});
  for (std::size_t i = 0; i < known.size(); ++i) CHECK(stream.bits(i) == known[i]);
}

TEST_CASE("uniforms stop short of 0 and 1") {
  CHECK(triad::detail::to_unit_interval<double>(std::uint64_t{0}) == 0x1p-53);
  CHECK(triad::detail::to_unit_interval<double>(~std::uint64_t{0}) == 1 - 0x1p-53);
}

TEST_CASE("each lane draws what its sample draws as a scalar") {
  const RandomStream<double> root(std::uint64_t{7});
  const auto packed = RandomStream<SamplePack>(root, 100).substream(3);
  const auto numbers = triad::detail::lane_numbers<SamplePack>();
  for (std::size_t lane = 0; lane < triad::lane_count<SamplePack>; ++lane) {
    const auto alone = root.substream(100 + lane).substream(3);
    CHECK(triad::detail::to_array(packed.uniform(9))[lane] == alone.uniform(9));
    CHECK(triad::detail::to_array(packed.uniform(numbers, 40.0))[lane] ==
          alone.uniform(static_cast<double>(lane), 40.0));
  }
}

TEST_CASE("neighbouring samples, positions and substreams are jointly uniform") {
  const RandomStream<double> root(std::uint64_t{0});
  constexpr int count = 256'000;
  std::array<double, 256> cells{};
  for (std::uint64_t i = 0; i < count; ++i) {
    const auto sample = root.substream(2 * i);
    std::size_t cell = 0;
    for (const double u : {sample.uniform(0), sample.uniform(1), sample.substream(0).uniform(0),
                           root.substream(2 * i + 1).uniform(0)}) {
      cell = 4 * cell + static_cast<std::size_t>(4 * u);
    }
    ++cells[cell];
  }
  double chi_squared = 0;
  for (const double seen : cells)
    chi_squared += std::pow(seen - count / 256.0, 2) / (count / 256.0);
  CHECK(std::abs(chi_squared - 255) < 4.5 * std::sqrt(2 * 255));
}

TEST_CASE("a stratified lane draws what its sample draws as a scalar") {
  using triad::detail::Strata;
  const RandomStream<double> root(std::uint64_t{7});
  const auto numbers = triad::detail::lane_numbers<SamplePack>();
  constexpr Strata start{.shared = true};
  for (std::size_t first = 0; first < 64; first += triad::lane_count<SamplePack>) {
    const auto packed = RandomStream<SamplePack>(root, 5 + first, start.after(first)).substream(3);
    for (std::size_t lane = 0; lane < triad::lane_count<SamplePack>; ++lane) {
      const auto alone =
          RandomStream<double>(root, 5 + first + lane, start.after(first + lane)).substream(3);
      CHECK(triad::detail::to_array(packed.uniform(9))[lane] == alone.uniform(9));
      CHECK(triad::detail::to_array(packed.uniform(numbers, 40.0))[lane] ==
            alone.uniform(static_cast<double>(lane), 40.0));
    }
  }
}

TEST_CASE("a block covers each sixteenth once, and each of its samples is uniform") {
  const RandomStream<double> root(std::uint64_t{1});
  constexpr std::uint64_t draws = 25'600;
  std::array<std::array<double, 256>, 16> cells{};
  bool covered = true;
  for (std::uint64_t position = 0; position < draws; ++position) {
    unsigned seen = 0;
    for (std::uint32_t stratum = 0; stratum < 16; ++stratum) {
      const double u = RandomStream<double>(root, stratum, {stratum, true}).uniform(position);
      seen |= 1U << static_cast<unsigned>(16 * u);
      ++cells[stratum][static_cast<std::size_t>(256 * u)];
    }
    covered = covered && seen == 0xffff;
  }
  CHECK(covered);
  for (const auto& of_stratum : cells) {
    double chi_squared = 0;
    for (const double seen : of_stratum) chi_squared += std::pow(seen - 100, 2) / 100;
    CHECK(std::abs(chi_squared - 255) < 4.5 * std::sqrt(2 * 255));
  }
}
