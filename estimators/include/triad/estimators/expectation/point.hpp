#pragma once

#include <cmath>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <vector>

#include <triad/ad/ad.hpp>

namespace triad::detail {

/// Which derivatives to take: none, one in each parameter, or one along the parameters' deltas.
enum class Along { nothing, axes, deltas };

/// The parameters of an expectation as plain numbers, and the directions in which they move.
template <Numbers... Theta>
class Point {
 public:
  template <Numbers... Given>
  Point(const char* caller, Along along, const Given&... theta)
      : values_{map_numbers(
            theta,
            [&](const auto& x) {
              const double value = rounded(value_of(x));
              const double delta =
                  rounded(tangent<ValueAmong<std::remove_cvref_t<decltype(x)>>>(delta_of(x)));
              if (std::isnan(value)) Requirement{caller, "a parameter", "a number"}(value);
              if (!std::isfinite(delta))
                Requirement{caller, "a parameter's delta", "finite"}(delta);
              deltas_.push_back(delta);
              flat_.push_back(value);
              return value;
            })...},
        along_(along) {
    if (directions() == 0) Requirement{caller, "the number of parameters", "at least 1"}(0);
  }

  [[nodiscard]] std::size_t size() const { return deltas_.size(); }
  [[nodiscard]] bool moves() const { return along_ != Along::nothing; }
  [[nodiscard]] bool has_deltas() const { return along_ == Along::deltas; }
  [[nodiscard]] std::size_t directions() const { return along_ == Along::axes ? size() : 1; }

  /// Whether there may be enough parameters for a tape to pay, and whether there are.
  static constexpr bool may_be_many = (Vector<Theta> || ...);
  [[nodiscard]] bool many() const { return directions() > 8; }

  [[nodiscard]] const std::vector<double>& flat() const { return flat_; }

  /// The one direction, if there is only one.
  [[nodiscard]] std::vector<double> direction() const {
    return has_deltas() ? deltas_ : std::vector<double>(size());
  }
  [[nodiscard]] bool along_axes() const { return along_ == Along::axes; }

  /// How fast parameter i moves in a direction.
  [[nodiscard]] double speed(std::size_t direction, std::size_t i) const {
    if (along_ == Along::axes) return i == direction ? 1 : 0;
    return moves() ? deltas_[i] : 0;
  }

  /// The longest step in a direction that changes no parameter by more than its size, or 1.
  [[nodiscard]] double reach(std::size_t direction) const {
    double longest = infinity;
    std::size_t i = 0;
    const auto shorten = [&](double value) {
      longest = std::min(longest, std::max(1.0, std::abs(value)) / std::abs(speed(direction, i++)));
    };
    std::apply([&](const auto&... each) { (for_each_number(each, shorten), ...); }, values_);
    return longest < infinity ? longest : 1;
  }

  template <class F, class Number>
  static constexpr bool feeds = std::is_invocable_v<const F&, const Rebound<Theta, Number>&...>;

  template <class F, class Number>
  using Result =
      std::remove_cvref_t<std::invoke_result_t<const F&, const Rebound<Theta, Number>&...>>;

  /// f(parameters...).
  [[nodiscard]] auto apply(const auto& f) const { return std::apply(f, values_); }

  /// use(make(parameters)), where parameter i is number(i, its value). The parameters outlive the
  /// use, so `make` may keep references to them.
  template <class Make, class Convert, class Use>
  // NOLINTNEXTLINE(modernize-use-nodiscard): the use may return nothing.
  TRIAD_INLINE auto with_each(const Make& make, const Convert& number, const Use& use) const {
    using Number = decltype(number(std::size_t{0}, 0.0));
    std::size_t i = 0;
    const auto convert = [&](double value) TRIAD_INLINE_LAMBDA { return number(i++, value); };
    const auto converted = apply([&](const auto&... each) TRIAD_INLINE_LAMBDA {
      return std::tuple<Rebound<Theta, Number>...>{map_numbers(each, convert)...};
    });
    return use(std::apply(make, converted));
  }

  /// The same at parameters + step · direction.
  template <Operand Number, class Make, class Use>
  // NOLINTNEXTLINE(modernize-use-nodiscard)
  TRIAD_INLINE auto with(const Make& make, const Number& step, std::size_t direction,
                         const Use& use) const {
    const auto move = [&](std::size_t i, double value) TRIAD_INLINE_LAMBDA -> Number {
      const double rate = speed(direction, i);
      if (rate == 0) return value;
      return value + step * rate;
    };
    return with_each(make, move, use);
  }

 private:
  std::vector<double> deltas_;
  std::vector<double> flat_;
  std::tuple<Theta...> values_;
  Along along_;
};

/// Parameters of one shape share their code, whatever numbers they are given in.
template <Numbers... Theta>
using PointAt = Point<Rebound<Theta, double>...>;

}  // namespace triad::detail
