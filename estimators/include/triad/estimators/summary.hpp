// From samples to estimates, in chunks that threads share. The order of summation depends on the
// chunks alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <triad/core/covariance.hpp>
#include <triad/core/parallel.hpp>
#include <triad/estimators/entry_summary.hpp>
#include <triad/estimators/estimate.hpp>
#include <triad/estimators/samples.hpp>

namespace triad::detail {

struct Summaries {
  std::vector<Summary> entries;  ///< Those of all results for one direction, then for the next.
  std::size_t results = 0;
  Covariance covariance;  ///< Of the results, if there are several and not too many.
  Remarks remarks;
  std::vector<double> kept;  ///< If asked for, a row for each quantity of each entry.

  /// Takes all but the entries from the samples, and has none of those yet.
  template <Lanes V>
  void describe(const Samples& samples, const Options& options) {
    entries.clear();
    kept.clear();
    results = samples.results();
    remarks = samples.remarks;
    if (results > 1 && std::cmp_less_equal(results, options.covariance_limit))
      covariance.assign<V>(samples.values(0), results, samples.count());
  }

  template <Lanes V>
  const Summary& add_entry(const double* values, const double* derivatives, const double* scores,
                           std::size_t count, const Options& options) {
    if (options.keep_samples) keep(values, derivatives, scores, count);
    // A cancelled call may have less than a block.
    const bool in_blocks = block_of(options) > 1 && count >= block_size;
    return entries.emplace_back(in_blocks
                                    ? Summary::of_blocks<V>(values, derivatives, scores, count)
                                    : Summary::of<V>(values, derivatives, scores, count));
  }

  void keep(const double* values, const double* derivatives, const double* scores,
            std::size_t count);
};

template <Lanes V>
void summarise(const Samples& samples, const Options& options, Summaries& out) {
  out.describe<V>(samples, options);
  out.entries.reserve(samples.results() * samples.directions());
  for (std::size_t j = 0; j < samples.directions(); ++j) {
    for (std::size_t i = 0; i < samples.results(); ++i) {
      out.add_entry<V>(samples.values(i), samples.derivatives(i, j), samples.scores(j),
                       samples.count(), options);
    }
  }
}

/// `summarise` in the lanes of the file that asks, which may be wider than the library's.
using Summarise = decltype(&summarise<double>);

/// REINFORCE's baseline for a result is this value, from earlier samples, for `share` of it, and
/// the mean of the other samples for the rest.
struct KeptBaseline {
  double value = 0;
  double share = 0;
};

struct Estimates {
  std::vector<Estimate> entries;  ///< In the order of the summaries.
  std::size_t results = 0;
  std::vector<double> covariances;
  Remarks remarks;
  std::vector<double> value_variance_errors = {};  ///< Only under `Until::of_value`.
  std::int64_t steps_per_sample = 0;

  /// Adds the directions of another pass over the same samples.
  void append(Estimates more);
};

/// Summarises the samples from `first` on. Each thread has its own.
using ChunkWorker = std::function<void(std::int64_t first, std::size_t count, Summaries& out)>;
using MakeWorker = std::function<ChunkWorker(std::size_t member)>;

/// A worker may throw this once the call is cancelled, unless it was asked for just 2 samples.
struct Cancelled {};

/// Throws if so many samples of each entry are too many to keep.
void check_kept_size(std::int64_t samples, std::size_t entries);

/// Refuses a score whose mean is not 0.
void check_score(const Summary& summary);

/// The samples in a chunk: whole batches of `lanes`, fewer where each is much work, but enough to
/// be worth the merging of `entries` summaries.
std::int64_t chunk_size(const Options& options, std::size_t lanes, std::int64_t work_per_sample,
                        std::size_t entries);

/// An estimate for each entry of the workers' summaries.
Estimates estimate_in_chunks(const Options& options, std::int64_t chunk, ThreadTeam& team,
                             const MakeWorker& make_worker,
                             std::span<const KeptBaseline> kept = {});

/// The estimates from `count` samples, beginning with sample `first` of the call.
using TakeStage = std::function<Estimates(std::int64_t first, std::int64_t count)>;

/// How often a stage may have to go over its samples, for one parameter or a few at a time.
enum class Passes { one, several };

/// One call, with as many samples as the options ask for.
Estimates take_samples(const char* caller, const Options& options, Passes passes,
                       const TakeStage& take);

}  // namespace triad::detail
