// What may stand on either side of an operator, and how an operation sees it.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <triad/ad/delta.hpp>
#include <triad/ad/jumps/source.hpp>
#include <triad/core/lanes.hpp>

namespace triad {

/// NoJumps, Pruned<K>, AllJumps or Smoothed.
template <class Jumps, class Value>
concept JumpsFor = requires { typename Jumps::template Store<detail::Held<Value>>; };

/// A double, a pack of them, or a Boost.Multiprecision number.
template <class T>
concept TripleValue = Lanes<detail::Held<T>> && !is_precise<T>;

template <TripleValue Value, DeltaFor<Value> Delta, JumpsFor<Value> Jumps>
class StochasticTriple;

template <class Number>
class Condition;

namespace detail {

template <class T>
struct NumberOf {
  using type = void;
};
template <class Value, class Delta, class Jumps>
struct NumberOf<StochasticTriple<Value, Delta, Jumps>> {
  using type = StochasticTriple<Value, Delta, Jumps>;
};
template <class Number>
struct NumberOf<Condition<Number>> {
  using type = Number;
};

template <class... Ts>
struct FirstNumber {
  using type = void;
};
template <class T, class... Rest>
struct FirstNumber<T, Rest...> : std::conditional_t<std::is_void_v<typename NumberOf<T>::type>,
                                                    FirstNumber<Rest...>, NumberOf<T>> {};

/// The triple type among these, or void if all are plain.
template <class... Ts>
using NumberAmong = FirstNumber<Ts...>::type;

}  // namespace detail

/// A StochasticTriple.
template <class T>
concept Triple = !std::is_void_v<T> && std::same_as<T, detail::NumberAmong<T>>;

/// A triple, or a comparison of triples.
template <class T>
concept Symbolic = !std::is_void_v<detail::NumberAmong<T>>;

/// A built-in or multiprecision number, or what stands in for one: an unscoped enum, an element of
/// vector<bool>.
template <class T>
concept Constant = Plain<T> || is_precise<detail::Held<T>> ||
                   (!Symbolic<T> && std::is_convertible_v<const T&, double>);

template <class T>
concept Operand = Constant<T> || Symbolic<T>;

/// Any mix of plain numbers and one type of triple, with at least one of the latter.
template <class... Ts>
concept Operands =
    (Symbolic<Ts> || ...) &&
    ((Constant<Ts> || std::same_as<detail::NumberAmong<Ts>, detail::NumberAmong<Ts...>>) && ...);

namespace detail {

/// What a number depends on, beyond its delta and jumps. One for all lanes, and so an upper bound.
enum Provenance : std::uint8_t {
  settled = 0,
  noisy = 1,    ///< Varies continuously with a continuous draw.
  drawn = 2,    ///< Depends on a draw that is differentiated by its jumps, or by its score.
  foreign = 4,  ///< Has a delta from outside the run, as a captured dual number does.
  unseen = 8,   ///< Is noisy, by a draw that a Trace cannot vary, such as that of a user's sampler.
  curved = 16,  ///< Is noisy, and may be more than a weighted sum of the draws' noise.
};

/// The provenance of any function of numbers with this one.
constexpr unsigned bent(unsigned provenance) { return provenance | (provenance & noisy) * curved; }

template <class Value, class Delta, class Store>
struct Parts {
  [[no_unique_address]] Store jumps;
  Value value = 0.0;
  // Between the two, or the compiler loads them as a pair, which stalls after single stores.
  unsigned provenance = settled;
  [[no_unique_address]] Delta delta = delta_as<Delta>(NoDelta{});
};

/// The library's way into a triple. Unlike the public accessors, it checks nothing.
struct Access {
  template <class T>
  TRIAD_INLINE static auto& parts(T& x) {
    if constexpr (Triple<std::remove_const_t<T>>) {
      return x.parts_;
    } else {
      return x.indicator_.parts_;
    }
  }
};

template <class T>
  requires Symbolic<std::remove_const_t<T>>
TRIAD_INLINE auto& parts(T& x) {
  return Access::parts(x);
}

template <Operand T>
TRIAD_INLINE decltype(auto) value_of(const T& x) {
  if constexpr (is_precise<Held<T>>) {
    return Held<T>(x);
  } else if constexpr (Constant<T>) {
    return static_cast<double>(x);
  } else {
    return (parts(x).value);
  }
}

template <Operand T>
TRIAD_INLINE auto delta_of(const T& x) {
  if constexpr (Triple<T>) {
    return parts(x).delta;
  } else {
    return NoDelta{};
  }
}

template <Operand T>
TRIAD_INLINE unsigned provenance_of(const T& x) {
  if constexpr (Constant<T>) {
    return settled;
  } else {
    return parts(x).provenance;
  }
}

/// `x` as a source for a jump store.
template <Operand T>
TRIAD_INLINE auto source_of(const T& x) {
  if constexpr (Constant<T>) {
    return value_of(x);
  } else {
    const auto& p = parts(x);
    return Carried<decltype(p.jumps), decltype(p.value)>{p.jumps, p.value};
  }
}

/// The type of the values of these operands: a pack if any holds one.
template <Operand... Ts>
using ValueAmong = std::remove_cvref_t<decltype((value_of(std::declval<const Ts&>()) + ...))>;

/// The type of the delta of a result of these operands.
template <Operand... Ts>
using DeltaAmong = decltype(delta_of(
    std::declval<const std::conditional_t<Operands<Ts...>, NumberAmong<Ts...>, double>&>()));

/// The lanes in which `x` has a delta.
template <Operand T>
TRIAD_INLINE auto moves(const T& x) {
  return tangent<ValueAmong<T>>(delta_of(x)) != 0.0;
}

template <Operand T>
TRIAD_INLINE bool has_jumps(const T& x) {
  if constexpr (Constant<T>) {
    return false;
  } else {
    return !parts(x).jumps.empty();
  }
}

/// Calls f(place, alternative) for each jump of `x`.
template <Symbolic X, class F>
void for_each_jump(const X& x, const F& f) {
  parts(x).jumps.for_each(value_of(x), f);
}

template <class Number>
inline constexpr bool holds_jumps = decltype(parts(std::declval<Number&>()).jumps)::holds_jumps;

}  // namespace detail
}  // namespace triad
