#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <triad/core/error.hpp>
#include <triad/estimators/runner.hpp>

#include "job.hpp"

namespace triad::detail {

/// Computes a job's samples on one thread. Sample i depends on the seed, the purpose and i alone.
class Sampler {
 public:
  Sampler(const Job& job, Purpose purpose);

  /// One sample as a scalar, replays included.
  Sample one(std::uint64_t index, Snapshot* snapshot = nullptr);

  /// One sample for each lane, or none if they cannot be finished in lanes.
  std::span<const Sample> in_lanes(std::uint64_t first);

  /// Fills `samples` from `first` on, in lanes where allowed and possible.
  void fill(std::uint64_t first, std::span<Sample> samples, bool try_lanes);

  /// The value of a sample on numbers that carry no derivative.
  double plain_value(std::uint64_t index);

  /// The runner of the scalar samples, as the last one left it.
  Runner& scalar_runner() { return *scalar_; }

  /// The steps of all scalar runs so far.
  [[nodiscard]] std::int64_t steps() const { return steps_; }

 private:
  /// False if the lanes were abandoned.
  bool run(Runner& runner, std::span<Sample> samples);
  bool run_differences(Runner& runner, std::span<Sample> samples);
  void refuse_step_if_at_fault(std::uint64_t index, const Error& error);
  Runner& replayer();

  const Job& job_;
  Purpose purpose_;
  RunRequest request_;
  std::unique_ptr<Runner> scalar_;
  std::unique_ptr<Runner> lanes_;
  std::unique_ptr<Runner> replayer_;
  std::vector<Sample> batch_;
  std::vector<Sample> below_;
  std::int64_t steps_ = 0;
};

}  // namespace triad::detail
