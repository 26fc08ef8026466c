#include "sampler.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <mutex>

#include <fmt/format.h>

#include <triad/core/error.hpp>
#include <triad/estimators/replay.hpp>

namespace triad::detail {
namespace {

// A vector of numbers in lanes is large enough for glibc to return it to the system after every
// run, and faulting it in again takes ten times the run's own work. Freeing one larger block raises
// the size from which it does so: see mallopt(3).
void keep_freed_memory() {
  static std::once_flag once;
  std::call_once(once, [] {
    void* const volatile block = std::malloc(std::size_t{16} << 20U);
    std::free(block);
  });
}

void require_finite(const Samples& sample) {
  if (sample.results() == 0) throw ProgramError("the result is empty, but must hold a number");
  for (std::size_t i = 0; i < sample.results(); ++i) {
    if (!std::isfinite(*sample.values(i))) {
      throw ProgramError(fmt::format("the program returned {}, but must return a finite number",
                                     *sample.values(i)));
    }
    if (const double derivative = *sample.derivatives(i) + *sample.scores();
        !std::isfinite(derivative)) {
      throw ProgramError(fmt::format(
          "a sample of the derivative is {}: either the program has no finite slope here, as sqrt "
          "has none at 0, or its result is not finite when one discrete draw falls differently",
          derivative));
    }
  }
}

}  // namespace

Sampler::Sampler(const Job& job, Purpose purpose)
    : job_(job),
      purpose_(purpose),
      request_(job.request(purpose)),
      scalar_(job.scalar_kind().make()) {}

Runner<double>& Sampler::replayer() {
  if (!replayer_) replayer_ = job_.program.dual.make();
  return *replayer_;
}

bool Sampler::run(Runner<double>& runner) {
  if (job_.uses_differences()) return run_differences(runner);
  runner.run(request_);
  return !runner.state.lanes_abandoned();
}

bool Sampler::run_differences(Runner<double>& runner) {
  RunRequest<double> above = request_;
  RunRequest<double> below = request_;
  above.parameter += job_.options.step;
  below.parameter -= job_.options.step;
  if (job_.options.method == Method::finite_difference_independent)
    below.samples = below.samples.substream(~std::uint64_t{0});

  runner.run(below);
  if (runner.state.lanes_abandoned()) return false;
  below_ = runner.samples;
  runner.run(above);
  Samples& samples = runner.samples;
  samples.require_results(below_.results());
  for (std::size_t i = 0; i < samples.results(); ++i) {
    for (std::size_t lane = 0; lane < samples.count(); ++lane) {
      double& value = samples.values(i)[lane];
      const double lower = below_.values(i)[lane];
      samples.derivatives(i)[lane] = (value - lower) / (above.parameter - below.parameter);
      value = (value + lower) / 2;
    }
  }
  return !runner.state.lanes_abandoned();
}

// Throws the program's own error if it also fails at the parameter itself.
void Sampler::refuse_step_if_at_fault(std::uint64_t index, const Error& error) {
  const Samples& sample = plain(index);
  if (sample.results() == 0 || !std::isfinite(*sample.values(0))) return;
  throw Refusal(
      fmt::format("the program fails a step of {} from the parameter: {}. Use a smaller step, or "
                  "Method::triples",
                  job_.options.step, error.what()));
}

const Samples& Sampler::one(std::uint64_t index, Snapshot* snapshot) {
  request_.first = index;
  const ScopedValue scope(request_.snapshot, snapshot);
  try {
    run(*scalar_);
    steps_ += scalar_->state.trail.steps_taken();
    if (job_.uses_triples()) steps_ += add_replays(*scalar_, replayer(), request_);
    require_finite(scalar_->samples);
  } catch (const Refusal&) {
    throw;
  } catch (Error& error) {
    if (job_.uses_differences()) refuse_step_if_at_fault(index, error);
    error.add_context(fmt::format("in {}sample {} of seed {}",
                                  purpose_ == Purpose::pilot ? "pilot " : "", index,
                                  job_.options.seed));
    throw;
  }
  return scalar_->samples;
}

const Samples* Sampler::in_lanes(std::uint64_t first, std::size_t wanted) {
  const ScopedValue scope(request_.wanted, wanted);
  if (!lanes_) {
    keep_freed_memory();
    lanes_ = job_.lane_kind().make();
  }
  request_.first = first;
  try {
    if (run(*lanes_)) return &lanes_->samples;
  } catch (...) {
    // The scalar reruns tell whether the error is real, and in which sample.
  }
  return nullptr;
}

// The reruns use the streams, slots and coins that the lanes did, so they give the samples that the
// lanes would have. Fresh ones would bias the estimate towards samples on which lanes agree.
const Samples& Sampler::many(std::uint64_t first, std::size_t count, bool try_lanes) {
  const auto take = [&](const Samples& batch, std::size_t at) {
    if (at == 0) many_.reshape(batch.results(), count);
    many_.place(batch, at);
  };
  const std::size_t width = try_lanes ? job_.lane_kind().lanes : count;
  bool agreed = true;
  for (std::size_t start = 0; start < count;) {
    const Samples* const batch =
        try_lanes ? in_lanes(first + start, agreed ? count - start : 1) : nullptr;
    if (batch == nullptr) {
      agreed = false;
      for (const std::size_t end = std::min(start + width, count); start < end; ++start)
        take(one(first + start), start);
    } else if (start == 0 && batch->count() == count) {
      return *batch;
    } else {
      take(*batch, start);
      start += batch->count();
    }
  }
  return many_;
}

const Samples& Sampler::plain(std::uint64_t index) {
  RunRequest<double> request = request_;
  request.mode = DrawMode::plain;
  request.delta = 0;
  request.first = index;
  replayer().run(request);
  return replayer_->samples;
}

}  // namespace triad::detail
