#include <triad/estimators/differentiator.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <tuple>

#include <fmt/format.h>

#include <triad/core/error.hpp>
#include <triad/core/large_stack.hpp>
#include <triad/distributions/parameters.hpp>

#include "baselines.hpp"
#include "sampling/call.hpp"
#include "sharing.hpp"
#include "workshop.hpp"

namespace triad::detail {
namespace {

constexpr std::size_t most_parameters = 10'000'000;

// Beyond these, the samples of a chunk or the parameters in lanes would take hundreds of MB.
constexpr std::size_t most_recorded_entries = std::size_t{1} << 21U;
constexpr std::size_t most_entries_in_lanes = std::size_t{1} << 18U;
constexpr std::size_t most_parameters_in_lanes = std::size_t{1} << 15U;

void require_finite(const char* caller, const char* entry, const std::vector<double>& numbers) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (!std::isfinite(numbers[i]))
      Requirement{caller, fmt::format("{} {}", entry, i).c_str(), "finite"}(numbers[i]);
  }
}

/// What the pilots' choices and the runners depend on.
auto settings_of(const Options& options) {
  return std::tuple(options.threads, options.method, options.slots, options.replays,
                    options.pruning, options.lanes, options.history, options.mode, options.textbook,
                    options.sampling);
}

}  // namespace

class Differentiator::State {
 public:
  State(const char* caller, CompiledProgram program, bool reused)
      : caller_(caller), program_(std::move(program)), reused_(reused) {}

  void begin_call(const std::vector<double>& parameters, const Options& asked) {
    Options seeded = asked;
    if (seeded.seed == no_seed) seeded.seed = options_.seed;
    seeded = Job(caller_, program_, 0, for_one_call(caller_, seeded, reused_)).options;
    seeded.method = asked.method;
    seeded.slots = asked.slots;
    if (parameters.size() > most_parameters_in_lanes) seeded.lanes = false;

    if (!workshop_ || settings_of(seeded) != settings_of(options_) ||
        parameters.size() != parameters_.size()) {
      workshop_.emplace(seeded.threads);
      workshop_for_means_.reset();
      calls_ = next_pilots_ = 0;
    }
    const bool has_moved = has_left_pilots(parameters);
    if (has_moved) baselines_ = {};
    // A program may change its ways as its parameters move, so the pilots return from time to time.
    if (calls_ >= next_pilots_ || has_moved || seeded.samples > 2 * piloted_samples_ ||
        2 * seeded.samples < piloted_samples_) {
      const std::int64_t interval = reused_ ? std::clamp<std::int64_t>(2 * calls_, 8, 128) : 1;
      next_pilots_ = calls_ + interval;
      piloted_samples_ = seeded.samples;
      piloted_parameters_ = parameters;
      planned_samples_ = interval * seeded.samples;
      mode_ = Mode::automatic;
      plan_for_means_.reset();
    }
    ++calls_;
    options_ = seeded;
    parameters_ = parameters;
  }

  [[nodiscard]] const Options& options() const { return options_; }

  JacobianEstimate jacobian(std::int64_t samples, std::span<const double> weights) {
    Options options = options_;
    options.samples = samples;
    JacobianEstimate jacobian = assemble(
        take_samples(caller_, options, parameters_.size() > 1 ? Passes::several : Passes::one,
                     [&](std::int64_t /*first*/, std::int64_t count) {
                       return next_estimates(count, weights);
                     }));
    jacobian.mode = mode_;
    if (weights.empty() && !options_.textbook) baselines_.learn(jacobian);
    return jacobian;
  }

  Estimates next_estimates(std::int64_t samples, std::span<const double> weights) {
    Job job = next_job(options_, samples);
    job.many.weights = weights;
    const auto kept = weights.empty() ? baselines_.kept() : std::span<const KeptBaseline>();
    if (mode_ == Mode::automatic) choose_mode(job);

    std::optional<Estimates> estimates;
    if (mode_ != Mode::one_by_one) estimates = recorded(job, kept);
    if (estimates) return *std::move(estimates);
    mode_ = Mode::one_by_one;
    return one_by_one(job, kept);
  }

  Estimates means(std::int64_t samples) {
    Options options = options_;
    options.method = Method::pathwise;
    options.covariance_limit = 0;
    Job job = next_job(options, samples);
    const Line line(parameters_, std::vector<double>(parameters_.size()), 0);
    job.move_to(line);
    if (!workshop_for_means_) workshop_for_means_.emplace(options.threads);
    if (!plan_for_means_) plan_for_means_ = workshop_for_means_->plan(job);
    return workshop_for_means_->estimate(job, *plan_for_means_);
  }

