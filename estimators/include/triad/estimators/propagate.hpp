#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <tuple>
#include <type_traits>

#include <triad/estimators/run.hpp>

namespace triad {
namespace detail {

template <class R>
concept TupleLike = requires {
  std::tuple_size<R>::value;
};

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

/// Calls f with convert(x) for each triple x among the arguments, as a double if f takes no triple.
template <class F, class Convert, class... Args>
auto call_converted(F& f, const Convert& convert, Args&... args) {
  const auto pass = [&]<class As, class Arg>(std::type_identity<As> /*as*/,
                                             Arg& argument) -> decltype(auto) {
    if constexpr (Symbolic<std::remove_const_t<Arg>>) {
      return static_cast<As>(convert(argument));
    } else {
      return (argument);
    }
  };
  constexpr std::type_identity<NumberAmong<std::remove_const_t<Args>...>> number;
  if constexpr (std::invocable<F&, decltype(pass(number, args))...>) {
    return std::invoke(f, pass(number, args)...);
  } else {
    return std::invoke(f, pass(std::type_identity<double>(), args)...);
  }
}

/// A number that has each jump of the arguments that survives their meeting.
template <Triple Number, class... Args>
Number jumps_of_all(const Args&... args) {
  Number carrier;
  const auto take = [&]<class Arg>(const Arg& argument) {
    if constexpr (Symbolic<Arg>) {
      parts(argument).jumps.for_each([&](const Place& place, double /*alternative*/) {
        parts(carrier).jumps.put(place, 1, 0);
      });
    }
  };
  (take(args), ...);
  return carrier;
}

template <Triple Number, class Call, class... Args>
auto call_under_each_jump(Run<Number>& run, const Call& call, const Args&... args) {
  typename Run<Number>::Excursion excursion(run);
  if constexpr (!holds_jumps<Number> || is_pack<typename Number::value_type>) {
    if constexpr (holds_jumps<Number>) run.state().abandon_lanes();
    return call([](const Number& x) { return x; });
  } else {
    const Number carrier = jumps_of_all<Number>(args...);
    auto results = call([](const Number& x) {
      Number bare(value_of(x), delta_of(x));
      parts(bare).provenance = provenance_of(x);
      return bare;
    });
    parts(carrier).jumps.for_each([&](const Place& place, double /*alternative*/) {
      if (run.state().ledger.weight(0, place.id) == 0) return;
      // f may also read this jump from a triple that it captured, so its results are read under it.
      const auto under = [&](const Number& x) { return parts(x).jumps.under(place, value_of(x)); };
      const auto alternatives =
          excursion.again([&] { return call([&](const Number& x) { return Number(under(x)); }); });
      for (std::size_t i = 0; i < results.size(); ++i) {
        parts(results[i]).jumps.put(place, under(alternatives[i]), value_of(results[i]));
      }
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
    const auto unchanged = [](const Number& x) { return x; };
    const auto call = [&](const auto& convert) {
      return detail::as_numbers<Number>(detail::call_converted(f, convert, args...));
    };
    auto* const run = detail::Run<Number>::current;
    const auto results =
        run == nullptr ? call(unchanged) : detail::call_under_each_jump(*run, call, args...);
    if constexpr (detail::TupleLike<decltype(detail::call_converted(f, unchanged, args...))>) {
      return results;
    } else {
      return results[0];
    }
  }
}

}  // namespace triad
