// Treats a single number as a pack of one, so that lane logic is written once.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <triad/core/pack.hpp>
#include <triad/core/precise.hpp>

namespace triad {

template <class T>
inline constexpr std::size_t lane_count = 1;
template <std::size_t N>
inline constexpr std::size_t lane_count<Pack<N>> = N;

template <class T>
inline constexpr bool is_pack = lane_count<T> > 1;

/// One real number.
template <class T>
concept Single = std::same_as<T, double> || is_precise<T>;

/// One real number, or a pack of doubles.
template <class T>
concept Lanes = Single<T> || is_pack<T>;

/// What one lane of V holds.
template <Lanes V>
using LaneOf = std::conditional_t<is_pack<V>, double, V>;

template <Plain A, Plain B>
TRIAD_INLINE constexpr std::common_type_t<A, B> select(bool c, A a, B b) {
  return c ? a : b;
}
template <class A, class B>
  requires(is_precise<A> && (Plain<B> || is_precise<B>)) || (Plain<A> && is_precise<B>)
auto select(bool c, const A& a, const B& b) {
  using Result = std::conditional_t<Plain<A>, B, A>;
  return c ? Result(a) : Result(b);
}
TRIAD_INLINE double multiply_add(double a, double b, double c) { return a * b + c; }
TRIAD_INLINE bool any(bool c) { return c; }
TRIAD_INLINE bool all(bool c) { return c; }
TRIAD_INLINE std::uint64_t lane_bits(bool c) { return c ? 1 : 0; }

/// 1 where the mask holds and 0 elsewhere, without a branch.
TRIAD_INLINE double indicator(bool c) { return static_cast<int>(c); }
template <std::size_t N>
TRIAD_INLINE Pack<N> indicator(const Mask<N>& c) {
  return select(c, 1.0, 0.0);
}

/// Equality under which NaN equals itself and the two zeros differ.
TRIAD_INLINE bool same_bits(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

namespace detail {

template <Lanes V>
using LaneArray = std::array<LaneOf<V>, lane_count<V>>;

template <Lanes V>
TRIAD_INLINE void store_lanes(const V& x, LaneOf<V>* to) {
  if constexpr (is_pack<V>) {
    x.store(to);
  } else {
    *to = x;
  }
}

template <Lanes V>
TRIAD_INLINE V load_lanes(const LaneOf<V>* from) {
  if constexpr (is_pack<V>) {
    return V::load(from);
  } else {
    return *from;
  }
}

template <Lanes V>
TRIAD_INLINE LaneArray<V> to_array(const V& x) {
  LaneArray<V> lanes;
  store_lanes(x, lanes.data());
  return lanes;
}

template <Lanes V>
TRIAD_INLINE LaneOf<V> first_lane(const V& x) {
  return to_array(x)[0];
}

template <Lanes V>
TRIAD_INLINE double lane_of(const V& x, std::size_t lane)
  requires std::same_as<LaneOf<V>, double>
{
  double value = 0;
  std::memcpy(&value, reinterpret_cast<const char*>(&x) + lane * sizeof value, sizeof value);
  return value;
}

/// The first lane as a double, for hashes, messages, indices and counts.
template <Lanes V>
TRIAD_INLINE double rounded(const V& x) {
  return static_cast<double>(first_lane(x));
}

/// Starts loading `bytes` from `offset` bytes past `near`, which need not be valid memory.
TRIAD_INLINE void prefetch(const void* near, std::ptrdiff_t offset, std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  const std::uintptr_t start =
      std::bit_cast<std::uintptr_t>(near) + static_cast<std::uintptr_t>(offset);
#pragma GCC unroll 16
  for (std::size_t i = 0; i < bytes; i += cache_line)
    __builtin_prefetch(std::bit_cast<const void*>(start + i));
}

/// 0, 1, 2, ... in the lanes.
template <Lanes V>
TRIAD_INLINE V lane_numbers() {
  if constexpr (is_pack<V>) {
    static constexpr auto numbers = [] {
      LaneArray<V> lanes{};
      for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i] = static_cast<double>(i);
      return lanes;
    }();
    return V::load(numbers.data());
  } else {
    return 0.0;
  }
}

template <class F>
TRIAD_INLINE void for_each_bit(std::uint64_t bits, const F& f) {
  for (; bits != 0; bits &= bits - 1) f(static_cast<std::size_t>(std::countr_zero(bits)));
}

/// Calls the scalar function `f` in the chosen lanes, and takes the others from `otherwise`.
template <Lanes V, class F, std::same_as<V>... Args>
V map_lanes(std::uint64_t chosen, const V& otherwise, const F& f, const Args&... args) {
  LaneArray<V> results = to_array(otherwise);
  [&](const auto&... lanes) {
    for_each_bit(chosen, [&](std::size_t i) { results[i] = f(lanes[i]...); });
  }(to_array(args)...);
  return load_lanes<V>(results.data());
}

/// f(args...), on whole packs if `f` takes them and lane by lane otherwise. Lanes that all hold the
/// same, as functions of the parameter alone do, share one call.
template <Lanes V, class F, std::same_as<V>... Args>
TRIAD_INLINE V apply_to_lanes(const F& f, const Args&... args) {
  if constexpr (std::invocable<const F&, const Args&...>) {
    return f(args...);
  } else {
    static_assert(is_pack<V>, "Triad has this function for doubles only");
    if ((all(same_bits(args, first_lane(args))) && ...))
      return static_cast<double>(f(first_lane(args)...));
    return map_lanes((std::uint64_t{1} << lane_count<V>)-1, V(0.0), f, args...);
  }
}

/// `f`, a function of doubles, for any single numbers: for draws, whose uniforms are doubles
/// anyway.
template <class F>
auto in_doubles(const F& f) {
  return [f]<Single... S>(const S&... x) { return f(static_cast<double>(x)...); };
}

/// `y`, a vector library's f(args...). Programs count on exact cases, such as 10² and cos(3π), so
/// `f` redoes the results that lie next to a number with few bits.
template <std::size_t N, class F, class... Args>
Pack<N> with_exact_cases(const Pack<N>& y, const F& f, const Args&... args) {
  // Veltkamp's split gives the leading 40 bits.
  const Pack<N> raised = y * (0x1p13 + 1);
  const auto inexact = abs(y - (raised - (raised - y))) > 0x1p-49 * abs(y);
  return all(inexact) ? y : map_lanes(lane_bits(!inexact), y, f, args...);
}

}  // namespace detail

template <std::size_t N>
[[gnu::noinline]] Pack<N> pow(const Pack<N>& x, const Pack<N>& n) {
  return detail::with_exact_cases(
      TRIAD_BY_REGISTER(Pack<N>, simd::pow(x.part(i), n.part(i))),
      [](double a, double b) { return std::pow(a, b); }, x, n);
}

template <std::size_t N>
[[gnu::noinline]] Pack<N> sin(const Pack<N>& x) {
  return detail::with_exact_cases(
      TRIAD_BY_REGISTER(Pack<N>, simd::sin(x.part(i))), [](double a) { return std::sin(a); }, x);
}

template <std::size_t N>
[[gnu::noinline]] Pack<N> cos(const Pack<N>& x) {
  return detail::with_exact_cases(
      TRIAD_BY_REGISTER(Pack<N>, simd::cos(x.part(i))), [](double a) { return std::cos(a); }, x);
}

}  // namespace triad
