// One run, recorded so that it gives the derivatives in all parameters.
//
// A jump's weight is linear in the parameters' deltas, and so is a node on the tape. The ledger
// prunes by a stand-in for it, the jump's importance, and the factor by which pruning has changed
// that applies to the whole weight. So factor × (result under the jump - result) seeds the weight's
// node, just as 1 seeds the result's.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
#include <vector>

#include <triad/ad/delta.hpp>
#include <triad/ad/run/ledger.hpp>
#include <triad/estimators/samples.hpp>

namespace triad::detail {

enum class Sweep { none, backward, forward };

struct RecordingSettings {
  Sweep sweep = Sweep::none;

  /// A jump's importance is the least, plus the size of its weight's tangent up to the largest.
  /// That may be small by cancellation alone, or huge on a path that the pilots missed.
  double least_importance = 1;
  double largest_tangent = 0;

  /// Above 0, a backward sweep first predicts each jump's effect by linearising the rest of the
  /// run, and only the errors of the predictions are left to pruning. Larger predictions count as
  /// 0.
  double largest_prediction = 0;

  /// For pilots: a sweep calls this with each result, and what a jump adds to it beyond its
  /// prediction, in units of its weight over its importance.
  const std::function<void(std::size_t result, double surprise)>* watch = nullptr;
};

template <Lanes V>
class Recording {
 public:
  Tape<V> tape;

  void begin(std::size_t inputs, const RecordingSettings& settings) {
    tape.begin(inputs);
    settings_ = settings;
    jumps_.clear();
    effects_.clear();
    accumulated_.clear();
    results_.clear();
    placed_ = 0;
  }

  /// Notes a jump that changes its draw by `size`, and returns its importance. The jumps are
  /// numbered as in the ledger.
  TRIAD_INLINE V admit(const Taped<V>& weight, const V& size) {
    if (jumps_.size() * sizeof(Jump) > Tape<V>::most_bytes / 2) [[unlikely]] {
      tape.give_up();
    }
    const V& tangent = weight.tangent();
    const V importance =
        select(tangent == 0.0, 0.0,
               min(abs(tangent), V(settings_.largest_tangent)) + settings_.least_importance);
    jumps_.push_back({weight.scale(), importance, size, weight.node()});
    // A weight that is not finite must stay so.
    return importance + 0.0 * tangent;
  }

  /// The delta of the draw whose jumps were just admitted: 0, but with a node to predict from.
  TRIAD_INLINE Taped<V> close_draw() {
    if (!predicts() || placed_ == jumps_.size()) return {};
    const Node draw = tape.leaf();
    for (; placed_ < jumps_.size(); ++placed_) jumps_[placed_].draw = draw;
    return {0.0, draw};
  }

  /// A jump of that ordinal adds `amount`, its ledger weight × its effect, to a result. The results
  /// may come in any order.
  void credit(std::size_t result, std::int64_t ordinal, std::size_t lane, double amount) {
    effects_.push_back({amount, static_cast<std::size_t>(ordinal), result, lane});
  }

  /// The same for a term of the program's only result, in memory that does not grow with the terms.
  void credit_term(std::int64_t ordinal, std::size_t lane, double amount) {
    accumulated_.resize(jumps_.size() * lanes);
    accumulated_[static_cast<std::size_t>(ordinal) * lanes + lane] += amount;
  }

  void add_result(const Taped<V>& delta) { results_.push_back(delta); }
  void set_score(const Taped<V>& score) { score_ = score; }

  /// Gives `samples`, which has the values, a direction for each input.
  void sweep(Ledger<double>& ledger, Samples& samples);

  /// Writes Σ factor(importance) · weight over the jumps, for each input.
  void sum_weights(const auto& factor, double* to) {
    adjoints_.begin(tape.inputs(), tape.size(), to);
    for (const Jump& jump : jumps_)
      adjoints_.add(jump.weight,
                    select(jump.importance == 0.0, 0.0, jump.scale * factor(jump.importance)));
    tape.backward(adjoints_);
  }

  /// Calls f(importance) for each jump.
  void for_each_jump(const auto& f) const {
    for (const Jump& jump : jumps_) f(jump.importance);
  }

  /// The predictions of the last sweep's last result.
  [[nodiscard]] std::span<const V> predictions() const { return predictions_; }

 private:
  static constexpr std::size_t lanes = lane_count<V>;

  /// Lanes fill the registers as they are. A scalar sweeps several directions at once.
  using Block = std::conditional_t<is_pack<V>, V, Pack<8>>;
  static constexpr std::size_t block_width = lane_count<Block> / lanes;

  struct Jump {
    V scale;
    V importance;
    V size;
    Node weight;
    Node draw = 0;
  };

  struct Effect {
    double amount;
    std::size_t ordinal;
    std::size_t result;
    std::size_t lane;
  };

  [[nodiscard]] bool predicts() const { return settings_.largest_prediction > 0; }

  [[nodiscard]] std::size_t checked(Node node) const {
    if (node >= tape.size()) throw_kept_number();
    return node;
  }

  void sweep_backward(Ledger<double>& ledger, Samples& samples);
  void sweep_forward(Samples& samples);
  void predict(const Taped<V>& result, double* scratch);
  void add_predictions(Ledger<double>& ledger);

  RecordingSettings settings_;
  std::vector<Jump> jumps_;
  std::size_t placed_ = 0;  // The jumps that know their draw's node.
  std::vector<Effect> effects_;
  std::vector<double> accumulated_;
  std::vector<Taped<V>> results_;
  Taped<V> score_;

