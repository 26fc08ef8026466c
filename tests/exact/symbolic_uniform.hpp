// Exact integration over every uniform that a computation uses. A uniform is a variable known to
// lie in an interval, and comparing it splits the interval. Running the computation once for each
// way of splitting visits boxes on which it is constant, each with a rational volume.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <ostream>
#include <stdexcept>
#include <utility>
#include <vector>

#include <triad/multiprecision.hpp>

namespace symbolic {

using Rational =
    boost::multiprecision::number<triad::cpp_rational::backend_type, boost::multiprecision::et_off>;

class Boxes {
 public:
  /// Uniforms that take one value, not a range.
  std::map<std::uint64_t, Rational> fixed;

  /// Whether the uniform is above `cut`, throughout the present box.
  bool above(std::uint64_t uniform, const Rational& cut) {
    auto& [low, high] = intervals_.try_emplace(uniform, 0, 1).first->second;
    if (cut <= low || cut >= high) return cut <= low;
    if (depth_ == sides_.size()) sides_.push_back(false);
    const bool upper = sides_[depth_++];
    (upper ? low : high) = cut;
    return upper;
  }

  [[nodiscard]] Rational volume() const {
    Rational volume = 1;
    for (const auto& [uniform, interval] : intervals_) volume *= interval.second - interval.first;
    return volume;
  }

  /// False after the last box.
  bool next() {
    while (!sides_.empty() && sides_.back()) sides_.pop_back();
    if (!sides_.empty()) sides_.back() = true;
    depth_ = 0;
    intervals_.clear();
    return !sides_.empty();
  }

 private:
  std::map<std::uint64_t, std::pair<Rational, Rational>> intervals_;
  std::vector<bool> sides_;
  std::size_t depth_ = 0;
};

inline Boxes boxes;

/// offset + slope · a uniform, with enough of a Boost number's interface for Triad to compute in
/// it.
struct Affine {
  using backend_type = void;

  Affine() = default;
  Affine(triad::Plain auto x) : offset(x) {}
  explicit Affine(Rational constant, Rational factor = 0, std::uint64_t of = 0)
      : offset(std::move(constant)), slope(std::move(factor)), uniform(of) {}

  [[nodiscard]] const Rational& constant() const {
    if (slope != 0) throw std::logic_error("this needs a number that is constant on the box");
    return offset;
  }

  explicit operator double() const { return static_cast<double>(constant()); }

  [[nodiscard]] int sign() const {
    if (slope == 0) return offset.sign();
    return boxes.above(uniform, -offset / slope) ? slope.sign() : -slope.sign();
  }

  friend Affine operator+(const Affine& a, const Affine& b) {
    if (a.slope == 0) return Affine(a.offset + b.offset, b.slope, b.uniform);
    return Affine(a.offset + b.constant(), a.slope, a.uniform);
  }
  friend Affine operator*(const Affine& a, const Affine& b) {
    if (a.slope == 0) return Affine(a.offset * b.offset, a.offset * b.slope, b.uniform);
    return Affine(a.offset * b.constant(), a.slope * b.constant(), a.uniform);
  }
  friend Affine operator-(const Affine& a, const Affine& b) {
    return a + Affine(-b.offset, -b.slope, b.uniform);
  }
  friend Affine operator/(const Affine& a, const Affine& b) { return a * Affine(1 / b.constant()); }
  Affine& operator+=(const Affine& b) { return *this = *this + b; }

  friend bool operator==(const Affine& a, const Affine& b) {
    return a.offset == b.offset && a.slope == b.slope;
  }
  friend auto operator<=>(const Affine& a, const Affine& b) {
    return (a.slope == 0 && b.slope == 0 ? a.offset.compare(b.offset) : (a - b).sign()) <=> 0;
  }

  friend auto numerator(const Affine& x) { return numerator(x.constant()); }
  friend auto denominator(const Affine& x) { return denominator(x.constant()); }

  Rational offset;
  Rational slope;
  std::uint64_t uniform = 0;
};

}  // namespace symbolic

template <>
struct std::numeric_limits<symbolic::Affine> : numeric_limits<triad::cpp_rational> {
  static symbolic::Affine epsilon() { return 0; }
};

template <>
inline triad::Precise<symbolic::Affine> triad::detail::uniform_from(std::uint64_t word) {
  const auto fixed = symbolic::boxes.fixed.find(word);
  return fixed == symbolic::boxes.fixed.end() ? symbolic::Affine(0, 1, word)
                                              : symbolic::Affine(fixed->second);
}
