#include <triad/core/strata.hpp>

#include <numeric>
#include <utility>

#include <triad/core/random_stream.hpp>

namespace triad::detail {
namespace {

/// In the field of 16 elements.
constexpr std::uint64_t field_product(std::uint64_t a, std::uint64_t b) {
  std::uint64_t product = 0;
  for (; b != 0; b >>= 1U) {
    product ^= (b & 1U) * a;
    a = (a << 1U) ^ (a >> 3U) * 0b10011U;
  }
  return product;
}

// The top four bits run through the 15 multiples of an order of the strata. Any two samples then
// differ by each amount equally often, so two draws' strata are independent of each other.
constexpr auto make_patterns() {
  std::remove_const_t<decltype(pattern_table)> table{};
  std::uint64_t position = 0;
  const auto next_word = [&] { return scramble(++position * golden_gamma); };
  Patterns order{};
  std::ranges::iota(order, 0);
  for (std::size_t row = 0; row < table.size(); ++row) {
    const std::uint64_t factor = 1 + row % (block_size - 1);
    for (std::size_t i = 1; i < block_size && factor == 1; ++i)
      std::swap(order[i], order[1 + next_word() % i]);
    for (std::size_t i = 1; i < block_size; ++i)
      table[row][i] = field_product(factor, order[i]) << 60U | next_word() >> 16U << 12U;
  }
  return table;
}

}  // namespace

alignas(64) constinit const std::array<Patterns, 60> pattern_table = make_patterns();

}  // namespace triad::detail