  AlignedVector<double>
      gains_;  // For each jump and lane: the seed of its weight, × its importance.
  std::vector<V> predictions_;
  Adjoints<V> adjoints_;
  std::vector<Block> tangents_;
};

template <Lanes V>
void Recording<V>::sweep(Ledger<double>& ledger, Samples& samples) {
  samples.widen(tape.inputs(), score_.node() != 0);
  if (settings_.sweep == Sweep::backward) return sweep_backward(ledger, samples);
  sweep_forward(samples);
}

template <Lanes V>
void Recording<V>::sweep_backward(Ledger<double>& ledger, Samples& samples) {
  if (results_.size() > 1) {
    std::stable_sort(effects_.begin(), effects_.end(),
                     [](const Effect& a, const Effect& b) { return a.result < b.result; });
  }
  auto effect = effects_.begin();
  for (std::size_t i = 0; i < results_.size(); ++i) {
    gains_.assign(accumulated_.begin(), accumulated_.end());
    gains_.resize(jumps_.size() * lanes);
    for (; effect != effects_.end() && effect->result == i; ++effect)
      gains_[effect->ordinal * lanes + effect->lane] += effect->amount;
    if (predicts() && !jumps_.empty()) {
      predict(results_[i], samples.derivatives(i));
      add_predictions(ledger);
    }

    adjoints_.begin(tape.inputs(), tape.size(), samples.derivatives(i));
    adjoints_.add(results_[i].node(), results_[i].scale());
    for (std::size_t j = 0; j < jumps_.size(); ++j) {
      const V gain = load_lanes<V>(&gains_[j * lanes]);
      if (!any(gain != 0.0)) continue;
      if (settings_.watch != nullptr)
        (*settings_.watch)(
            i, rounded(predicts() ? gain - jumps_[j].importance * predictions_[j] : gain));
      adjoints_.add(jumps_[j].weight,
                    select(gain == 0.0, 0.0, jumps_[j].scale * gain / jumps_[j].importance));
    }
    tape.backward(adjoints_);
  }
  if (score_.node() != 0) tape.gradient(score_.node(), score_.scale(), adjoints_, samples.scores());
}

// A draw passes its adjoint on to its jumps' weights, so that a prediction allows for later draws.
template <Lanes V>
void Recording<V>::predict(const Taped<V>& result, double* scratch) {
  adjoints_.begin(tape.inputs(), tape.size(), scratch);
  adjoints_.add(result.node(), result.scale());
  predictions_.resize(jumps_.size());
  Node done = tape.size();
  for (std::size_t j = jumps_.size(); j-- > 0;) {
    const Jump& jump = jumps_[j];
    if (done > jump.draw + 1) tape.backward(adjoints_, jump.draw + 1, done);
    done = jump.draw;
    const V* const adjoint = adjoints_.find(jump.draw);
    const V prediction = adjoint == nullptr ? V(0.0) : *adjoint * jump.size;
    predictions_[j] = select(abs(prediction) < settings_.largest_prediction, prediction, 0.0);
    adjoints_.add(jump.weight, flow(predictions_[j], jump.scale));
  }
}

// What pruning has taken from a weight averages 0, whatever the run's own path, and a prediction
// depends on that path alone.
template <Lanes V>
void Recording<V>::add_predictions(Ledger<double>& ledger) {
  const std::int64_t first = ledger.first_recent();
  for (auto j = static_cast<std::size_t>(first); j < jumps_.size(); ++j) {
    const V pruned_away =
        jumps_[j].importance - ledger.recent_weight<V>(static_cast<std::int64_t>(j));
    double* const gain = &gains_[j * lanes];
    store_lanes(load_lanes<V>(gain) + pruned_away * predictions_[j], gain);
  }
  if constexpr (!is_pack<V>) {
    for (const Departure<double>& departure : ledger.departures()) {
      const auto j = static_cast<std::size_t>(departure.ordinal);
      if (departure.ordinal >= first) gains_[j] -= departure.weight * predictions_[j];
    }
  }
}

template <Lanes V>
void Recording<V>::sweep_forward(Samples& samples) {
  const std::size_t inputs = tape.inputs();
  tangents_.assign(tape.size(), 0.0);
  for (std::size_t first = 0; first < inputs; first += block_width) {
    const std::size_t width = std::min(block_width, inputs - first);
    for (std::size_t j = 0; j < width; ++j) {
      tangents_[1 + first + j] =
          is_pack<V> ? Block(1.0) : indicator(lane_numbers<Block>() == static_cast<double>(j));
    }
    tape.forward(std::span(tangents_));

    const auto store = [&](const Taped<V>& delta, double* to) {
      const auto tangents = to_array(flow(tangents_[checked(delta.node())], delta.scale()));
      std::copy_n(tangents.begin(), width * lanes, to);
    };
    for (std::size_t i = 0; i < results_.size(); ++i)
      store(results_[i], samples.derivatives(i, first));
    if (score_.node() != 0) store(score_, samples.scores(first));

    const auto add = [&](const Effect& effect) {
      if (settings_.watch != nullptr && first == 0)
        (*settings_.watch)(effect.result, effect.amount);
      const Jump& jump = jumps_[effect.ordinal];
      const double factor =
          effect.amount * lane_of(jump.scale, effect.lane) / lane_of(jump.importance, effect.lane);
      const Block& weights = tangents_[checked(jump.weight)];
      for (std::size_t j = 0; j < width; ++j)
        samples.derivatives(effect.result, first + j)[effect.lane] +=
            factor * lane_of(weights, effect.lane + j);
    };
    std::for_each(effects_.begin(), effects_.end(), add);
    for (std::size_t k = 0; k < accumulated_.size(); ++k) {
      if (accumulated_[k] != 0) add({accumulated_[k], k / lanes, 0, k % lanes});
    }
    std::fill_n(&tangents_[1 + first], width, 0.0);
  }
}

}  // namespace triad::detail
