// A step needs a division, power or angle whose argument passes through zero. So one continuous
// draw at a time is swept from one tail to the other; where a singular argument changes sign,
// bisection closes in on its zero. A gap in the result that does not shrink with the bracket is a
// step.
#include "hidden_steps.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include <triad/core/error.hpp>

namespace triad::detail {
namespace {

constexpr std::uint64_t sweeps = 16;
constexpr std::size_t zeros_per_sweep = 4;

// The uniform is swept on the logistic scale, on which the tails are as wide as the middle.
constexpr double farthest_logit = 20;

// The fine bracket stays wide enough that rounding does not swamp a removable 0 / 0.
constexpr int coarse_halvings = 20;
constexpr int fine_halvings = 10;

struct Probe {
  double logit = 0;
  double value = std::numeric_limits<double>::quiet_NaN();
  std::vector<double> arguments = {};

  [[nodiscard]] double argument(std::size_t i) const {
    return i < arguments.size() ? arguments[i] : std::numeric_limits<double>::quiet_NaN();
  }
};

class Sweeper {
 public:
  Sweeper(Runner& runner, const RunRequest& request) : runner_(runner), request_(request) {}

  [[nodiscard]] std::int64_t steps() const { return steps_; }

  bool finds_step(std::uint64_t sample) {
    request_.first = sample;
    request_.nudge.draw = -1;
    if (std::isnan(probe(0).value) || runner_.continuous_draws == 0) return false;
    const RandomStream<double> choices = request_.samples.substream(sample).substream(replay_turns);
    auto choose = [&, used = std::uint64_t{0}](std::size_t count) mutable {
      return choices.bits(used++) % count;
    };
    request_.nudge.draw =
        static_cast<std::int64_t>(choose(static_cast<std::size_t>(runner_.continuous_draws)));

    // Starting inside finds a zero even where the two tails have the same sign.
    const Probe inner = probe(4 * choices.uniform(~std::uint64_t{0}) - 2);
    for (const double logit : {-farthest_logit, farthest_logit}) {
      const Probe outer = probe(logit);
      std::vector<std::size_t> crossing;
      for (std::size_t i = 0; i < inner.arguments.size(); ++i) {
        if (inner.argument(i) * outer.argument(i) < 0) crossing.push_back(i);
      }
      for (std::size_t tries = 0; tries < zeros_per_sweep && !crossing.empty(); ++tries) {
        std::swap(crossing[choose(crossing.size())], crossing.back());
        if (steps_at_zero(crossing.back(), inner, outer)) return true;
        crossing.pop_back();
      }
    }
    return false;
  }

 private:
  Probe probe(double logit) {
    Probe result{logit};
    request_.nudge.uniform = 1 / (1 + std::exp(-logit));
    const ScopedValue scope(runner_.state.singular_arguments, &result.arguments);
    try {
      Sample sample;
      runner_.run(request_, &sample);
      result.value = sample.value;
    } catch (const Refusal&) {
      throw;
    } catch (const std::exception&) {
      // A program may fail this far out in a tail, where no sample goes.
    }
    steps_ += runner_.state.trail.steps_taken();
    return result;
  }

  void narrow(std::size_t argument, Probe& a, Probe& b, int halvings) {
    for (int i = 0; i < halvings; ++i) {
      Probe middle = probe((a.logit + b.logit) / 2);
      (middle.argument(argument) * a.argument(argument) > 0 ? a : b) = std::move(middle);
    }
  }

  bool steps_at_zero(std::size_t argument, Probe a, Probe b) {
    narrow(argument, a, b, coarse_halvings);
    const double coarse_gap = std::abs(a.value - b.value);
    const double coarse_span = std::abs(a.argument(argument) - b.argument(argument));
    narrow(argument, a, b, fine_halvings);
    const double gap = std::abs(a.value - b.value);
    const double span = std::abs(a.argument(argument) - b.argument(argument));
    // If the argument itself jumps, a discrete draw or a branch has flipped, which is accounted
    // for.
    const bool passes_zero = span < 0.1 * coarse_span;
    return passes_zero && gap > 1e-9 * std::abs(a.value) && std::abs(gap - coarse_gap) < 0.1 * gap;
  }

  Runner& runner_;
  RunRequest request_;
  std::int64_t steps_ = 0;
};

}  // namespace

void refuse_hidden_steps(Runner& runner, const RunRequest& request, std::int64_t step_budget) {
  Sweeper sweeper(runner, request);
  for (std::uint64_t sample = 0; sample < sweeps && sweeper.steps() < step_budget; ++sample) {
    if (sweeper.finds_step(sample)) {
      throw Refusal(
          "the result steps where a divisor passes through zero, as x / abs(x) does, and that "
          "point "
          "moves with the parameter. It needs a boundary term, which Triad does not compute. Draw "
          "the side with triad::Bernoulli, or move the parameter into the distribution, as in "
          "Normal(p, 1), and use Method::reinforce");
    }
  }
}

}  // namespace triad::detail
