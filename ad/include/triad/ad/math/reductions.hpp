// Functions of whole containers, of plain numbers or of triples.
#pragma once

#include <cstddef>
#include <iterator>

#include <type_traits>

#include <triad/ad/arithmetic.hpp>
#include <triad/ad/containers.hpp>
#include <triad/ad/math/smooth.hpp>

namespace triad {

/// A vector, array, span or Eigen vector of numbers.
template <class T>
concept Sequence = requires(const T& x) {
  requires Operand<std::remove_cvref_t<decltype(x[std::size(x)])>>;
};

namespace detail {

/// The largest of `xs`. It has no delta: it is for
/// formulas that give the same result for any shift.
template <Vector Xs>
auto shift_for(const Xs& xs) {
  using X = Stored<ElementOf<Xs>>;
  const auto larger = [](const auto& a, const auto& b) { return select(a < b || !(b <= b), b, a); };
  X top = -infinity;
  for_each_number(xs, [&](const X& x) {
    if constexpr (Symbolic<X>) {
      top = evaluate(larger, top, x);
    } else {
      top = larger(top, x);
    }
  });
  return top;
}

/// exp(x - the largest x) for each x: weights in proportion to exp(x) that cannot overflow.
template <Vector Logs>
auto relative_weights(const Logs& logs, const char* caller) {
  using Log = Stored<ElementOf<Logs>>;
  const Log top = checked(
      shift_for(logs), [](const auto& x) { return abs(x) < infinity; },
      Requirement{caller, "the largest logit", "finite"});
  return map_numbers(logs, [&](const Log& x) -> Log { return exp(x - top); });
}

[[noreturn]] void reject_uneven_dot(std::size_t first, std::size_t second);

/// Σ a(i) · b(i), with one pass over the jumps for each term, and none while there are no jumps.
template <Triple Number, class A, class B>
TRIAD_INLINE Number sum_of_products(std::size_t size, const A& a, const B& b) {
  using Value = ValueAmong<Number>;
  Number total;
  auto& jumps = parts(total).jumps;
  using Store = std::remove_reference_t<decltype(jumps)>;
  Value value = 0.0;
  auto delta = delta_of(total);
  unsigned provenance = settled;
  for (std::size_t i = 0; i < size; ++i) {
    const auto& x = a(i);
    const auto& y = b(i);
    const Value next = value + value_of(x) * value_of(y);
    if (has_jumps(x) || has_jumps(y) || !jumps.empty()) [[unlikely]] {
      const Store before = jumps;
      const Value so_far = value;
      jumps.assign(
          Value(next), [](const auto& sum, const auto& u, const auto& v) { return sum + u * v; },
          Carried<Store, Value>{before, so_far}, source_of(x), source_of(y));
    }
    value = next;
    delta = add_deltas(
        delta, add_deltas(chain(delta_of(x), value_of(y)), chain(delta_of(y), value_of(x))));
    provenance |= provenance_of(x) | provenance_of(y);
  }
  parts(total).value = value;
  parts(total).delta = delta;
  parts(total).provenance = provenance;
  return total;
}

}  // namespace detail

/// Of all the numbers in a container, nested or not.
template <Vector Terms>
auto sum(const Terms& terms) {
  using Term = detail::Stored<detail::ElementOf<Terms>>;
  Term total = 0.0;
  detail::for_each_number(terms, [&](const auto& term) { total = total + detail::as<Term>(term); });
  return total;
}

/// Σ a[i] · b[i]. Throws if the sizes differ.
template <Sequence A, Sequence B>
auto dot(const A& first, const B& second) {
  using namespace detail;
  const auto size = static_cast<std::size_t>(std::size(first));
  if (const auto other = static_cast<std::size_t>(std::size(second)); other != size)
    reject_uneven_dot(size, other);
  const auto entries_of = [](const auto& x) {
    return [&x](std::size_t i) TRIAD_INLINE_LAMBDA -> decltype(auto) {
      return x[static_cast<decltype(std::size(x))>(i)];
    };
  };
  const auto a = entries_of(first);
  const auto b = entries_of(second);
  using X = Stored<std::remove_cvref_t<decltype(a(0))>>;
  using Y = Stored<std::remove_cvref_t<decltype(b(0))>>;
  using Number = Common<X, Y>;
  if constexpr (Triple<Number> && !is_second_order<DeltaAmong<Number>>) {
    // Pilots that look for hidden steps must see each product.
    if (current_run == nullptr || current_run->singular_arguments == nullptr)
      return sum_of_products<Number>(size, a, b);
  }
  Number total = 0.0;
  for (std::size_t i = 0; i < size; ++i) total = total + as<X>(a(i)) * as<Y>(b(i));
  return total;
}

/// log Σ exp(x), without overflow. It is -∞ for an empty container.
template <Vector Xs>
auto logsumexp(const Xs& xs) {
  using X = detail::Stored<detail::ElementOf<Xs>>;
  const auto finite_or_0 = [](const auto& x) { return select(abs(x) < detail::infinity, x, 0.0); };
  const X shift = detail::with_delta_of(0.0, finite_or_0, detail::shift_for(xs));
  X total = 0.0;
  detail::for_each_number(xs, [&](const X& x) { total = total + exp(x - shift); });
  return X(shift + log(total));
}

namespace detail {

template <Vector Weights>
auto normalised(const Weights& weights) {
  const auto total = sum(weights);
  return map_numbers(weights, [&](const auto& weight) { return weight / total; });
}

}  // namespace detail

/// exp(x) / Σ exp(x) for each x. Arrays and Eigen's matrices keep their kind, and other containers
/// give a std::vector. Throws unless the largest x is finite.
template <Vector Xs>
auto softmax(const Xs& xs) {
  return detail::normalised(detail::relative_weights(xs, "softmax"));
}

}  // namespace triad
