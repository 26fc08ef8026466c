#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <tuple>
#include <type_traits>
#include <utility>

#include <triad/estimators/excursion.hpp>

namespace triad {
namespace detail {

template <class R>
concept TupleLike = requires { std::tuple_size<R>::value; };  // NOLINT(modernize-type-traits)

template <Triple Number, class R>
auto as_numbers(const R& results) {
  if constexpr (TupleLike<R>) {
    return std::apply(
        [](const auto&... each) { return std::array<Number, sizeof...(each)>{Number(each)...}; },
        results);
  } else {
    static_assert(Operand<R>,
                  "the function given to propagate must return a number, or a pair, tuple or array "
                  "of numbers");
    return std::array<Number, 1>{Number(results)};
  }
}

/// How an argument is handed to propagate's function: a triple as an `As`, others by reference.
template <class Arg, class As>
using Passed = std::conditional_t<Symbolic<std::remove_const_t<Arg>>, As, Arg&>;

/// Whether f takes the program's number as argument `Index`, whatever it takes as the others.
template <std::size_t Index, class Number, class F, std::size_t... I, class... Args>
constexpr bool takes_number_at(std::index_sequence<I...> /*indices*/,
                               std::type_identity<std::tuple<Args...>> /*signature*/) {
  if constexpr (std::is_invocable_v<F&, Passed<Args, Number>...>) {
    return true;
  } else {
    return std::is_invocable_v<F&, Passed<Args, std::conditional_t<I == Index, Number, double>>...>;
  }
}

template <bool AsNumber, class Convert, class Arg>
decltype(auto) pass(const Convert& convert, Arg& argument) {
  if constexpr (!Symbolic<std::remove_const_t<Arg>>) {
    return (argument);
  } else if constexpr (AsNumber) {
    return convert(argument);
  } else {
    return static_cast<double>(convert(argument));
  }
}

/// Calls f with convert(x) for each triple x among the arguments.
template <class F, class Convert, std::size_t... I, class... Args>
auto call_converted(F& f, const Convert& convert, std::index_sequence<I...> /*indices*/,
                    Args&... args) {
  using Number = NumberAmong<std::remove_const_t<Args>...>;
  using Indices = std::index_sequence<I...>;
  using Signature = std::tuple<Args...>;
  return std::invoke(
      f, pass<takes_number_at<I, Number, F>(Indices(), std::type_identity<Signature>())>(convert,
                                                                                         args)...);
}

/// A number that has each jump of the arguments that survives their meeting.
template <Triple Number, class... Args>
Number jumps_of_all(const Args&... args) {
  Number carrier;
  const auto take = [&]<class Arg>(const Arg& argument) {
    if constexpr (Symbolic<Arg>) {
      for_each_jump(argument, [&](const Place& place, const auto& /*alternative*/) {
        parts(carrier).jumps.put(place, 1, 0);
      });
    }
  };
  (take(args), ...);
  return carrier;
}

/// What an argument owes to draws, the results do, even if it went in as an integer.
template <class Arg>
unsigned draws_behind(const Arg& argument) {
  if constexpr (Symbolic<Arg>) {
    return provenance_of(argument) & drawn;
  } else {
    return settled;
  }
}

template <Triple Number, class Call, class... Args>
auto call_under_each_jump(Run<Number>& run, const Call& call, const Args&... args) {
  typename Run<Number>::Excursion excursion(run);
  if constexpr (!holds_jumps<Number> || is_pack<ValueAmong<Number>>) {
    if constexpr (holds_jumps<Number>) run.state().abandon_lanes(LaneHazard::primitive);
    return call([](const Number& x) { return x; });
  } else {
    const auto carrier = jumps_of_all<Number>(args...);
    const auto without_jumps = [](const Number& x, const auto& value, const auto& delta) {
      Number bare(value, delta);
      parts(bare).provenance = provenance_of(x);
      return bare;
    };
    auto results = [&] {
      try {
        return call([&](const Number& x) { return without_jumps(x, value_of(x), delta_of(x)); });
      } catch (...) {
        // The program may catch this, and under a jump f might not have thrown.
        for_each_jump(carrier, [&](const Place& place, const auto& /*alternative*/) {
          leave_lockstep<ValueAmong<Number>>(0, place.id);
        });
        throw;
      }
    }();
    for_each_jump(carrier, [&](const Place& place, const auto& /*alternative*/) {
      if (run.ledger().weight(0, place.id) == 0) return;
      // f may also read this jump from a triple that it captured, so its results are read under it.
      const auto under = [&](const Number& x) { return parts(x).jumps.under(place, value_of(x)); };
      excursion.follow(place.id, [&] {
        const auto alternatives =
            call([&](const Number& x) { return without_jumps(x, under(x), 0); });
        for (std::size_t i = 0; i < results.size(); ++i) {
          parts(results[i]).jumps.put(place, under(alternatives[i]), value_of(results[i]));
        }
      });
    });
    return results;
  }
}

}  // namespace detail

/// f(args...), run once more under each jump of the triples among the arguments, with the results
/// back in lockstep. So `f` may branch, loop and sample without a replay of the whole program.
///
/// `f` must have no side effects. It takes its triple arguments as the program's number type, as
/// integers or as doubles, and any others, such as `rng`, by reference. If it returns a pair, tuple
/// or array, the result is a std::array.
template <class F, class... Args>
auto propagate(F&& f, Args&&... args) {
  using Number = detail::NumberAmong<std::remove_cvref_t<Args>...>;
  if constexpr (std::is_void_v<Number>) {
    return std::invoke(f, args...);
  } else {
    const auto indices = std::index_sequence_for<Args...>();
    const auto unchanged = [](const Number& x) { return x; };
    const auto call = [&](const auto& convert) {
      return detail::as_numbers<Number>(detail::call_converted(f, convert, indices, args...));
    };
    auto* const run = detail::Run<Number>::current;
    auto results =
        run == nullptr ? call(unchanged) : detail::call_under_each_jump(*run, call, args...);
    for (Number& result : results) {
      detail::parts(result).provenance |= (detail::draws_behind(args) | ...);
    }
    if constexpr (detail::TupleLike<decltype(detail::call_converted(f, unchanged, indices,
                                                                    args...))>) {
      return results;
    } else {
      return results[0];
    }
  }
}

}  // namespace triad
