// Deals a pass's chunks to threads and ranks, and merges their summaries in order.
#include <algorithm>
#include <exception>
#include <functional>
#include <utility>

#include <triad/estimators/summary.hpp>

#include "call.hpp"
#include "exchange.hpp"
#include "tally.hpp"

namespace triad::detail {
namespace {

// Summaries wait to be merged a wave at a time, so memory does not grow with the samples.
class Waves {
 public:
  Waves(const Options& options, std::int64_t chunk, ThreadTeam& team, const MakeWorker& make_worker)
      : options_(options), chunk_(chunk), team_(team), make_worker_(make_worker) {}

  /// Adds all chunks, or those before the first that was cancelled.
  void fill(Tally& tally) {
    for (; start_ < in_whole_blocks_; start_ += chunk_ * std::ssize(wave_)) {
      wave_.resize(next_size(tally.bulk()));
      for (Summaries& summaries : wave_) summaries.entries.clear();
      if (ranks_ == nullptr) {
        compute(0, 1);
      } else {
        compute_together();
      }
      for (Summaries& summaries : wave_) {
        if (summaries.entries.empty()) return;
        tally.add(summaries);
      }
    }
  }

  /// The least that gives an estimate, whatever was cancelled.
  Summaries first_two() {
    Summaries summaries;
    team_.run(1,
              [&](std::size_t /*index*/, std::size_t member) { worker(member)(0, 2, summaries); });
    return summaries;
  }

 private:
  [[nodiscard]] std::size_t next_size(std::size_t bulk) const {
    const std::size_t each = bulk == 0 ? 2 : std::clamp<std::size_t>(65'536 / bulk, 2, 512);
    // Ranks may have different numbers of cores, but must agree on this.
    const auto threads = static_cast<std::size_t>(options_.threads == 0 ? 16 : options_.threads);
    const std::size_t workers =
        ranks_ == nullptr ? team_.size() : ranks_->size() * std::min<std::size_t>(threads, 64);
    return std::min(each * workers,
                    static_cast<std::size_t>((in_whole_blocks_ - start_ + chunk_ - 1) / chunk_));
  }

  ChunkWorker& worker(std::size_t member) {
    if (!workers_[member]) workers_[member] = make_worker_(member);
    return workers_[member];
  }

  void compute(std::size_t rank, std::size_t ranks) {
    const auto task = [&](std::size_t own, std::size_t member) {
      if (options_.cancel.stop_requested()) return;
      const std::size_t index = own * ranks + rank;
      const std::int64_t first = start_ + static_cast<std::int64_t>(index) * chunk_;
      // The last chunk takes a short block along.
      const std::int64_t count =
          first + chunk_ < in_whole_blocks_ ? chunk_ : options_.samples - first;
      try {
        worker(member)(first, static_cast<std::size_t>(count), wave_[index]);
        if (call_ != nullptr)
          call_->meter.advance(static_cast<double>(count) * static_cast<double>(ranks) /
                               call_->passes);
      } catch (const Cancelled&) {
        wave_[index].entries.clear();
      } catch (...) {
        wave_[index].entries.clear();
        throw;
      }
    };
    // By reference, since a copy would be allocated for each wave.
    team_.run((wave_.size() + ranks - 1 - rank) / ranks, std::cref(task));
  }

  void compute_together() {
    std::exception_ptr error;
    try {
      compute(ranks_->rank(), ranks_->size());
    } catch (...) {
      error = std::current_exception();
    }
    std::uint64_t hash = call_->hash;
    for (const std::int64_t setting : std::initializer_list<std::int64_t>{
             options_.seed, options_.samples, std::to_underlying(options_.method), options_.slots,
             options_.keep_samples ? 1 : 0, options_.textbook ? 1 : 0, options_.covariance_limit,
             block_of(options_), start_, chunk_, std::ssize(wave_)})
      hash = extend_hash(hash, static_cast<std::uint64_t>(setting));
    share_wave(*ranks_, hash, wave_, error);
  }

  const Options& options_;
  std::int64_t chunk_;
  ThreadTeam& team_;
  const MakeWorker& make_worker_;
  Call* call_ = Call::current;
  Ranks* ranks_ = call_ == nullptr ? nullptr : call_->ranks;
  std::vector<ChunkWorker> workers_{team_.size()};
  std::vector<Summaries> wave_;
  std::int64_t start_ = 0;
  std::int64_t in_whole_blocks_ = options_.samples - options_.samples % block_of(options_);

  // A call made by a sample, or by a callback, stands alone.
  ScopedValue<Call*> outside_call_{Call::current, nullptr};
  ScopedValue<Ranks*> outside_ranks_{joined_ranks, nullptr};
};

}  // namespace

std::int64_t chunk_size(const Options& options, std::size_t lanes, std::int64_t work_per_sample,
                        std::size_t entries) {
  const auto width = std::max(static_cast<std::int64_t>(lanes), block_of(options));
  std::int64_t wanted =
      std::min({std::int64_t{largest_chunk}, 32'768 / (work_per_sample + 1), options.samples / 16});
  if (const auto rows = static_cast<std::int64_t>(entries); rows > 16 + work_per_sample / 64) {
    // Rows a power of two apart would share their places in the cache.
    wanted =
        std::min({std::int64_t{120}, (1 << 17) / rows + 24, std::max(wanted, options.samples / 2)});
  }
  return std::max(wanted / width, std::int64_t{1}) * width;
}

Estimates estimate_in_chunks(const Options& options, std::int64_t chunk, ThreadTeam& team,
                             const MakeWorker& make_worker, std::span<const KeptBaseline> kept) {
  Waves waves(options, chunk, team, make_worker);
  Tally tally(options);
  waves.fill(tally);
  if (tally.samples() >= 2 * block_of(options)) return tally.estimates(kept);

  Tally least(options);
  Summaries two = waves.first_two();
  least.add(two);
  return least.estimates(kept);
}

}  // namespace triad::detail
