// The only file that knows the instruction set: one register of doubles as the compiler's own
// vector, and what C++ operators cannot say about it.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Triad needs IEEE arithmetic to replay runs and to detect NaN: compile without -ffast-math."
#endif

// Types whose layout depends on the instruction set live in the inline namespace TRIAD_SIMD, so
// files compiled for different sets fail to link where they would misread each other's numbers.
// TRIAD_VECTOR_ABI begins the names of glibc's vector functions for that set.
#if defined(TRIAD_PORTABLE) || !defined(__x86_64__)
#define TRIAD_SIMD simd_portable
#define TRIAD_SIMD_WIDTH 2
#elif defined(__AVX512F__) && defined(__AVX512DQ__)
#define TRIAD_SIMD simd_avx512
#define TRIAD_SIMD_WIDTH 8
#define TRIAD_VECTOR_ABI "_ZGVeN8"
#elifdef __AVX2__
#define TRIAD_SIMD simd_avx2
#define TRIAD_SIMD_WIDTH 4
#define TRIAD_VECTOR_ABI "_ZGVdN4"
#else
#define TRIAD_SIMD simd_sse2
#define TRIAD_SIMD_WIDTH 2
#define TRIAD_VECTOR_ABI "_ZGVbN2"
#endif

// Without optimisation, forced inlining gains nothing, and makes compiling many times slower.
#ifdef __OPTIMIZE__
#define TRIAD_INLINE_LAMBDA __attribute__((always_inline))
#else
#define TRIAD_INLINE_LAMBDA
#endif
#define TRIAD_INLINE inline TRIAD_INLINE_LAMBDA

