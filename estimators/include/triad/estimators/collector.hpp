// Turns what a run returns, and the terms that it has accumulated, into its runner's samples.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <variant>

#include <triad/estimators/runner.hpp>

namespace triad::detail {

[[noreturn]] void throw_accumulate_among_results();

template <Triple Number>
TRIAD_INLINE void refuse_foreign_delta(const Number& result) {
  if ((provenance_of(result) & foreign) != 0) throw_foreign_delta();
}

template <Triple Number>
class Collector {
  using Value = ValueAmong<Number>;
  using Lane = LaneOf<Value>;
  using Delta = DeltaAmong<Number>;

 public:
  using Record = std::conditional_t<is_taped<Delta>, Recording<Value>, std::monostate>;

  Collector(Runner<Lane>& runner, const RunRequest<Lane>& request, Record* recording)
      : runner_(runner), request_(request), recording_(recording) {}

  [[nodiscard]] bool has_accumulated() const { return has_accumulated_; }

  TRIAD_INLINE void accumulate(const Number& term, bool value_counts) {
    if constexpr (scalar) refuse_foreign_delta(term);
    has_accumulated_ = true;
    if (value_counts) accumulated_ = accumulated_ + value_of(term);
    accumulated_delta_ =
        add_deltas(accumulated_delta_, collapse(term, 0, [&](auto& recording, auto... effect) {
                     recording.credit_term(effect...);
                   }));
    if constexpr (scalar) runner_.ledger.accumulated = accumulated_;
  }

  /// `results` is a number, or a container of them.
  template <Numbers Results>
  TRIAD_INLINE void collect(const Results& results, const Delta& score) {
    if (has_accumulated_ && count_numbers(results) != 1) throw_accumulate_among_results();
    if (request_.many.weights.empty()) {
      reshape(count_numbers(results), score);
      std::size_t i = 0;
      for_each_number(results, [&](const Number& result) TRIAD_INLINE_LAMBDA {
        keep(i, value_of(result), collapse_result(result, i, 1.0), score);
        if constexpr (scalar) {
          if (request_.snapshot != nullptr) photograph(result, score);
        }
        ++i;
      });
    } else if constexpr (is_taped<Delta>) {
      keep_weighted_sum(results, score);
    }
    if constexpr (is_taped<Delta>) {
      if (recording_ != nullptr) {
        if (recording_->tape.full()) throw TapeFull();
        recording_->set_score(score);
      }
    }
  }

 private:
  static constexpr bool scalar = !is_pack<Value>;

  /// delta + Σ weight · jump, with the weights as they are now. A recording gets each term through
  /// credit(recording, ordinal, lane, term), and the tangent then only shows that all are finite.
  template <class Credit>
  TRIAD_INLINE Delta collapse(const Number& x, std::size_t result, const Credit& credit) {
    if constexpr (holds_jumps<Number> && !scalar && !is_taped<Delta>) {
      return parts(x).jumps.add_up(delta_of(x), value_of(x), runner_.ledger, std::multiplies());
    } else if constexpr (holds_jumps<Number>) {
      auto totals = to_array(tangent<Value>(delta_of(x)));
      const auto values = to_array(value_of(x));
      for_each_jump(x, [&](const Place& place, const auto& alternative) {
        // A dead jump's alternative may be infinite.
        const auto weight = runner_.ledger.weight(place.lane, place.id);
        if (weight == 0) return;
        const Lane term = weight * (alternative - values[place.lane]);
        totals[place.lane] = totals[place.lane] + term;
        if constexpr (scalar) {
          if (request_.witness != nullptr) [[unlikely]] {
            testify(place.id, weight, alternative - values[0], result);
          }
        }
        if constexpr (is_taped<Delta>) {
          if (recording_ != nullptr)
            credit(*recording_, runner_.ledger.ordinal_of(place.id), place.lane, term);
        }
      });
      const auto total = load_lanes<Value>(totals.data());
      if constexpr (is_taped<Delta>) {
        return {total, delta_of(x).node(), delta_of(x).scale()};
      } else {
        return total;
      }
    } else {
      return delta_of(x);
    }
  }