 private:
  [[nodiscard]] bool has_left_pilots(const std::vector<double>& parameters) const {
    const bool may_hide_step = (sharing_ && sharing_->plan.may_hide_step) ||
                               std::ranges::any_of(plans_by_axis_, [](const auto& plan) {
                                 return plan && plan->may_hide_step;
                               });
    const double reach = may_hide_step ? 0.1 : 0.5;
    return !std::ranges::equal(parameters, piloted_parameters_, [&](double now, double then) {
      return std::abs(now - then) <= reach * std::max(1.0, std::abs(then));
    });
  }

  Job next_job(Options options, std::int64_t samples) {
    options.samples = samples;
    Job job(caller_, program_, 0, options);
    job.first_sample =
        std::exchange(next_sample_, next_sample_ + static_cast<std::uint64_t>(samples));
    job.planned_samples = planned_samples_;
    return job;
  }

  // The parameters move even in this first run, so that a number kept from it is noticed.
  std::size_t count_results(Job job) {
    const Line line = Line::probing(parameters_, irregular_speeds(parameters_));
    job.move_to(line);
    std::size_t results = 1;
    try {
      call_on_large_stack([&] {
        results = Sampler(job, Purpose::pilot, workshop_->for_pilots()).one(0).results();
      });
    } catch (const Refusal&) {
      // The pilots meet it again, and find the parameter at fault.
    }
    return results;
  }

  void choose_mode(const Job& job) {
    const std::size_t inputs = parameters_.size();
    sharing_.reset();
    plans_by_axis_.clear();
    Mode mode = goes_one_by_one(job, inputs) ? Mode::one_by_one : options_.mode;
    if (mode != Mode::one_by_one) {
      results_ = count_results(job);
      if (results_ * inputs > most_recorded_entries && mode != Mode::automatic) {
        Requirement{caller_, "the size of the Jacobian",
                    "at most 2^21 unless the mode is left out or one_by_one"}(
            static_cast<double>(results_ * inputs));
      }
      if (mode == Mode::automatic) {
        // Only a backward sweep predicts, which can be worth many more sweeps.
        const std::size_t most_results = job.uses_triples() ? 16 * inputs : inputs - 1;
        mode = results_ <= most_results ? Mode::reverse : Mode::forward;
        if (results_ * inputs > most_recorded_entries) mode = Mode::one_by_one;
      }
    }
    mode_ = mode;
  }

  /// Empty if the parameters must be taken one by one after all.
  std::optional<Estimates> recorded(Job job, std::span<const KeptBaseline> kept) {
    job.many.recording.sweep = mode_ == Mode::reverse ? Sweep::backward : Sweep::forward;
    if (results_ * parameters_.size() > most_entries_in_lanes) job.options.lanes = false;
    Sharing planned;
    try {
      if (!sharing_) {
        planned.probe = irregular_speeds(parameters_);
        plan_sharing(job, parameters_, *workshop_, planned);
        const bool predicts = planned.recording.largest_prediction > 0;
        if (options_.mode == Mode::automatic && !predicts && results_ >= parameters_.size()) {
          mode_ = Mode::forward;
          planned.recording.sweep = Sweep::forward;
        }
        sharing_ = planned;
      }
      const Line line = Line::probing(parameters_, sharing_->probe);
      Job ready = job;
      ready.move_to(line);
      ready.many.recording = sharing_->recording;
      Estimates estimates = workshop_->estimate(ready, sharing_->plan, kept);
      sharing_->rare_jumps.allow_for(estimates);
      return estimates;
    } catch (const TapeFull&) {
      if (options_.mode != Mode::automatic) throw;
      workshop_.emplace(options_.threads);
    } catch (const Refusal&) {
      if (!blame_parameter(job, sharing_ ? sharing_->probe : planned.probe)) throw;
    }
    return std::nullopt;
  }

