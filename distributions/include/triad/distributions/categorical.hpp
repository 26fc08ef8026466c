#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <ranges>
#include <span>

#include <triad/distributions/count_search.hpp>
#include <triad/distributions/table.hpp>
#include <triad/distributions/univariate.hpp>

namespace triad {

/// An index from 0, with probability proportional to its weight. W is a plain number or a triple.
template <Operand W>
class Categorical : public detail::Univariate<Categorical<W>, W> {
 public:
  static constexpr const char* name = "Categorical";
  static constexpr DrawKind kind = DrawKind::discrete;

  template <std::ranges::input_range Weights>
    requires Operand<std::ranges::range_value_t<Weights>>
  explicit Categorical(Weights&& weights) {  // NOLINT(bugprone-forwarding-reference-overload)
    if constexpr (std::ranges::sized_range<Weights>) {
      weights_.reserve(std::ranges::size(weights));
      cdf_.reserve(std::ranges::size(weights));
    }
    for (const auto& weight : weights) {
      weights_.push_back(detail::non_negative(detail::as<W>(weight), name, "a weight"));
      total_ = total_ + weights_.back();
      cdf_.push_back(total_);
    }
    detail::require_some(name, "the number of weights", cdf_.size());
    total_ = detail::positive(total_, name, "the sum of the weights");
    for (W& sum : cdf_) sum = sum / total_;
  }

  Categorical(std::initializer_list<W> weights)
      : Categorical(std::span<const W>(weights.begin(), weights.size())) {}

  template <Operand... Weights>
    requires(sizeof...(Weights) > 1)
  explicit Categorical(const Weights&... weights)
      : Categorical(std::array<W, sizeof...(Weights)>{W(weights)...}) {}

  [[nodiscard]] W mean() const {
    return average([](double index) { return index; });
  }
  [[nodiscard]] W variance() const {
    return average([centre = mean()](double index) { return (index - centre) * (index - centre); });
  }

  template <Lanes V>
  [[nodiscard]] Outcome<V> invert(const V& u) const {
    if constexpr (is_pack<detail::ValueAmong<W>>) {
      Outcome<V> x{0.0, 0.0, detail::value_of(cdf_[0])};
      for (std::size_t j = 1; j < cdf_.size(); ++j) {
        const auto further = u >= x.high;
        x = {x.value + indicator(further), select(further, x.high, x.low),
             select(further, detail::value_of(cdf_[j]), x.high)};
      }
      return x;
    } else {
      Outcome<V> x{0.0, 0.0, 0.0};
      detail::invert_lanes(x, u >= 0.0, [&](const auto& one) { return bisect(one); }, u);
      return x;
    }
  }

  // Counts the cumulative probabilities that the uniform passes.
  template <class Store, Lanes V>
  void follow(Store& jumps, const V& x, const auto& turned) const {
    const auto count = [&](const auto& slot, const auto& passed, const auto& cdf) {
      return passed + indicator(turned(slot) >= cdf);
    };
    V passed = 0.0;
    for (std::size_t j = 0; j + 1 < cdf_.size(); ++j) {
      const V next = passed + indicator(x > static_cast<double>(j));

      jumps.assign(next, count, detail::SlotNumber{}, detail::Carried<Store, V>{jumps, passed},
                   detail::source_of(cdf_[j]));
      passed = next;
    }
  }

  template <Lanes V>
  void newborn_jumps(const V& x, const auto& emit) const {
    using namespace detail;
    const V scale = 1.0 / value_of(total_);
    const auto growth = scaled(delta_of(total_), scale);
    for (std::size_t j = 0; j < weights_.size(); ++j) {
      const V outcome = static_cast<double>(j);
      const auto change = add_deltas(delta_of(weights_[j]), scaled(growth, -value_of(weights_[j])));
      emit(outcome, scaled(change, V(select(x == outcome, 0.0, scale))));
    }
  }

  // An index with no weight keeps its direct jumps, which take from all others in proportion. What
  // they leave of the change crosses between neighbours that have weight.
  template <Single S>
  [[nodiscard]] Leap<S> one_sided(const S& x, const Leap<S>& leap) const {
    const auto weight = [&](std::size_t j) { return S(detail::value_of(weights_[j])); };
    const auto from = static_cast<std::size_t>(detail::rounded(x));
    const auto to = static_cast<std::size_t>(detail::rounded(leap.outcome));
    if (to == from || weight(to) == 0) return leap;
    const auto [low, high] = std::minmax(from, to);
    for (std::size_t j = low + 1; j < high; ++j) {
      if (weight(j) > 0) return {leap.outcome, 0};
    }
    S below = 0;
    S change_below = 0;
    S change = 0;
    for (std::size_t j = 0; j < weights_.size(); ++j) {
      if (weight(j) == 0) continue;
      change = change + detail::change_in<S>(weights_[j]);
      if (j > low) continue;
      below = below + weight(j);
      change_below = change;
    }
    const S rising = (below * change / S(detail::value_of(total_)) - change_below) / weight(from);
    return {leap.outcome, std::max(to > from ? rising : S(-rising), S(0))};
  }

  [[nodiscard]] double highest() const { return static_cast<double>(cdf_.size() - 1); }
  [[nodiscard]] auto mass(const auto& x) const { return at(weights_, x) / total_; }
  [[nodiscard]] auto cumulative(const auto& x) const { return at(cdf_, x); }
  [[nodiscard]] auto log_kernel(const auto& x) const { return log(mass(x)); }
  [[nodiscard]] auto log_inside(const auto& x) const { return log(this->density(x)); }

  [[nodiscard]] auto surprise_chance() const {
    auto least = detail::value_of(total_);
    for (const W& weight : weights_) least = min(least, detail::value_of(weight));
    return least / detail::value_of(total_);
  }

  [[nodiscard]] bool support_moves() const {
    return std::any_of(weights_.begin(), weights_.end(), [](const W& weight) {
      return any(detail::moves(weight) && detail::value_of(weight) == 0.0);
    });
  }

  [[nodiscard]] auto converted(const auto& f) const {
    return Categorical<decltype(f(total_))>(detail::map_numbers(weights_, f));
  }

 private:
  // The last cumulative probability is exactly 1, which no uniform reaches.
  template <Single S>
  [[nodiscard]] Outcome<S> bisect(const S& u) const {
    const auto above = std::partition_point(
        cdf_.begin(), cdf_.end() - 1, [&](const W& cdf) { return detail::value_of(cdf) <= u; });
    const S low = above == cdf_.begin() ? S(0) : S(detail::value_of(above[-1]));
    return {static_cast<double>(above - cdf_.begin()), low, detail::value_of(*above)};
  }

  [[nodiscard]] W average(const auto& f) const {
    W sum = 0.0;
    for (std::size_t j = 0; j < weights_.size(); ++j) {
      sum = sum + weights_[j] * f(static_cast<double>(j));
    }
    return sum / total_;
  }

  detail::Table<W> weights_;
  detail::Table<W> cdf_;
  W total_ = 0.0;
};

template <std::ranges::input_range Weights>
Categorical(Weights&&) -> Categorical<detail::Stored<std::ranges::range_value_t<Weights>>>;

template <Operand W>
Categorical(std::initializer_list<W>) -> Categorical<detail::Stored<W>>;

template <Operand... Weights>
Categorical(const Weights&...) -> Categorical<detail::Common<Weights...>>;

}  // namespace triad
