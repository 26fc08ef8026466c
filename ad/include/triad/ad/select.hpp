// `?:` and `[]` without leaving lockstep.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <ranges>

#include <triad/ad/checked.hpp>
#include <triad/ad/condition.hpp>
#include <triad/ad/lift.hpp>

namespace triad {
namespace detail {

/// `a` in the mask's lanes and `b` in the others.
template <Triple T, class LaneMask>
TRIAD_INLINE T blend(const LaneMask& mask, const T& a, const T& b) {
  if constexpr (std::is_same_v<LaneMask, bool>) {
    return mask ? a : b;
  } else {
    T result;
    auto& out = parts(result);
    out.value = select(mask, value_of(a), value_of(b));
    out.delta = blend_deltas(mask, delta_of(a), delta_of(b));
    out.provenance = provenance_of(a) | provenance_of(b);
    out.jumps.blend(mask, parts(a).jumps, value_of(a), parts(b).jumps, value_of(b));
    return result;
  }
}

[[noreturn]] void reject_index(double index, std::size_t size);

}  // namespace detail

/// `condition ? a : b`, with both sides evaluated.
template <class C, class A, class B>
  requires Operands<C, A, B>
auto select(const C& condition, const A& a, const B& b) {
  using T = detail::NumberAmong<C, A, B>;
  if constexpr (Constant<C>) {
    return condition ? T(a) : T(b);
  } else {
    detail::guard_comparison("the condition of select", condition, 0.0);
    const auto holds = detail::value_of(condition) != 0.0;
    const auto& first = detail::as<T>(a);
    const auto& second = detail::as<T>(b);
    const T taken = detail::blend(holds, first, second);
    // The side not taken matters only under the condition's jumps, so its own are not contested.
    const T other = detail::blend(holds, second, first);
    using Source = decltype(detail::source_of(other));
    T result(detail::value_of(taken), detail::delta_of(taken));
    auto& out = detail::parts(result);
    out.provenance = detail::bent(detail::provenance_of(taken)) |
                     (detail::provenance_of(condition) & detail::drawn);
    const auto truth = indicator(holds);
    out.jumps.assign(
        out.value,
        [&](const auto& c, const auto& same, const auto& flipped) {
          return select(indicator(c != 0.0) == truth, same, flipped);
        },
        detail::source_of(condition), detail::source_of(taken),
        detail::Consulted<Source>{detail::source_of(other)});
    return result;
  }
}

/// `items[index]`, in time that does not grow with the number of items. Throws if the index is out
/// of range.
template <std::ranges::random_access_range Items, Operand Index>
  requires std::ranges::sized_range<Items> && Operand<std::ranges::range_value_t<Items>>
auto at(const Items& items, const Index& index) {
  using Item = std::ranges::range_value_t<Items>;
  const std::size_t size = std::ranges::size(items);
  const auto item = [&](const auto& i) -> decltype(auto) {
    return std::ranges::begin(
        items)[static_cast<std::ptrdiff_t>(detail::rounded(detail::whole_part(i)))];
  };
  const auto in_range = [&](const auto& i) { return i > -1.0 && i < static_cast<double>(size); };
  const auto valid =
      detail::checked(index, in_range, [&](double i) { detail::reject_index(i, size); });

  if constexpr (Constant<Index>) {
    return Item(item(valid));
  } else {
    using T = detail::NumberAmong<Index>;
    detail::guard_steps("the index of at", detail::Steps::at_integers, detail::whole_part, valid);
    if constexpr (Constant<Item>) {
      return detail::evaluate_steps(
          [&]<Lanes V>(const V& i) -> V {
            // Indices are above -1, so truncation is their whole part.
            const auto look_up = [&](double k) {
              return detail::value_of(std::ranges::begin(items)[static_cast<std::ptrdiff_t>(k)]);
            };
            if constexpr (is_pack<V>) {
              return V(std::in_place,
                       [&](std::size_t k) { return simd::by_lane(look_up, i.part(k)); });
            } else if constexpr (is_precise<V>) {
              return detail::value_of(item(i));
            } else {
              return look_up(i);
            }
          },
          valid);
    } else {
      const auto chosen = detail::whole_part(detail::value_of(valid));
      const auto lanes = detail::to_array(chosen);
      T result = item(lanes[0]);
      for (std::uint64_t left = lane_bits(chosen != lanes[0]); left != 0;) {
        const auto& i = lanes[static_cast<std::size_t>(std::countr_zero(left))];
        result = detail::blend(chosen == i, detail::as<T>(item(i)), result);
        left &= ~lane_bits(chosen == i);
      }
      auto& out = detail::parts(result);
      out.provenance |= detail::provenance_of(index) & detail::drawn;
      if constexpr (detail::holds_jumps<T>) {
        detail::for_each_jump(valid, [&](const detail::Place& place, const auto& i) {
          const Item& other = item(i);
          out.jumps.put(place, detail::parts(other).jumps.under(place, detail::value_of(other)),
                        out.value);
        });
      }
      return result;
    }
  }
}

}  // namespace triad
