#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include <triad/core/lanes.hpp>

namespace triad::detail {

/// One cell for each lane of V, in a ring of rows that has a column for each lane. Access is lane
/// by lane: the gather and scatter instructions are no faster, and on some processors slower.
template <Lanes V>
class RingCells {
 public:
  /// `rows` is a power of two. Any row numbers are safe; whole ones below 2^52 wrap around.
  TRIAD_INLINE RingCells(LaneOf<V>* ring, std::uint64_t rows, const V& row_numbers) : ring_(ring) {
    if constexpr (is_pack<V>) {
      V::each([&](std::size_t i) TRIAD_INLINE_LAMBDA {
        const auto starts =
            (simd::to_words<simd::Words>(row_numbers.part(i)) & (rows - 1)) * lane_count<V>;
        std::memcpy(&starts_[i * simd::width], &starts, sizeof starts);
      });
    } else {
      starts_[0] = simd::to_words<std::uint64_t>(rounded(row_numbers)) & (rows - 1);
    }
  }

  [[nodiscard]] TRIAD_INLINE V load() const {
    if constexpr (is_pack<V>) {
      return TRIAD_BY_REGISTER(V, gather(i * simd::width, std::make_index_sequence<simd::width>()));
    } else {
      return cell(0);
    }
  }

  TRIAD_INLINE void store(const V& x) const {
    const auto lanes = to_array(x);
    simd::unroll(std::make_index_sequence<lane_count<V>>(),
                 [&](std::size_t lane) TRIAD_INLINE_LAMBDA { cell(lane) = lanes[lane]; });
  }

 private:
  [[nodiscard]] TRIAD_INLINE LaneOf<V>& cell(std::size_t lane) const {
    return ring_[starts_[lane] + lane];
  }

  template <std::size_t... I>
  [[nodiscard]] TRIAD_INLINE auto gather(std::size_t first,
                                         std::index_sequence<I...> /*lanes*/) const {
    return std::bit_cast<simd::Register>(
        simd::Words{std::bit_cast<std::uint64_t>(cell(first + I))...});
  }

  LaneOf<V>* ring_;
  std::array<std::uint64_t, lane_count<V>> starts_;
};

}  // namespace triad::detail
