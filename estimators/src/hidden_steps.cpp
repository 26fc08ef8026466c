// All continuous draws of a sample are swept together towards their tails. Where a singular
// argument changes sign, bisection closes in on its zero. A gap in the result, or in the chances of
// the discrete draws, that does not shrink with the bracket is a step.
#include "hidden_steps.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include <triad/core/error.hpp>

namespace triad::detail {
namespace {

constexpr std::uint64_t sweeps = 8;
constexpr std::size_t zeros_per_sweep = 4;
constexpr std::array shifts{-16.0, -8.0, -4.0, -2.0, -1.0, 0.0, 1.0, 2.0, 4.0, 8.0, 16.0};

// The final bracket stays wide enough that rounding does not swamp a removable 0 / 0.
constexpr int approaching_halvings = 16;
constexpr int confirming_halvings = 12;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct Probe {
  double shift = 0;
  std::vector<double> outputs = {};  // The sum of the chances, then the results.
  std::vector<SingularArgument> arguments = {};

  [[nodiscard]] double output(std::size_t i) const {
    return i < outputs.size() ? outputs[i] : not_a_number;
  }

  [[nodiscard]] SingularArgument argument(std::size_t i) const {
    return i < arguments.size() ? arguments[i] : SingularArgument{not_a_number, 0, false};
  }
};

/// Argument `index` changes sign between probes `left` and `left + 1`.
struct Crossing {
  std::size_t distance_to_pole;
  std::uint64_t lot;
  std::size_t left;
  std::size_t index;

  bool operator<(const Crossing& other) const {
    return std::pair(distance_to_pole, lot) < std::pair(other.distance_to_pole, other.lot);
  }
};

// Those closest before a pole come first, being the likeliest to feed it.
std::vector<Crossing> find_crossings(const std::vector<Probe>& probes,
                                     const RandomStream<double>& lots) {
  std::vector<Crossing> crossings;
  for (std::size_t left = 0; left + 1 < probes.size(); ++left) {
    const auto& arguments = probes[left].arguments;
    std::size_t pole = arguments.size();
    for (std::size_t i = arguments.size(); i-- > 0;) {
      if (arguments[i].pole) pole = i;
      const SingularArgument other = probes[left + 1].argument(i);
      if (pole < arguments.size() && arguments[i].value * other.value < 0 &&
          (arguments[i].delta != 0 || other.delta != 0)) {
        crossings.push_back({pole - i, lots.bits(crossings.size()), left, i});
      }
    }
  }
  std::sort(crossings.begin(), crossings.end());
  crossings.resize(std::min(crossings.size(), zeros_per_sweep));
  return crossings;
}

class Sweeper {
 public:
  Sweeper(Runner<double>& runner, const RunRequest<double>& request, bool in_slopes)
      : runner_(runner), request_(request), max_steps_(request.max_steps), in_slopes_(in_slopes) {}

  [[nodiscard]] std::int64_t steps() const { return steps_; }

  bool finds_step(std::uint64_t sample) {
    request_.first = sample;
    // A rejection sampler may never accept a draw from the tails.
    request_.max_steps = max_steps_;
    probe(0);
    request_.max_steps = 4 * runner_.state.trail.steps_taken() + 256;

    std::vector<Probe> probes;
    probes.reserve(shifts.size());
    for (const double shift : shifts) probes.push_back(probe(shift));
    const auto crossings =
        find_crossings(probes, request_.samples.substream(sample).substream(replay_turns));
    return std::any_of(crossings.begin(), crossings.end(), [&](const Crossing& crossing) {
      return steps_at_zero(crossing.index, probes[crossing.left], probes[crossing.left + 1]);
    });
  }

 private:
  Probe probe(double shift) {
    Probe result{shift};
    request_.noise_shift = shift;
    const ScopedValue scope(runner_.state.singular_arguments, &result.arguments);
    try {
      runner_.run(request_);
      result.outputs = {runner_.sum_of_chances};
      for (std::size_t i = 0; i < runner_.samples.results(); ++i) {
        result.outputs.push_back(*runner_.samples.values(i));
        if (in_slopes_) result.outputs.push_back(*runner_.samples.derivatives(i));
      }
      if (in_slopes_) result.outputs.push_back(*runner_.samples.scores());
    } catch (const Refusal&) {
      throw;
    } catch (const std::exception&) {
      // A program may fail this far out in the tails, where no sample goes.
    }
    steps_ += runner_.state.trail.steps_taken();
    return result;
  }

  void halve(std::size_t index, Probe& a, Probe& b) {
    Probe middle = probe((a.shift + b.shift) / 2);
    (middle.argument(index).value * a.argument(index).value > 0 ? a : b) = std::move(middle);
  }

  bool steps_at_zero(std::size_t index, Probe a, Probe b) {
    const auto gap = [&](std::size_t output) {
      return std::abs(a.output(output) - b.output(output));
    };
    const auto size = [&](double SingularArgument::*part) {
      return std::abs(a.argument(index).*part) + std::abs(b.argument(index).*part);
    };
    for (int i = 0; i < approaching_halvings; ++i) halve(index, a, b);

    const double first_value = size(&SingularArgument::value);
    const double first_delta = size(&SingularArgument::delta);
    std::vector<std::pair<std::size_t, double>> persisting;
    for (std::size_t output = 0; output < a.outputs.size(); ++output)
      persisting.emplace_back(output, gap(output));
    for (int i = 0; i < confirming_halvings; ++i) {
      halve(index, a, b);
      std::erase_if(persisting, [&](const auto& first) {
        const double now = gap(first.first);
        return !(std::abs(now - first.second) < 0.1 * now &&
                 now > 1e-9 * std::abs(a.output(first.first)));
      });
      if (persisting.empty()) return false;
    }
    // An argument that itself jumps has met a draw or a branch that flipped, and one whose delta
    // vanishes with it has a zero that does not move. Neither needs a boundary term.
    return size(&SingularArgument::value) < 0.1 * first_value &&
           size(&SingularArgument::delta) > 0.1 * first_delta;
  }

  Runner<double>& runner_;
  RunRequest<double> request_;
  std::int64_t max_steps_;
  bool in_slopes_;
  std::int64_t steps_ = 0;
};

}  // namespace

void refuse_hidden_steps(Runner<double>& runner, const RunRequest<double>& request,
                         std::int64_t step_budget, bool in_slopes) {
  Sweeper sweeper(runner, request, in_slopes);
  for (std::uint64_t sample = 0; sample < sweeps && sweeper.steps() < step_budget; ++sample) {
    if (sweeper.finds_step(sample)) {
      if (in_slopes) {
        throw Refusal(
            "the result or its first derivative steps at a point that moves with the parameters, "
            "as that of sqrt(x * x) does, which a second derivative would miss. Round the corner "
            "off, or move the parameters into a smooth distribution, as in Normal(p, 1), and use "
            "Method::reinforce");
      }
      throw Refusal(
          "the result steps where a divisor passes through zero, as x / abs(x) does, and that "
          "point moves with the parameter. It needs a boundary term, which Triad does not compute. "
          "Draw the side with triad::Bernoulli, or move the parameter into the distribution, as in "
          "Normal(p, 1), and use Method::reinforce");
    }
  }
}

}  // namespace triad::detail
