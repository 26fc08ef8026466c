#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

namespace triad {

/// With probability weight·ε, the value changes by `size`. A negative weight takes away that much.
struct Jump {
  double size;
  double weight;
};

/// A triple that has outlived its run: plain data, with its jumps' weights filled in.
class Snapshot {
 public:
  Snapshot() = default;
  Snapshot(double value, double delta) : value_(value), delta_(delta) {}

  [[nodiscard]] double value() const { return value_; }
  [[nodiscard]] double delta() const { return delta_; }

  /// One for each size, largest first.
  [[nodiscard]] const std::vector<Jump>& jumps() const { return jumps_; }

  /// Jumps of no size or no weight are left out.
  void add(const Jump& jump);

 private:
  double value_ = 0;
  double delta_ = 0;
  std::vector<Jump> jumps_;
};

/// delta + Σ weight · size: one sample of the derivative of the expectation.
double derivative_contribution(const Snapshot& triple);

/// Like `29 + 0ε + (1 with probability 56.3ε)`, each number in the fmt specification given.
std::string to_string(const Snapshot& triple, std::string_view number_format = "g");

/// Uses the stream's precision and floating-point notation.
std::ostream& operator<<(std::ostream& out, const Snapshot& triple);

}  // namespace triad

/// Takes any specification for a double, such as `{:.3f}`.
template <>
struct fmt::formatter<triad::Snapshot> {
  constexpr auto parse(format_parse_context& context) {
    const auto* end = context.begin();
    while (end != context.end() && *end != '}') ++end;
    if (end != context.begin()) number_format_ = {context.begin(), end};
    return end;
  }

  auto format(const triad::Snapshot& triple, format_context& context) const {
    return fmt::format_to(context.out(), "{}", triad::to_string(triple, number_format_));
  }

 private:
  std::string_view number_format_ = "g";
};
