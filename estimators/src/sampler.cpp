#include "sampler.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <fmt/format.h>

#include <triad/core/error.hpp>

#include "replay.hpp"

namespace triad::detail {
namespace {

bool all_finite(const Sample& sample) {
  return std::isfinite(sample.value) && std::isfinite(sample.derivative) &&
         std::isfinite(sample.score);
}

[[noreturn]] void throw_not_finite(const Sample& sample) {
  if (!std::isfinite(sample.value)) {
    throw ProgramError(
        fmt::format("the program returned {}, but must return a finite number", sample.value));
  }
  throw ProgramError(fmt::format(
      "a sample of the derivative is {}: either the program has no finite slope here, as sqrt has "
      "none at 0, or its result is not finite when one discrete draw falls differently",
      sample.derivative + sample.score));
}

}  // namespace

Sampler::Sampler(const Job& job, Purpose purpose)
    : job_(job),
      purpose_(purpose),
      request_(job.request(purpose)),
      scalar_(job.scalar_kind().make()) {}

Runner& Sampler::replayer() {
  if (!replayer_) replayer_ = job_.program.dual.make();
  return *replayer_;
}

bool Sampler::run(Runner& runner, std::span<Sample> samples) {
  if (job_.uses_differences()) return run_differences(runner, samples);
  runner.run(request_, samples.data());
  return !runner.state.lanes_abandoned();
}

bool Sampler::run_differences(Runner& runner, std::span<Sample> samples) {
  RunRequest above = request_;
  RunRequest below = request_;
  above.parameter += job_.options.step;
  below.parameter -= job_.options.step;
  if (job_.options.method == Method::finite_difference_independent)
    below.samples = below.samples.substream(~std::uint64_t{0});

  below_.resize(samples.size());
  runner.run(below, below_.data());
  if (runner.state.lanes_abandoned()) return false;
  runner.run(above, samples.data());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] = {(samples[i].value + below_[i].value) / 2,
                  (samples[i].value - below_[i].value) / (above.parameter - below.parameter)};
  }
  return !runner.state.lanes_abandoned();
}

// Throws the program's own error if it also fails at the parameter itself.
void Sampler::refuse_step_if_at_fault(std::uint64_t index, const Error& error) {
  if (!std::isfinite(plain_value(index))) return;
  throw Refusal(
      fmt::format("the program fails a step of {} from the parameter: {}. Use a smaller step, or "
                  "Method::triples",
                  job_.options.step, error.what()));
}

Sample Sampler::one(std::uint64_t index, Snapshot* snapshot) {
  request_.first = index;
  const ScopedValue scope(request_.snapshot, snapshot);
  Sample sample;
  try {
    run(*scalar_, {&sample, 1});
    steps_ += scalar_->state.trail.steps_taken();
    if (job_.uses_triples()) steps_ += add_replays(*scalar_, replayer(), request_, sample);
    if (!all_finite(sample)) throw_not_finite(sample);
  } catch (const Refusal&) {
    throw;
  } catch (Error& error) {
    if (job_.uses_differences()) refuse_step_if_at_fault(index, error);
    error.add_context(fmt::format("in {}sample {} of seed {}",
                                  purpose_ == Purpose::pilot ? "pilot " : "", index,
                                  job_.options.seed));
    throw;
  }
  return sample;
}

std::span<const Sample> Sampler::in_lanes(std::uint64_t first) {
  if (!lanes_) {
    lanes_ = job_.lane_kind().make();
    batch_.resize(job_.lane_kind().lanes);
  }
  request_.first = first;
  try {
    if (run(*lanes_, batch_) && std::all_of(batch_.begin(), batch_.end(), all_finite))
      return batch_;
  } catch (...) {
    // The scalar reruns tell whether the error is real, and in which sample.
  }
  return {};
}

// The reruns use the streams, slots and coins that the lanes did, so they give the samples that the
// lanes would have. Fresh ones would bias the estimate towards samples on which lanes agree.
void Sampler::fill(std::uint64_t first, std::span<Sample> samples, bool try_lanes) {
  const std::size_t width = try_lanes ? job_.lane_kind().lanes : samples.size();
  for (std::size_t start = 0; start < samples.size(); start += width) {
    const auto batch = try_lanes ? in_lanes(first + start) : std::span<const Sample>();
    for (std::size_t i = start; i < std::min(start + width, samples.size()); ++i) {
      samples[i] = batch.empty() ? one(first + i) : batch[i - start];
    }
  }
}

double Sampler::plain_value(std::uint64_t index) {
  RunRequest plain = request_;
  plain.mode = DrawMode::plain;
  plain.delta = 0;
  plain.first = index;
  Sample sample;
  replayer().run(plain, &sample);
  return sample.value;
}

}  // namespace triad::detail
