#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <ranges>
#include <span>

#include <boost/container/small_vector.hpp>

#include <triad/distributions/distribution.hpp>

namespace triad {

/// An index from 0, with probability proportional to its weight. W is double or a triple.
template <Operand W>
class Categorical : public detail::Densities<Categorical<W>> {
 public:
  static constexpr const char* name = "Categorical";
  static constexpr bool discrete = true;
  using Number = detail::NumberAmong<W>;

  template <std::ranges::input_range Weights>
  requires Operand<std::ranges::range_value_t<Weights>>
  explicit Categorical(Weights&& weights) {  // NOLINT(bugprone-forwarding-reference-overload)
    W total = 0.0;
    for (const auto& weight : weights) {
      probabilities_.push_back(
          detail::checked(detail::as<W>(weight), detail::is_non_negative,
                          Requirement{name, "a weight", "finite and at least 0"}));
      total = total + probabilities_.back();
      cdf_.push_back(total);
    }
    if (cdf_.empty()) Requirement{name, "the number of weights", "at least 1"}(0);
    total = detail::checked(total, detail::is_positive,
                            Requirement{name, "the sum of the weights", "finite and above 0"});
    for (W& probability : probabilities_) probability = probability / total;
    for (W& sum : cdf_) sum = sum / total;
  }

  Categorical(std::initializer_list<W> weights)
      : Categorical(std::span<const W>(weights.begin(), weights.size())) {}

  template <Operand... Weights>
  requires(sizeof...(Weights) > 1) explicit Categorical(const Weights&... weights)
      : Categorical(std::array<W, sizeof...(Weights)>{W(weights)...}) {}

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
      detail::invert_lanes(
          x, u >= 0.0, [&](double one) { return bisect(one); }, u);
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
      const Store before = jumps;
      jumps.assign(next, count, detail::SlotNumber{}, detail::Carried<Store, V>{before, passed},
                   detail::source_of(cdf_[j]));
      passed = next;
    }
  }

  template <Lanes V>
  void newborn_jumps(const V& x, const auto& emit) const {
    for (std::size_t j = 0; j < probabilities_.size(); ++j) {
      const V outcome = static_cast<double>(j);
      emit(outcome, select(x == outcome, 0.0, detail::change_in<V>(probabilities_[j])));
    }
  }

  [[nodiscard]] auto supports(const auto& x) const {
    return detail::is_count(x) & (x < static_cast<double>(cdf_.size()));
  }
  [[nodiscard]] auto log_kernel(const auto& x) const {
    return log(at(probabilities_, select(supports(x), x, 0.0)));
  }

  [[nodiscard]] bool support_moves() const {
    return std::any_of(probabilities_.begin(), probabilities_.end(), [](const W& probability) {
      return any(detail::moves(probability) && detail::value_of(probability) == 0.0);
    });
  }

 private:
  // The last cumulative probability is exactly 1, which no uniform reaches.
  [[nodiscard]] Outcome<double> bisect(double u) const {
    const auto above = std::partition_point(
        cdf_.begin(), cdf_.end() - 1, [&](const W& cdf) { return detail::value_of(cdf) <= u; });
    const double low = above == cdf_.begin() ? 0 : detail::value_of(above[-1]);
    return {static_cast<double>(above - cdf_.begin()), low, detail::value_of(*above)};
  }

  // std::allocator, because Boost's own ignores a pack's alignment.
  using Table = boost::container::small_vector<W, 16, std::allocator<W>>;

  Table probabilities_;
  Table cdf_;
};

template <std::ranges::input_range Weights>
Categorical(Weights&&) -> Categorical<detail::Stored<std::ranges::range_value_t<Weights>>>;

template <Operand W>
Categorical(std::initializer_list<W>) -> Categorical<detail::Stored<W>>;

template <Operand... Weights>
Categorical(const Weights&...)
    -> Categorical<detail::Stored<decltype((0.0 + ... + std::declval<Weights>()))>>;

}  // namespace triad
