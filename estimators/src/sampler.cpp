#include "sampler.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include <triad/core/error.hpp>
#include <triad/estimators/replay.hpp>
#include <triad/estimators/rerun.hpp>

#include "weighted_sums.hpp"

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

// These are fitted to timings of several models. Only their ratios matter.
constexpr double effort_of_replayed_step = 25;

double effort_of_run(const Job& job, const Runner<double>& runner) {
  const auto steps = static_cast<double>(runner.state.trail.steps_taken());
  const auto contests = static_cast<double>(runner.ledger.contests());
  const auto lanes = static_cast<double>(runner.samples.count());
  const double for_controls = job.controls.sites > 0 ? effort_with_controls : 1;
  if (lanes == 1)
    return for_controls * (steps * (job.lanes_carry_jumps() ? 62 : 50) + 45 * contests);
  const double for_tape = job.many.recording.sweep == Sweep::none ? 0 : 16;
  const double for_slots = job.lanes_carry_jumps() ? 1.6 * job.options.slots : 0;
  return for_controls * (lanes * steps * (3 + for_tape + for_slots) + 45 * contests);
}

// The sign of a NaN means nothing, and depends on the compiler.
double shown(double x) { return std::isnan(x) ? std::abs(x) : x; }

void require_finite(const Samples& sample) {
  if (sample.results() == 0) throw ProgramError("the result is empty, but must hold a number");
  for (std::size_t i = 0; i < sample.results(); ++i) {
    if (!std::isfinite(*sample.values(i))) {
      throw ProgramError(fmt::format("the program returned {}, but must return a finite number",
                                     shown(*sample.values(i))));
    }
  }
  const auto slopes = sample.slopes();
  if (const auto bad = std::ranges::find_if_not(slopes, [](double x) { return std::isfinite(x); });
      bad != slopes.end()) {
    throw ProgramError(fmt::format(
        "a sample of the derivative is {}: either the program has no finite slope here, as sqrt "
        "has none at 0, or its result is not finite when one discrete draw falls differently",
        shown(*bad)));
  }
}

}  // namespace

Runner<double>& Workspace::lanes_for(const Job& job) {
  auto& lanes = job.lanes_carry_jumps() ? triple_lanes : dual_lanes;
  if (!lanes) {
    keep_freed_memory();
    lanes = job.lane_kind().make();
  }
  return *lanes;
}

Sampler::Sampler(const Job& job, Purpose purpose, Workspace& workspace)
    : job_(job),
      purpose_(purpose),
      request_(job.request(purpose)),
      step_(job.uses_differences() ? job.step() : 0),
      strata_{.shared = block_of(job.options) > 1},
      space_(workspace),
      checks_weights_(job.checks_weights) {
  if (!space_.scalar) space_.scalar = job.scalar_kind().make();
  if (job.controls.steps > 0) request_.controls = &controls_.emplace(job.controls);
}

// Pilots may outnumber the samples, and must not ask the program for data beyond theirs.
void Sampler::go_to(std::uint64_t sample) {
  request_.first = job_.first_sample + sample;
  request_.strata = strata_.after(sample);
  request_.index = job_.first_sample + sample % static_cast<std::uint64_t>(job_.options.samples);
}

Runner<double>& Sampler::replayer() {
  if (!space_.replayer) space_.replayer = job_.program.dual.make();
  return *space_.replayer;
}

bool Sampler::run(Runner<double>& runner) {
  if (job_.uses_differences()) return run_differences(runner);
  if (controls_) controls_->begin();
  runner.run(request_);
  if (controls_ && runner.samples.results() == 1)
    controls_->subtract_from({runner.samples.derivatives(0), runner.samples.count()});
  effort_ += effort_of_run(job_, runner);
  runner.samples.remarks.assumed_continuity = runner.state.relied_on_continuity;
  if (runner.state.lanes_abandoned()) return false;
  finished_ += static_cast<double>(runner.samples.count());
  return true;
}

void Sampler::add_boundary_terms() {
  if (!space_.boundary_terms)
    space_.boundary_terms = std::make_unique<BoundaryTerms>(job_.program.tracer);
  tally_ = space_.boundary_terms->add(request_, job_.boundaries, space_.scalar->samples);
  steps_ += tally_.steps;
  require_finite(space_.scalar->samples);
}

void Sampler::keep_control_terms(std::size_t at, std::size_t lanes) {
  if (!controls_ || !controls_->plan().takes_new_sites) return;
  control_terms_.resize(at + lanes);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    for (const auto moment : {Controls::excess, Controls::second, Controls::fourth}) {
      for (std::size_t i = 0; i < ControlPlan::terms; ++i)
        control_terms_[at + lane][moment][i] = controls_->term(moment, i, lane);
    }
  }
}

