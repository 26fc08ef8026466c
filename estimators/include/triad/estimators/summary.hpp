// From samples to estimates, in chunks that threads share. The order of summation depends on the
// chunks alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include <triad/core/moments.hpp>
#include <triad/estimators/estimate.hpp>
#include <triad/estimators/samples.hpp>

namespace triad::detail {

/// The moments of one result's value, derivative + (value - baseline) · score, and score.
struct Summary {
  enum Quantity : std::size_t { value, derivative, score, quantity_count };

  Moments<quantity_count> moments;
  double baseline = 0;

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

  void rebase(double to) {
    moments.shear(derivative, score, baseline - to);
    baseline = to;
  }
};

/// `Summary::of` in the lanes of the file that asks, which may be wider than the library's.
using Summarise = decltype(&Summary::of<double>);

struct Summaries {
  std::vector<Summary> entries;
  Remarks remarks;
};

/// Summarises the samples from `first` on. Each thread has its own.
using ChunkWorker = std::function<void(std::int64_t first, std::size_t count, Summaries& out)>;

/// Refuses a score whose mean is not 0.
void check_score(const Summary& summary);

/// The samples in a chunk: whole batches of `lanes`, and fewer where each is much work.
std::int64_t chunk_size(const Options& options, std::size_t lanes, std::int64_t work_per_sample);

/// An estimate for each entry of the workers' summaries.
std::vector<Estimate> estimate_in_chunks(const Options& options, std::int64_t chunk,
                                         const std::function<ChunkWorker()>& make_worker);

}  // namespace triad::detail
