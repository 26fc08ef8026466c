#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <boost/align/aligned_allocator.hpp>

#include <triad/core/lanes.hpp>

namespace triad::detail {

/// Starts on a cache line, so that packs do not straddle two.
template <class T>
using AlignedVector = std::vector<T, boost::alignment::aligned_allocator<T, 64>>;

/// What a result must say of the runs behind it.
struct Remarks {
  bool biased = false;
  bool users_score = false;

  void add(const Remarks& other) {
    biased |= other.biased;
    users_score |= other.users_score;
  }
};

[[noreturn]] void throw_uneven_results(std::size_t first, std::size_t second);
[[noreturn]] void throw_foreign_delta();

/// Samples side by side: a row of values and one of derivatives for each result of the program, and
/// one row of scores.
template <Single S>
class BasicSamples {
 public:
  Remarks remarks;

  void reshape(std::size_t results, std::size_t count) {
    results_ = results;
    count_ = count;
    cells_.resize((2 * results + 1) * count);
  }

  [[nodiscard]] std::size_t results() const { return results_; }
  [[nodiscard]] std::size_t count() const { return count_; }

  S* scores() { return cells_.data(); }
  S* values(std::size_t result) { return scores() + (2 * result + 1) * count_; }
  S* derivatives(std::size_t result) { return values(result) + count_; }
  [[nodiscard]] const S* scores() const { return cells_.data(); }
  [[nodiscard]] const S* values(std::size_t result) const {
    return scores() + (2 * result + 1) * count_;
  }
  [[nodiscard]] const S* derivatives(std::size_t result) const { return values(result) + count_; }

  void require_results(std::size_t results) const {
    if (results != results_) throw_uneven_results(results_, results);
  }

  /// Copies in as much of `batch` as fits from sample `at` on.
  void place(const BasicSamples& batch, std::size_t at) {
    require_results(batch.results_);
    remarks.add(batch.remarks);
    const std::size_t count = std::min(batch.count_, count_ - at);
    for (std::size_t row = 0; row <= 2 * results_; ++row) {
      std::copy_n(&batch.cells_[row * batch.count_], count, &cells_[row * count_ + at]);
    }
  }

 private:
  std::size_t results_ = 0;
  std::size_t count_ = 0;
  AlignedVector<S> cells_;
};

using Samples = BasicSamples<double>;

}  // namespace triad::detail