bool Sampler::run_differences(Runner<double>& runner) {
  RunRequest<double> above = request_;
  RunRequest<double> below = request_;
  above.parameter += step_;
  below.parameter -= step_;
  if (job_.options.method == Method::finite_difference_independent)
    below.samples = below.samples.substream(~std::uint64_t{0});

  runner.run(below);
  if (runner.state.lanes_abandoned()) return false;
  space_.below = runner.samples;
  runner.run(above);
  Samples& samples = runner.samples;
  samples.require_results(space_.below.results());
  for (std::size_t i = 0; i < samples.results(); ++i) {
    for (std::size_t lane = 0; lane < samples.count(); ++lane) {
      double& value = samples.values(i)[lane];
      const double lower = space_.below.values(i)[lane];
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
                  step_, error.what()));
}

void Sampler::note_failure() const {
  note_failed_sample({static_cast<std::int64_t>(request_.first), job_.options.seed,
                      job_.options.slots, purpose_ == Purpose::pilot, job_.options.method,
                      static_cast<int>(request_.strata.first)});
}

const Samples& Sampler::one(std::uint64_t index, Snapshot* snapshot, Witness* witness) {
  go_to(index);
  const ScopedValue scope(request_.snapshot, snapshot);
  const ScopedValue witness_scope(request_.witness, witness);
  try {
    run(*space_.scalar);
    steps_ += space_.scalar->state.trail.steps_taken();
    if (job_.uses_triples()) {
      const std::int64_t replayed = add_replays(*space_.scalar, replayer(), request_);
      steps_ += replayed;
      effort_ += effort_of_replayed_step * static_cast<double>(replayed);
    }
    require_finite(space_.scalar->samples);
    if (job_.many.recording.sweep != Sweep::none) {
      space_.scalar->sweep();
      require_finite(space_.scalar->samples);
    }
    if (space_.scalar->state.weighted_draws > 0 && std::exchange(checks_weights_, false))
      require_weighted_sums(replayer(), request_);
    tally_ = {};
    if (space_.scalar->state.needs_boundaries || job_.boundaries.hides_step) add_boundary_terms();
  } catch (const Refusal&) {
    note_failure();
    throw;
  } catch (Error& error) {
    note_failure();
    if (job_.uses_differences()) refuse_step_if_at_fault(index, error);
    error.add_context(fmt::format("in {}sample {} of seed {}{}",
                                  purpose_ == Purpose::pilot ? "pilot " : "", request_.first,
                                  job_.options.seed,
                                  request_.strata.shared || request_.strata.first > 0
                                      ? fmt::format(", stratum {}", request_.strata.first)
                                      : ""));
    if (const Line* const line = job_.many.line;
        line != nullptr && std::string_view(error.what()).contains("nan")) {
      error.add_context(
          fmt::format("a read past the {} parameters given also yields NaN", line->through.size()));
    }
    throw;
  } catch (...) {
    note_failure();
    throw;
  }
  return space_.scalar->samples;
}

const Samples* Sampler::in_lanes(std::uint64_t first, std::size_t wanted) {
  const ScopedValue scope(request_.wanted, wanted);
  Runner<double>& lanes = space_.lanes_for(job_);
  go_to(first);
  try {
    if (!run(lanes)) return nullptr;
    lanes.sweep();
    return &lanes.samples;
  } catch (...) {
    // The scalar reruns tell whether the error is real, and in which sample.
  }
  return nullptr;
}

// The reruns use the streams, slots and coins that the lanes did, so they give the samples that the
// lanes would have. Fresh ones would bias the estimate towards samples on which lanes agree.
const Samples& Sampler::many(std::uint64_t first, std::size_t count, bool try_lanes) {
  // Less than a block, which a cancelled call asks for, is summarised as independent.
  const ScopedValue scope(strata_.shared, strata_.shared && count >= block_size);
  const auto take = [&](const Samples& batch, std::size_t at) {
    if (at == 0) {
      space_.many.reshape(batch.results(), count, batch.directions());
      space_.many.remarks = {};
    }
    space_.many.place(batch, at);
    keep_control_terms(at, std::min(batch.count(), count - at));
  };
  const std::size_t width = try_lanes ? job_.lane_kind().lanes : count;
  bool agreed = true;
  for (std::size_t start = 0; start < count;) {
    const Samples* const batch =
        try_lanes ? in_lanes(first + start, agreed ? count - start : 1) : nullptr;
    if (batch == nullptr) {
      agreed = false;
      for (const std::size_t end = std::min(start + width, count); start < end; ++start) {
        if (start >= 2 && purpose_ == Purpose::estimate && job_.options.cancel.stop_requested())
          throw Cancelled();
        take(one(first + start), start);
      }
    } else if (start == 0 && batch->count() == count) {
      return *batch;
    } else {
      take(*batch, start);
      start += batch->count();
    }
  }
  return space_.many;
}

const Samples& Sampler::plain(std::uint64_t index) {
  go_to(index);
  RunRequest<double> request = request_;
  request.mode = DrawMode::plain;
  request.delta = 0;
  request.many.recording = {};
  replayer().run(request);
  return space_.replayer->samples;
}

}  // namespace triad::detail
