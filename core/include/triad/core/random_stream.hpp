// Random streams as pure functions of (seed, position), so that a replay needs no saved state.
// The generator is SplitMix64 (Steele, Lea and Flood, OOPSLA 2014).
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <triad/core/lanes.hpp>
#include <triad/core/strata.hpp>

namespace triad::detail {

inline constexpr std::uint64_t golden_gamma = 0x9e3779b97f4a7c15;

/// SplitMix64's output function, on one word or a register of them.
template <class Word>
TRIAD_INLINE constexpr Word scramble(Word z) {
  z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31U);
}

/// The top 52 bits as a number in [2^-53, 1 - 2^-53]: never 0 or 1, where quantiles are infinite.
template <class Real, class Word>
TRIAD_INLINE Real to_unit_interval(Word bits) {
  return std::bit_cast<Real>((bits >> 12U) | 0x3ff0000000000000U) - (1 - 0x1p-53);
}

/// The uniform that a word stands for. Every draw and every coin of an estimator comes from here.
template <Single S>
TRIAD_INLINE S uniform_from(std::uint64_t word) {
  return to_unit_interval<double>(word);
}

/// One stream in each lane of `V`. They are independent, unless their strata are shared.
template <Lanes V>
class RandomStream {
 public:
  using Seeds = std::array<std::uint64_t, lane_count<V>>;

  RandomStream() = default;
  explicit RandomStream(std::uint64_t seed)
    requires(!is_pack<V>)
      : seeds_{seed} {}
  TRIAD_INLINE RandomStream(const std::uint64_t* seeds, Strata strata) : strata_(strata) {
    std::memcpy(seeds_.data(), seeds, sizeof seeds_);
  }

  /// Lane i is sample `first + i`, which has `parent`'s substream for the first of its block.
  TRIAD_INLINE RandomStream(const RandomStream<double>& parent, std::uint64_t first,
                            Strata strata = {})
      : strata_(strata) {
    const std::uint64_t seed = parent.seeds()[0];
    if constexpr (is_pack<V>) {
      fill([&](std::size_t lane) { return derive(seed, first - strata.first + lane); },
           [&](std::size_t i) TRIAD_INLINE_LAMBDA {
             return derive(seed, simd::to_words<simd::Words>(lane_numbers<V>().part(i)) + first);
           });
    } else {
      seeds_[0] = derive(seed, first - strata.first);
    }
  }

  [[nodiscard]] const Seeds& seeds() const { return seeds_; }
  [[nodiscard]] Strata strata() const { return strata_; }

  /// A stream in place of the first lane's, that its block does not share.
  [[nodiscard]] RandomStream<double> unshared() const { return RandomStream<double>(own_seed()); }

  /// The first lane's word at `position`.
  [[nodiscard]] std::uint64_t bits(std::uint64_t position) const {
    const std::uint64_t word = scramble(seeds_[0] + offset(position));
    return word ^ patterns_for(word)[strata_.first];
  }

  [[nodiscard]] TRIAD_INLINE V uniform(std::uint64_t position) const {
    if constexpr (is_pack<V>) {
      if (!strata_.shared) return independent_uniform(position);
      return V(std::in_place, [&](std::size_t i) TRIAD_INLINE_LAMBDA {
        const std::uint64_t word = scramble(seeds_[block_of(i)] + offset(position));
        return to_unit_interval<simd::Register>(word ^ part_of(patterns_for(word), i));
      });
    } else {
      return uniform_from<V>(bits(position));
    }
  }

  /// A uniform for each pair of whole numbers, which may differ from lane to lane. It is not
  /// stratified.
  [[nodiscard]] TRIAD_INLINE V uniform(const V& a, const V& b) const {
    const auto word = []<class Word, class Real>(Word seed, Real x, Real y) TRIAD_INLINE_LAMBDA {
      const Word offset =
          ((simd::to_words<Word>(x) << 32U) + simd::to_words<Word>(y)) * golden_gamma;
      return scramble(seed + offset);
    };
    if constexpr (is_pack<V>) {
      return TRIAD_BY_REGISTER(
          V, to_unit_interval<simd::Register>(word(own_seeds(i), a.part(i), b.part(i))));
    } else {
      return uniform_from<V>(word(own_seed(), rounded(a), rounded(b)));
    }
  }

  /// A stream unrelated to this one and to its other substreams.
  [[nodiscard]] RandomStream substream(std::uint64_t name) const {
    RandomStream stream;
    stream.strata_ = strata_;
    if constexpr (is_pack<V>) {
      stream.fill([&](std::size_t lane) { return derive(seeds_[lane], name); },
                  [&](std::size_t i) TRIAD_INLINE_LAMBDA { return derive(words(i), name); });
    } else {
      stream.seeds_[0] = derive(seeds_[0], name);
    }
    return stream;
  }

 private:
  TRIAD_INLINE static auto offset(auto position) { return (position + 1) * golden_gamma; }

  // The mask keeps the seeds of substreams apart from the parent's own output.
  TRIAD_INLINE static auto derive(auto seed, auto name) {
    return scramble((seed ^ 0x6a09e667f3bcc908U) + offset(name));
  }

  /// The first lane of the block that a register is in.
  static constexpr std::size_t block_of(std::size_t part) {
    return part * simd::width / block_size * block_size;
  }

  TRIAD_INLINE static simd::Words load_words(const std::uint64_t* from) {
    simd::Words words;
    std::memcpy(&words, from, sizeof words);
    return words;
  }

  [[nodiscard]] TRIAD_INLINE simd::Words words(std::size_t part) const {
    return load_words(&seeds_[part * simd::width]);
  }

  [[nodiscard]] TRIAD_INLINE simd::Words part_of(const Patterns& patterns, std::size_t part) const {
    const std::size_t first = lane_count<V> < block_size ? strata_.first : 0;
    return load_words(&patterns[first + part * simd::width % block_size]);
  }

  [[nodiscard]] std::uint64_t own_seed() const {
    return seeds_[0] ^ pattern_table[0][strata_.first];
  }
  [[nodiscard]] TRIAD_INLINE simd::Words own_seeds(std::size_t part) const {
    return strata_.shared ? words(part) ^ part_of(pattern_table[0], part) : words(part);
  }

  [[nodiscard, gnu::noinline]] V independent_uniform(std::uint64_t position) const {
    return TRIAD_BY_REGISTER(
        V, to_unit_interval<simd::Register>(scramble(words(i) + offset(position))));
  }

  TRIAD_INLINE void fill(const auto& of_block, const auto& of_part) {
    std::uint64_t shared = 0;
    V::each([&](std::size_t i) TRIAD_INLINE_LAMBDA {
      if (strata_.shared && block_of(i) == i * simd::width) shared = of_block(block_of(i));
      const simd::Words part = strata_.shared ? shared + simd::Words{} : of_part(i);
      std::memcpy(&seeds_[i * simd::width], &part, sizeof part);
    });
  }

  Seeds seeds_{};
  Strata strata_;
};

}  // namespace triad::detail