namespace triad {
inline namespace TRIAD_SIMD {
namespace simd {

inline constexpr std::size_t width = TRIAD_SIMD_WIDTH;

using Register = double __attribute__((vector_size(8 * width)));
using Words = std::uint64_t __attribute__((vector_size(8 * width)));

TRIAD_INLINE Register broadcast(double x) { return x - Register{}; }

TRIAD_INLINE Register load(const double* from) {
  Register x;
  __builtin_memcpy(&x, from, sizeof x);
  return x;
}
TRIAD_INLINE void store(Register x, double* to) {
  // As doubles, since a store of bytes might change any variable.
  using Unaligned [[gnu::aligned(8)]] = Register;
  *reinterpret_cast<Unaligned*>(to) = x;
}

TRIAD_INLINE Register min(Register a, Register b) { return a < b ? a : b; }
TRIAD_INLINE Register max(Register a, Register b) { return a > b ? a : b; }
TRIAD_INLINE Register abs(Register x) {
  return __builtin_bit_cast(Register, __builtin_bit_cast(Words, x) & (~std::uint64_t{0} >> 1U));
}

/// f of each lane.
template <class F, class... Registers>
TRIAD_INLINE Register by_lane(const F& f, Registers... x) {
  Register y{};
#pragma GCC unroll 8
  for (std::size_t i = 0; i < width; ++i) y[i] = f(x[i]...);
  return y;
}

// The builtins spare every program the second that <immintrin.h> takes to parse. For AVX-512,
// -1 is the mask of all lanes and 4 the current rounding mode. 9 rounds down.

#if TRIAD_SIMD_WIDTH == 8

/// The lanes in which a comparison holds, as the mask registers have them.
using Flags = std::uint8_t;
inline constexpr Flags all_lanes = 0xff;

#define TRIAD_COMPARE(name, op, predicate)                              \
  TRIAD_INLINE Flags name(Register a, Register b) {                     \
    return __builtin_ia32_cmppd512_mask(a, b, predicate, all_lanes, 4); \
  }

#ifdef __clang__
TRIAD_INLINE Register blend(Flags c, Register a, Register b) {
  return __builtin_ia32_selectpd_512(c, a, b);
}
#else
TRIAD_INLINE Register blend(Flags c, Register a, Register b) {
  return __builtin_ia32_blendmpd_512_mask(b, a, c);
}
#endif

TRIAD_INLINE Flags same_bits(Register a, Register b) {
  using Longs = long long __attribute__((vector_size(64)));
  return __builtin_ia32_cmpq512_mask(__builtin_bit_cast(Longs, a), __builtin_bit_cast(Longs, b), 0,
                                     all_lanes);
}

TRIAD_INLINE unsigned bits(Flags flags) { return flags; }

#else

/// All bits set in the lanes in which a comparison holds.
using Flags = decltype(Register{} < Register{});

#define TRIAD_COMPARE(name, op, predicate) \
  TRIAD_INLINE Flags name(Register a, Register b) { return a op b; }

TRIAD_INLINE Register blend(Flags c, Register a, Register b) { return c < 0 ? a : b; }
TRIAD_INLINE Flags same_bits(Register a, Register b) {
  return __builtin_bit_cast(Words, a) == __builtin_bit_cast(Words, b);
}

/// One bit a lane.
TRIAD_INLINE unsigned bits(Flags flags) {
#ifndef TRIAD_VECTOR_ABI
  return static_cast<unsigned>((flags[0] & 1) | (flags[1] & 2));
#elif TRIAD_SIMD_WIDTH == 4
  return static_cast<unsigned>(__builtin_ia32_movmskpd256(__builtin_bit_cast(Register, flags)));
#else
  return static_cast<unsigned>(__builtin_ia32_movmskpd(__builtin_bit_cast(Register, flags)));
#endif
}

#endif

// clang-format off
TRIAD_COMPARE(equal, ==, 0)
TRIAD_COMPARE(less, <, 1)
TRIAD_COMPARE(less_equal, <=, 2)
TRIAD_COMPARE(not_equal, !=, 4)
// clang-format on

#undef TRIAD_COMPARE

TRIAD_INLINE Register multiply_add(Register a, Register b, Register c) {
#if !defined(__FMA__) || TRIAD_SIMD_WIDTH == 2
  return a * b + c;
#elifdef __clang__
  return __builtin_elementwise_fma(a, b, c);
#elif TRIAD_SIMD_WIDTH == 8
  return __builtin_ia32_vfmaddpd512_mask(a, b, c, -1, 4);
#else
  return __builtin_ia32_vfmaddpd256(a, b, c);
#endif
}

TRIAD_INLINE Register sqrt(Register x) {
#ifdef __clang__
  return __builtin_elementwise_sqrt(x);
#elifndef TRIAD_VECTOR_ABI
  return by_lane([](double v) { return std::sqrt(v); }, x);
#elif TRIAD_SIMD_WIDTH == 8
  return __builtin_ia32_sqrtpd512_mask(x, x, -1, 4);
#elif TRIAD_SIMD_WIDTH == 4
  return __builtin_ia32_sqrtpd256(x);
#else
  return __builtin_ia32_sqrtpd(x);
#endif
}

TRIAD_INLINE Register floor(Register x) {
#if TRIAD_SIMD_WIDTH == 2
  // From 2^52 on, all doubles are whole.
  const Register shift = x < 0.0 ? broadcast(-0x1p52) : broadcast(0x1p52);
  const Register nearest = (x + shift) - shift;
  return abs(x) < 0x1p52 && x != 0.0 ? (nearest > x ? nearest - 1.0 : nearest) : x;
#elifdef __clang__
  return __builtin_elementwise_floor(x);
#elif TRIAD_SIMD_WIDTH == 8
  return __builtin_ia32_rndscalepd_mask(x, 9, x, -1, 4);
#else
  return __builtin_ia32_roundpd256(x, 9);
#endif
}

/// Whole numbers below 2^52, in the low bits of words.
template <class Word, class Real>
TRIAD_INLINE Word to_words(Real whole) {
  return __builtin_bit_cast(Word, whole + 0x1p52) & 0xfffffffffffffU;
}

// glibc's libmvec, which linking to libm brings in, is good to 4 ulp. Functions with exact cases
// that programs count on, as in floor(log2(8)), are left to <cmath>. These are const, so that they
// are dropped where only their slopes are used, as in a score.
#if defined(TRIAD_VECTOR_ABI) && defined(__GLIBC__) && __GLIBC_MINOR__ >= 35
#define TRIAD_VECTOR_FUNCTION(name) \
  [[gnu::const]] Register name(Register x) noexcept __asm__(TRIAD_VECTOR_ABI "v_" #name);
[[gnu::const]] Register pow(Register x, Register n) noexcept __asm__(TRIAD_VECTOR_ABI "vv_pow");
#else
inline Register pow(Register x, Register n) noexcept {
  return by_lane([](double base, double exponent) { return std::pow(base, exponent); }, x, n);
}
#define TRIAD_VECTOR_FUNCTION(name)                                         \
  [[gnu::const, gnu::noinline]] inline Register name(Register x) noexcept { \
    return by_lane([](double v) { return std::name(v); }, x);               \
  }
#endif

#define TRIAD_FOR_VECTOR_FUNCTIONS(apply)                                                         \
  apply(exp) apply(expm1) apply(log) apply(log1p) apply(atan) apply(sinh) apply(cosh) apply(tanh) \
      apply(erf) apply(erfc)

TRIAD_FOR_VECTOR_FUNCTIONS(TRIAD_VECTOR_FUNCTION)

// These two and pow have exact cases, which lanes.hpp restores.
TRIAD_VECTOR_FUNCTION(sin)
TRIAD_VECTOR_FUNCTION(cos)

#undef TRIAD_VECTOR_FUNCTION

}  // namespace simd
}  // namespace TRIAD_SIMD
}  // namespace triad
