#include <triad/estimators/fit/minimize.hpp>

#include <cmath>
#include <optional>
#include <string>

#include <triad/core/error.hpp>

#include "input_checks.hpp"
#include "listed.hpp"
#include "search.hpp"
#include "trace.hpp"

namespace triad::detail {
namespace {

/// Lends a fit the objective's count of samples, and restores it however the fit ends.
class BorrowedSamples {
 public:
  explicit BorrowedSamples(const ErasedObjective& objective)
      : samples_(objective.samples), original_(samples_ ? samples_() : 0) {}
  BorrowedSamples(const BorrowedSamples&) = delete;
  BorrowedSamples& operator=(const BorrowedSamples&) = delete;
  ~BorrowedSamples() { set(original_); }

  void set(std::int64_t batch) const {
    if (samples_) samples_() = batch;
  }

  /// The default suits one precise estimate, and is far too many for each of thousands of steps.
  [[nodiscard]] std::int64_t first_batch() const {
    return original_ == Options().samples ? 32 : original_;
  }

 private:
  const std::function<std::int64_t&()>& samples_;
  std::int64_t original_;
};

std::string name_at(const std::vector<NamedParameter>& parameters, std::size_t index) {
  auto parameter = parameters.begin();
  for (; index >= parameter->start.size(); ++parameter) index -= parameter->start.size();
  return entry_name(*parameter, index);
}

void check_estimate(const GradientEstimate& estimate, const std::vector<NamedParameter>& parameters,
                    std::size_t size) {
  if (estimate.gradient.size() != size) {
    throw ProgramError(fmt::format("the objective's gradient has {} entries, but must have {}",
                                   estimate.gradient.size(), size));
  }
  for (std::size_t i = 0; i < size; ++i) {
    if (std::isfinite(estimate.gradient[i])) continue;
    throw ProgramError(fmt::format("the objective's derivative in {} is {}, but must be finite",
                                   name_at(parameters, i), estimate.gradient[i]));
  }
}

GradientEstimate ask(const char* caller, const ErasedObjective& objective,
                     const std::vector<NamedParameter>& parameters, const Doubles& values,
                     std::int64_t step) {
  try {
    GradientEstimate estimate = objective.gradient(values);
    check_estimate(estimate, parameters, values.size());
    return estimate;
  } catch (Error& error) {
    const auto entry = [&](std::size_t i) {
      return fmt::format("{} = {}", name_at(parameters, i), values[i]);
    };
    error.add_context(
        fmt::format("at step {} of {}, with {}", step, caller, listed(values.size(), entry)));
    throw;
  }
}

std::vector<FittedParameter> by_name(const std::vector<NamedParameter>& parameters,
                                     const Average& answer) {
  std::vector<FittedParameter> fitted;
  auto values = answer.values.begin();
  auto errors = answer.errors.begin();
  for (const NamedParameter& parameter : parameters) {
    const auto length = std::ssize(parameter.start);
    fitted.push_back({parameter.name, Doubles(values, values + length),
                      Doubles(errors, errors + length), parameter.is_vector});
    values += length;
    errors += length;
  }
  return fitted;
}

std::optional<StopReason> reason_to_stop(const Search& search, const Fit& fit,
                                         const FitSettings& settings) {
  if (search.has_converged()) return StopReason::converged;
  if (search.has_diverged()) return StopReason::diverged;
  if (fit.steps >= settings.max_steps) return StopReason::step_limit;
  if (fit.samples >= settings.max_samples) return StopReason::sample_limit;
  return std::nullopt;
}

}  // namespace

Fit optimize(Goal goal, const ErasedObjective& objective,
             const std::vector<NamedParameter>& parameters, const FitSettings& settings) {
  const char* caller = goal == Goal::minimum ? "minimize" : "maximize";
  const bool can_set_batch = static_cast<bool>(objective.samples);
  refuse_nesting(caller);
  check_parameters(caller, parameters);
  check_settings(caller, settings, can_set_batch);
  if (objective.stops_itself) {
    Requirement{caller, "the objective's option until",
                "left out, since a fit sizes its own batches"}("set");
  }

  const BorrowedSamples samples(objective);
  const std::int64_t batch = settings.batch > 0 ? settings.batch : samples.first_batch();
  if (can_set_batch) check_range(caller, "the objective's samples", batch, 2, largest_batch);
  const Coordinates coordinates(parameters);
  Search search(coordinates, settings, batch, can_set_batch && settings.batch == 0);
  FitTrace trace(search.query().size());

  Fit fit;
  std::optional<StopReason> reason;
  while (!reason) {
    samples.set(search.batch());
    GradientEstimate estimate = ask(caller, objective, parameters, search.query(), ++fit.steps);
    fit.samples += estimate.samples;
    fit.biased |= estimate.biased;
    fit.assumed_continuity |= estimate.assumed_continuity;
    trace.add({fit.steps, estimate.samples, estimate.value, search.query()});
    const bool is_called_off =
        settings.callback &&
        settings.callback({fit.steps, search.query(), estimate}) == FitAction::stop;
    if (goal == Goal::maximum) {
      for (double& slope : estimate.gradient) slope = -slope;
    }
    search.step(estimate.gradient, estimate.value);
    reason = reason_to_stop(search, fit, settings);
    if (is_called_off && !search.has_converged()) reason = StopReason::callback;
    if (estimate.ending == Ending::cancelled) reason = StopReason::cancelled;
  }

  const Average answer = search.answer();
  fit.parameters = by_name(parameters, answer);
  fit.objective = answer.objective;
  fit.stop_reason = *reason;
  fit.trace = trace.take();
  return fit;
}

}  // namespace triad::detail
