// What a draw reports to a run's Controls.
#pragma once

#include <functional>

#include <triad/ad/arithmetic.hpp>
#include <triad/estimators/controls.hpp>

namespace triad::detail {

/// Σ term(weight, alternative - value) over the live jumps of `x`.
template <Triple Number, class Term>
ValueAmong<Number> sum_over_jumps(const Number& x, const Term& term) {
  using Value = ValueAmong<Number>;
  Ledger<double>& ledger = owning_ledger<Value>();
  if constexpr (is_pack<Value>) {
    return parts(x).jumps.add_up(0.0, value_of(x), ledger, term);
  } else {
    double sum = 0;
    for_each_jump(x, [&](const Place& place, double alternative) {
      const double weight = ledger.weight(0, place.id);
      if (weight != 0) sum += term(weight, alternative - value_of(x));
    });
    return sum;
  }
}

/// For a count that has followed the jumps of its parameters, and has none of its own yet.
template <Triple Number>
[[gnu::noinline]] void note_excess(const Number& count, const Number& mean, const RunState& run,
                                   Controls& controls) {
  using Value = ValueAmong<Number>;
  if (!has_jumps(count) && !has_jumps(mean)) return;
  const auto add = [&](Controls::Moment moment, const Value& sum) {
    controls.add(run.last_draw, run.trail.steps_taken(), moment, to_array(sum));
  };
  add(Controls::excess, sum_over_jumps(count - mean, std::multiplies()));
  if (!controls.plan().takes_new_sites) return;

  // A whole number whose mean has the fraction g has a variance of g (1 - g) at least.
  for (const auto moment : {Controls::second, Controls::fourth}) {
    add(moment, sum_over_jumps(mean, [moment](const Value& weight, const Value& change) {
          const Value fraction = abs(change) - floor(abs(change));
          const Value square = weight * weight;
          return (moment == Controls::second ? square : square * square) * fraction *
                 (1.0 - fraction);
        }));
  }
}

}  // namespace triad::detail
