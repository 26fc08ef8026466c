// An expectation as a program of one parameter, the step along a direction, so that it gets the
// guards, the lanes and the replays that every program does.
#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

#include <triad/estimators/derivative.hpp>

namespace triad::detail {

/// The directions [first, last).
struct Pass {
  std::size_t first = 0;
  std::size_t last = 0;
};

template <class Make, class Where, class Number>
using DrawOf = decltype(std::declval<BasicRng<Number>&>().sample(
    std::declval<const typename Where::template Result<Make, Number>&>()));

template <class F, class Make, class Where, class Number>
concept Takes = Where::template feeds<Make, Number>&&
    std::is_invocable_v<const F&, const DrawOf<Make, Where, Number>&>;

/// The scalar number type that both functions take, or void.
template <class F, class Make, class Where>
constexpr auto scalar_number() {
  if constexpr (Takes<F, Make, Where, Dual>) {
    return std::type_identity<Dual>();
  } else if constexpr (Takes<F, Make, Where, Real>) {
    return std::type_identity<Real>();
  } else {
    return std::type_identity<void>();
  }
}

template <class F, class Make, class Where>
using ScalarNumber = typename decltype(scalar_number<F, Make, Where>())::type;

template <class F, class Make, class Where>
using ResultOf = std::remove_cvref_t<
    std::invoke_result_t<const F&, const DrawOf<Make, Where, ScalarNumber<F, Make, Where>>&>>;

/// The estimates of `program` for each run of `per_pass` directions, which is in `pass` meanwhile.
/// Every pass has the same seed, and so the same draws.
std::vector<Estimate> estimate_in_passes(const char* caller, const CompiledProgram& program,
                                         Pass& pass, std::size_t directions, std::size_t per_pass,
                                         const Options& options);

}  // namespace triad::detail
