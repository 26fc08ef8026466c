// Stratified samples come in blocks that share one stream of words. Each sample flips the bits of a
// word by a pattern of its own, which leaves the word uniform: alone, it is an ordinary sample.
// Together, the uniforms of a block fall one in each sixteenth of (0, 1), as in a Latin hypercube.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace triad::detail {

inline constexpr std::size_t block_size = 16;

/// Where the samples of a run stand in their blocks. Stratum 0 flips nothing, so an independent
/// sample is the first of a block of its own.
struct Strata {
  std::uint32_t first = 0;  ///< That of the first lane.
  bool shared = false;      ///< Whether the other lanes follow it through the blocks.

  [[nodiscard]] Strata after(std::uint64_t samples) const {
    return {static_cast<std::uint32_t>(shared ? (first + samples) % block_size : first), shared};
  }
};

using Patterns = std::array<std::uint64_t, block_size>;

alignas(64) extern const std::array<Patterns, 60> pattern_table;

/// The patterns for a word, chosen by its low 12 bits, which they keep and which no uniform uses.
inline const Patterns& patterns_for(std::uint64_t word) {
  return pattern_table[(word & 0xfffU) * pattern_table.size() >> 12U];
}

}  // namespace triad::detail
