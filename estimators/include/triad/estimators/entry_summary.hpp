#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <triad/core/moments.hpp>
#include <triad/core/strata.hpp>

namespace triad::detail {

/// The most samples in a chunk, but for those of a last, short block.
inline constexpr std::size_t largest_chunk = 1024;

/// The variance that samples have shown, with an allowance for odd ones that did not turn up.
/// `tamed` is the variance of a single sample that strata or controls have taken out.
double allowing_for_unseen(double seen, double tamed, std::int64_t samples);

/// The moments of one result's value, derivative + (value - baseline) · score, and score. Each
/// stratified sample counts as the mean of its block.
struct Summary {
  enum Quantity : std::size_t { value, derivative, score, quantity_count };

  Moments<quantity_count> moments;
  double baseline = 0;
  double block = 1;
  std::array<double, quantity_count> within_blocks = {};  ///< Sums of squares.

  /// A baseline among the values avoids cancellation, and is changed to the method's own at the
  /// end.
  template <Lanes V>
  static Summary of(const double* values, const double* derivatives, const double* scores,
                    std::size_t count) {
    const double first = values[0];
    const auto weigh_score = [first](auto& x) TRIAD_INLINE_LAMBDA {
      x[derivative] = multiply_add(x[value] - first, x[score], x[derivative]);
    };
    return {Moments<quantity_count>::of<V>({values, derivatives, scores}, count, weigh_score),
            first};
  }

  /// The same for one block or more.
  template <Lanes V>
  static Summary of_blocks(const double* values, const double* derivatives, const double* scores,
                           std::size_t count) {
    using Block = Pack<block_size>;
    const std::size_t blocks = count / block_size;
    std::array<std::array<double, largest_chunk / block_size>, quantity_count> means{};
    std::array<Block, quantity_count> squares{0.0, 0.0, 0.0};
    // About the first lane, so that a constant is exactly its own mean.
    const auto mean_of = [](const Block& x) TRIAD_INLINE_LAMBDA {
      return lane_of(x, 0) + sum_of_lanes(x - lane_of(x, 0)) / block_size;
    };
    const auto pool = [&](Quantity i, std::size_t b, const Block& x) TRIAD_INLINE_LAMBDA {
      const Block deviation = x - (means[i][b] = mean_of(x));
      squares[i] = multiply_add(deviation, deviation, squares[i]);
      return deviation;
    };
    for (std::size_t b = 0; b < blocks; ++b) {
      const Block own_scores = Block::load(scores + b * block_size);
      const Block deviations = pool(value, b, Block::load(values + b * block_size));
      pool(derivative, b,
           multiply_add(deviations, own_scores, Block::load(derivatives + b * block_size)));
      if (any(own_scores != 0.0)) pool(score, b, own_scores);
    }
    Summary summary =
        of<V>(means[value].data(), means[derivative].data(), means[score].data(), blocks);
    summary.moments.repeat(block_size);
    summary.block = block_size;
    std::ranges::transform(squares, summary.within_blocks.begin(),
                           [](const Block& x) { return sum_of_lanes(x); });
    if (const std::size_t done = blocks * block_size; done < count)
      summary.add_short_block(values + done, derivatives + done, scores + done, count - done);
    return summary;
  }

  void rebase(double to) {
    moments.shear(derivative, score, baseline - to);
    baseline = to;
  }

  /// Takes in the samples of another chunk.
  void merge(Summary other);

  /// The covariance of two means, times the number of samples.
  [[nodiscard]] double covariance(Quantity i, Quantity j) const;

  /// The same for one mean. It allows for what stratified samples may have missed.
  [[nodiscard]] double variance(Quantity i) const;

  /// That of single values, however they were sampled.
  [[nodiscard]] double variance_of_values() const;

 private:
  void add_short_block(const double* values, const double* derivatives, const double* scores,
                       std::size_t count);
};

}  // namespace triad::detail