  [[gnu::cold]] void testify(JumpId id, const Lane& weight, const Lane& size, std::size_t result) {
    request_.witness->see({VarianceSource::lockstep, runner_.ledger.origin_of(id).line,
                           rounded(weight), rounded(size), result, runner_.ledger.ordinal_of(id)});
  }

  /// `collapse`, for `factor` times a part of result i.
  TRIAD_INLINE Delta collapse_result(const Number& x, std::size_t i, double factor) {
    if constexpr (scalar) refuse_foreign_delta(x);
    return collapse(x, i,
                    [&](auto& recording, std::int64_t ordinal, std::size_t lane, const auto& term) {
                      recording.credit(i, ordinal, lane, factor * term);
                    });
  }

  TRIAD_INLINE void reshape(std::size_t results, const Delta& score) {
    auto& samples = runner_.samples;
    samples.reshape(results, lane_count<Value>);
    if constexpr (is_second_order<Delta>) {
      samples.widen(second_order_rows, true);
      store_lanes(score.outer, samples.scores(first_slope));
      store_lanes(score.cross + score.inner * score.outer, samples.scores(second_slope));
      store_lanes(Value(0.0), samples.scores(score_itself));
      store_lanes(Value(0.0), samples.scores(squared_score));
    } else {
      store_lanes(tangent<Value>(score), samples.scores());
    }
  }

  TRIAD_INLINE void keep(std::size_t i, const Value& returned, const Delta& collapsed,
                         const Delta& score) {
    auto& samples = runner_.samples;
    const Value value = returned + accumulated_;
    const Delta delta = add_deltas(collapsed, accumulated_delta_);
    store_lanes(value, samples.values(i));
    if constexpr (is_second_order<Delta>) {
      store_lanes(delta.outer, samples.derivatives(i, first_slope));
      store_lanes(delta.cross + delta.inner * score.outer + delta.outer * score.inner,
                  samples.derivatives(i, second_slope));
      store_lanes(score.outer, samples.derivatives(i, score_itself));
      store_lanes(score.outer * score.outer, samples.derivatives(i, squared_score));
    } else {
      store_lanes(tangent<Value>(delta), samples.derivatives(i));
    }
    if constexpr (is_taped<Delta>) {
      if (recording_ != nullptr) recording_->add_result(delta);
    }
    if constexpr (std::is_same_v<Delta, Taped<double>>) {
      if (request_.trace != nullptr) request_.trace->results.push_back(delta);
    }
    if constexpr (!scalar) {
      if (!all(abs(value + tangent<Value>(delta) + tangent<Value>(score)) < infinity))
        runner_.state.abandon_lanes();
    }
  }

  // Summing the numbers themselves would make their jumps compete.
  template <Numbers Results>
  void keep_weighted_sum(const Results& results, const Delta& score) {
    const auto weights = request_.many.weights;
    if (count_numbers(results) != weights.size())
      throw_uneven_results(weights.size(), count_numbers(results));
    reshape(1, score);
    Value value = 0.0;
    Delta delta;
    auto weight = weights.begin();
    for_each_number(results, [&](const Number& result) {
      value = value + *weight * value_of(result);
      delta = add_deltas(delta, scaled(collapse_result(result, 0, *weight), *weight));
      ++weight;
    });
    keep(0, value, delta, score);
  }

  void photograph(const Number& result, const Delta& score) {
    const auto returned = take_snapshot(result);
    const Value value = value_of(result) + accumulated_;
    *request_.snapshot = {value, Value(returned.delta()) + tangent<Value>(accumulated_delta_) +
                                     value * tangent<Value>(score)};
    for (const auto& jump : returned.jumps()) request_.snapshot->add(jump);
  }

  Value accumulated_ = 0.0;
  Delta accumulated_delta_ = 0.0;
  Runner<Lane>& runner_;
  const RunRequest<Lane>& request_;
  Record* recording_;
  bool has_accumulated_ = false;
};

}  // namespace triad::detail
