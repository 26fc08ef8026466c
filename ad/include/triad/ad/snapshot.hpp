#pragma once

#include <concepts>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include <triad/core/lanes.hpp>
#include <triad/core/plain_math.hpp>

namespace triad {

/// A double or a Boost.Multiprecision number.
template <class T>
concept RealNumber = std::same_as<T, double> || Multiprecision<T>;

/// With probability weight·ε, the value changes by `size`. A negative weight takes away that much.
template <RealNumber T>
struct BasicJump {
  T size;
  T weight;
};

/// A triple that has outlived its run: plain data, with its jumps' weights filled in.
template <RealNumber T>
class BasicSnapshot {
 public:
  BasicSnapshot() = default;
  BasicSnapshot(const T& value, const T& delta) : value_(value), delta_(delta) {}

  [[nodiscard]] T value() const { return value_; }
  [[nodiscard]] T delta() const { return delta_; }

  /// One for each size, largest first.
  [[nodiscard]] const std::vector<BasicJump<T>>& jumps() const { return jumps_; }

  /// Jumps of no size or no weight are left out.
  void add(const BasicJump<T>& jump) {
    if (jump.size == 0 || jump.weight == 0) return;
    const auto at = std::partition_point(jumps_.begin(), jumps_.end(),
                                         [&](const auto& other) { return other.size > jump.size; });
    if (at == jumps_.end() || at->size != jump.size) {
      jumps_.insert(at, jump);
    } else if ((at->weight += jump.weight) == 0) {
      jumps_.erase(at);
    }
  }

 private:
  T value_ = 0;
  T delta_ = 0;
  std::vector<BasicJump<T>> jumps_;
};

using Jump = BasicJump<double>;
using Snapshot = BasicSnapshot<double>;

/// delta + Σ weight · size: one sample of the derivative of the expectation.
template <class T>
T derivative_contribution(const BasicSnapshot<T>& triple) {
  T total = triple.delta();
  for (const auto& jump : triple.jumps()) total += jump.weight * jump.size;
  return total;
}

namespace detail {

template <Lanes V>
using SnapshotOf = BasicSnapshot<Shown<LaneOf<V>>>;

std::string format_number(double x, std::string_view specification);

/// With no specification, all the digits; otherwise as the nearest double.
template <Multiprecision T>
std::string format_number(const T& x, std::string_view specification) {
  return specification.empty() ? x.str() : format_number(static_cast<double>(x), specification);
}

/// Not fmt::format_to, which would compile all of fmt into each file: four seconds.
inline auto write_text(std::string_view text, fmt::format_context& context) {
  auto out = context.out();
  for (const char c : text) *out++ = c;
  return out;
}

/// The fmt specification that matches a stream's precision and notation.
std::string number_format_of(const std::ostream& out);

}  // namespace detail

/// Like `29 + 0ε + (1 with probability 56.3ε)`, each number in the fmt specification given.
template <class T>
std::string to_string(const BasicSnapshot<T>& triple, std::string_view number_format = "") {
  const auto number = [&](const T& x) { return detail::format_number(x, number_format); };
  std::string text = number(triple.value()) + (triple.delta() < 0 ? " - " : " + ") +
                     number(abs(triple.delta())) + "ε";
  for (const auto& jump : triple.jumps()) {
    text += " + (" + number(jump.size) + " with probability " + number(jump.weight) + "ε)";
  }
  return text;
}

extern template std::string to_string(const BasicSnapshot<double>&, std::string_view);

/// Doubles take the stream's precision and floating-point notation.
template <class T>
std::ostream& operator<<(std::ostream& out, const BasicSnapshot<T>& triple) {
  return out << to_string(triple, Plain<T> ? detail::number_format_of(out) : "");
}

namespace detail {

/// Takes any specification for a double, such as `{:.3f}`.
struct TripleFormatter {
  constexpr auto parse(fmt::format_parse_context& context) {
    const auto* end = context.begin();
    while (end != context.end() && *end != '}') ++end;
    number_format = {context.begin(), end};
    return end;
  }

  template <class T>
  auto write(const BasicSnapshot<T>& triple, fmt::format_context& context) const {
    return write_text(to_string(triple, number_format), context);
  }

  std::string_view number_format;
};

}  // namespace detail
}  // namespace triad

template <class T>
struct fmt::formatter<triad::Precise<T>> : triad::detail::TripleFormatter {
  auto format(const triad::Precise<T>& x, format_context& context) const {
    return triad::detail::write_text(
        triad::detail::format_number(static_cast<const T&>(x), number_format), context);
  }
};

template <class T>
struct fmt::formatter<triad::BasicSnapshot<T>> : triad::detail::TripleFormatter {
  auto format(const triad::BasicSnapshot<T>& triple, format_context& context) const {
    return write(triple, context);
  }
};