  // Halves the parameters until one is left, and throws its refusal. Returns true if it has none,
  // as when the rounding error of one parameter's tangent was taken for another's, and false if a
  // few samples do not show the refusal.
  bool blame_parameter(Job job, const std::vector<double>& probe) {
    job.many.recording = {};
    job.options.samples = std::min<std::int64_t>(job.options.samples, 256);
    job.options.lanes = job.options.keep_samples = false;
    const auto refuses = [&](std::size_t first, std::size_t last) {
      std::vector<double> direction(probe.size());
      std::copy_n(&probe[first], last - first, &direction[first]);
      const Line line = Line::probing(parameters_, direction);
      job.move_to(line);
      try {
        workshop_->estimate(job, workshop_->plan(job));
      } catch (const Refusal&) {
        return true;
      }
      return false;
    };
    std::size_t first = 0;
    std::size_t last = probe.size();
    if (!refuses(first, last)) return false;
    while (last - first > 1) {
      const std::size_t middle = (first + last) / 2;
      (refuses(first, middle) ? last : first) = middle;
    }
    std::optional<Plan> plan;
    along_axis(job, first, plan, {});
    return true;
  }

  Estimates along_axis(Job job, std::size_t axis, std::optional<Plan>& plan,
                       std::span<const KeptBaseline> kept) {
    const Line line = Line::along_axis(parameters_, axis);
    job.move_to(line);
    try {
      if (!plan) plan = workshop_->plan(job);
      return workshop_->estimate(job, *plan, kept);
    } catch (Refusal& refusal) {
      refusal.add_context(fmt::format("in parameter {}", axis));
      throw;
    }
  }

  Estimates one_by_one(Job job, std::span<const KeptBaseline> kept) {
    plans_by_axis_.resize(parameters_.size());
    const auto scope = Call::in_passes(static_cast<double>(parameters_.size()));
    Estimates all;
    for (std::size_t axis = 0; axis < parameters_.size(); ++axis) {
      all.append(along_axis(job, axis, plans_by_axis_[axis], kept));
      job.options.covariance_limit = 0;
    }
    return all;
  }

  const char* caller_;
  CompiledProgram program_;
  bool reused_;

  Options options_;
  std::vector<double> parameters_;
  std::uint64_t next_sample_ = 0;
  Baselines baselines_;

  std::int64_t calls_ = 0;
  std::int64_t next_pilots_ = 0;
  std::int64_t piloted_samples_ = 0;
  std::vector<double> piloted_parameters_;
  std::int64_t planned_samples_ = 0;

  Mode mode_ = Mode::automatic;  // Until the pilots have chosen.
  std::size_t results_ = 1;
  std::optional<Workshop> workshop_;
  std::optional<Sharing> sharing_;
  std::vector<std::optional<Plan>> plans_by_axis_;
  std::optional<Workshop> workshop_for_means_;
  std::optional<Plan> plan_for_means_;
};

Differentiator::Differentiator(const char* caller, const CompiledProgram& program, bool reused)
    : state_(std::make_unique<State>(caller, program, reused)) {}
Differentiator::Differentiator(Differentiator&& other) noexcept = default;
Differentiator& Differentiator::operator=(Differentiator&& other) noexcept = default;
Differentiator::~Differentiator() = default;

void Differentiator::begin_call(const std::vector<double>& parameters, const Options& asked) {
  state_->begin_call(parameters, asked);
}

JacobianEstimate Differentiator::jacobian(std::int64_t samples, std::span<const double> weights) {
  return state_->jacobian(samples, weights);
}

const Options& Differentiator::options() const { return state_->options(); }

Estimates Differentiator::means(std::int64_t samples) { return state_->means(samples); }

const std::vector<double>& checked_parameters(const char* caller,
                                              const std::vector<double>& parameters) {
  require_some(caller, "the number of parameters", parameters.size());
  check_range(caller, "the number of parameters", std::ssize(parameters), 1, most_parameters);
  require_finite(caller, "parameter", parameters);
  return parameters;
}

JacobianEstimate estimate_jacobian(const char* caller, const CompiledProgram& program,
                                   const std::vector<double>& parameters, const Options& options) {
  Differentiator once(caller, program, false);
  once.begin_call(parameters, options);
  return once.jacobian(options.samples);
}

Estimates estimate_along(const char* caller, const CompiledProgram& program,
                         const std::vector<double>& parameters,
                         const std::vector<double>& direction, const Options& options) {
  require_size(caller, "the size of the direction", direction.size(), parameters.size());
  require_finite(caller, "the direction's entry", direction);
  Job job(caller, program, 0, options);
  if (parameters.size() > most_parameters_in_lanes) job.options.lanes = false;
  const Line line = Line::along(parameters, direction);
  job.move_to(line);
  return Workshop::run(job);
}

}  // namespace triad::detail
