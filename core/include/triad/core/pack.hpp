// Pack<N> is N doubles that move together. Code written with `select`, `any` and `all` (lanes.hpp)
// serves a pack and a plain double alike.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <triad/core/simd_register.hpp>

namespace triad {
inline namespace TRIAD_SIMD {

namespace simd {

template <std::size_t... I, class F>
TRIAD_INLINE void unroll(std::index_sequence<I...> /*indices*/, const F& f) {
  (f(I), ...);
}

/// Registers enough for N lanes. They are indexed only by constants, and copied one by one, which
/// lets the compiler keep them out of memory: it may copy a whole struct in narrower pieces, and a
/// load that spans several recent stores stalls.
template <class Part, std::size_t N>
class Parts {
 public:
  static_assert(N % width == 0 && N <= 32, "a pack is whole registers, and at most 32 lanes");

  Parts() = default;
  ~Parts() = default;

  /// Register i is f(i).
  template <class F>
  TRIAD_INLINE Parts(std::in_place_t /*tag*/, const F& f) {
    each([&](std::size_t i) TRIAD_INLINE_LAMBDA { parts_[i] = f(i); });
  }

  TRIAD_INLINE Parts(const Parts& other) { *this = other; }
  TRIAD_INLINE Parts& operator=(const Parts& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    each([&](std::size_t i) TRIAD_INLINE_LAMBDA { parts_[i] = other.parts_[i]; });
    return *this;
  }

  [[nodiscard]] TRIAD_INLINE Part part(std::size_t i) const { return parts_[i]; }

  template <class F>
  TRIAD_INLINE static void each(const F& f) {
    unroll(std::make_index_sequence<N / width>(), f);
  }

 private:
  std::array<Part, N / width> parts_;
};

}  // namespace simd

// `expression` computes register `i` of a Pack or Mask.
#define TRIAD_BY_REGISTER(Result, expression) \
  Result(std::in_place, [&](std::size_t i) TRIAD_INLINE_LAMBDA { return expression; })

/// The lanes of a pack in which a comparison holds.
template <std::size_t N>
class Mask : public simd::Parts<simd::Flags, N> {
 public:
  TRIAD_INLINE Mask(std::in_place_t tag, const auto& f) : simd::Parts<simd::Flags, N>(tag, f) {}
  TRIAD_INLINE Mask(const Mask&) = default;
  TRIAD_INLINE Mask& operator=(const Mask&) = default;
  ~Mask() = default;

  friend TRIAD_INLINE Mask operator&&(const Mask& a, const Mask& b) {
    return TRIAD_BY_REGISTER(Mask, simd::Flags(a.part(i) & b.part(i)));
  }
  friend TRIAD_INLINE Mask operator||(const Mask& a, const Mask& b) {
    return TRIAD_BY_REGISTER(Mask, simd::Flags(a.part(i) | b.part(i)));
  }
  friend TRIAD_INLINE Mask operator!(const Mask& a) {
    return TRIAD_BY_REGISTER(Mask, simd::Flags(~a.part(i)));
  }

  friend TRIAD_INLINE std::uint64_t lane_bits(const Mask& mask) {
    std::uint64_t bits = 0;
    Mask::each([&](std::size_t i) TRIAD_INLINE_LAMBDA {
      bits |= std::uint64_t{simd::bits(mask.part(i))} << (i * simd::width);
    });
    return bits;
  }
  friend TRIAD_INLINE bool any(const Mask& mask) {
    simd::Flags flags = mask.part(0);
    Mask::each([&](std::size_t i) TRIAD_INLINE_LAMBDA { flags |= mask.part(i); });
    return simd::bits(flags) != 0;
  }
  friend TRIAD_INLINE bool all(const Mask& mask) {
    simd::Flags flags = mask.part(0);
    Mask::each([&](std::size_t i) TRIAD_INLINE_LAMBDA { flags &= mask.part(i); });
    return simd::bits(flags) == (1U << simd::width) - 1;
  }
};

template <std::size_t N>
class Pack : public simd::Parts<simd::Register, N> {
 public:
  Pack() = default;
  TRIAD_INLINE Pack(const Pack&) = default;
  TRIAD_INLINE Pack& operator=(const Pack&) = default;
  ~Pack() = default;

  TRIAD_INLINE Pack(std::in_place_t tag, const auto& f) : simd::Parts<simd::Register, N>(tag, f) {}
  TRIAD_INLINE Pack(double x)
      : Pack(std::in_place,
             [&](std::size_t /*i*/) TRIAD_INLINE_LAMBDA { return simd::broadcast(x); }) {}

  TRIAD_INLINE static Pack load(const double* from) {
    return TRIAD_BY_REGISTER(Pack, simd::load(from + i * simd::width));
  }

  TRIAD_INLINE void store(double* to) const {
    Pack::each([&](std::size_t i)
                   TRIAD_INLINE_LAMBDA { simd::store(this->part(i), to + i * simd::width); });
  }

#define TRIAD_PACK_BINARY(Result, name, expression)               \
  friend TRIAD_INLINE Result name(const Pack& a, const Pack& b) { \
    return TRIAD_BY_REGISTER(Result, expression);                 \
  }
#define TRIAD_PACK_UNARY(name)                             \
  friend TRIAD_INLINE Pack name(const Pack& a) {           \
    return TRIAD_BY_REGISTER(Pack, simd::name(a.part(i))); \
  }

  // clang-format off
  TRIAD_PACK_BINARY(Pack, operator+, a.part(i) + b.part(i))
  TRIAD_PACK_BINARY(Pack, operator-, a.part(i) - b.part(i))
  TRIAD_PACK_BINARY(Pack, operator*, a.part(i) * b.part(i))
  TRIAD_PACK_BINARY(Pack, operator/, a.part(i) / b.part(i))
  TRIAD_PACK_BINARY(Pack, min, simd::min(a.part(i), b.part(i)))
  TRIAD_PACK_BINARY(Pack, max, simd::max(a.part(i), b.part(i)))
  TRIAD_PACK_BINARY(Mask<N>, operator<, simd::less(a.part(i), b.part(i)))
  TRIAD_PACK_BINARY(Mask<N>, operator<=, simd::less_equal(a.part(i), b.part(i)))
  TRIAD_PACK_BINARY(Mask<N>, operator>, simd::less(b.part(i), a.part(i)))
  TRIAD_PACK_BINARY(Mask<N>, operator>=, simd::less_equal(b.part(i), a.part(i)))
  TRIAD_PACK_BINARY(Mask<N>, operator==, simd::equal(a.part(i), b.part(i)))
  TRIAD_PACK_BINARY(Mask<N>, operator!=, simd::not_equal(a.part(i), b.part(i)))
  TRIAD_PACK_BINARY(Mask<N>, same_bits, simd::same_bits(a.part(i), b.part(i)))

  TRIAD_PACK_UNARY(abs)
  TRIAD_PACK_UNARY(sqrt)
  TRIAD_PACK_UNARY(floor)
  TRIAD_FOR_VECTOR_FUNCTIONS(TRIAD_PACK_UNARY)
  // clang-format on

#undef TRIAD_PACK_UNARY
#undef TRIAD_PACK_BINARY

  /// a · b + c, rounded once where that is faster.
  friend TRIAD_INLINE Pack multiply_add(const Pack& a, const Pack& b, const Pack& c) {
    return TRIAD_BY_REGISTER(Pack, simd::multiply_add(a.part(i), b.part(i), c.part(i)));
  }

  friend TRIAD_INLINE double sum_of_lanes(const Pack& a) {
    simd::Register parts{};
    Pack::each([&](std::size_t i) TRIAD_INLINE_LAMBDA { parts += a.part(i); });
    double sum = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < simd::width; ++i) sum += parts[i];
    return sum;
  }

  friend TRIAD_INLINE Pack operator-(const Pack& a) { return TRIAD_BY_REGISTER(Pack, -a.part(i)); }

  friend TRIAD_INLINE Pack select(const Mask<N>& c, const Pack& a, const Pack& b) {
    return TRIAD_BY_REGISTER(Pack, simd::blend(c.part(i), a.part(i), b.part(i)));
  }
};

/// `select` between two plain numbers, where no pack is at hand to find the overload above.
template <std::size_t N>
TRIAD_INLINE Pack<N> select(const Mask<N>& c, double a, double b) {
  return select(c, Pack<N>(a), Pack<N>(b));
}

/// The pack in which samples run side by side. Four registers hide each other's latency.
using SamplePack = Pack<4 * simd::width>;

}  // namespace TRIAD_SIMD
}  // namespace triad
