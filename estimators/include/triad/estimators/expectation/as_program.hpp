// An expectation as an ordinary program of one parameter, the step along a direction, so that it
// gets the guards, the lanes and the replays that every program does.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <vector>

#include <triad/distributions/weights.hpp>
#include <triad/estimators/derivative.hpp>

namespace triad::detail {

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

/// Returns f's results for each of the directions [first, last). With `SharedNoise` they are all
/// transforms of one draw of noise.
template <class F, class Make, class Where, bool SharedNoise>
struct ExpectationProgram {
  static constexpr bool has_many_results = true;

  const F& f;
  const Make& make;
  const Where& point;
  std::size_t first = 0;
  std::size_t last = 0;

  template <Triple Number>
  requires(SharedNoise&& Takes<F, Make, Where, Number>) Table<Number>
  operator()(const Number& step, BasicRng<Number>& rng) const {
    Table<Number> results;
    using D = typename Where::template Result<Make, Number>;
    std::optional<decltype(rng.sample(std::declval<const D&>().base()))> noise;
    for (std::size_t j = first; j < last; ++j) {
      point.with(make, step, j, [&](const D& d) TRIAD_INLINE_LAMBDA {
        if (!noise) noise = rng.sample(d.base());
        for_each_number(f(d.transform(*noise)),
                        [&](const Number& y) TRIAD_INLINE_LAMBDA { results.push_back(y); });
      });
    }
    return results;
  }

  template <Triple Number>
  requires(!SharedNoise && Takes<F, Make, Where, Number>) auto operator()(
      const Number& step, BasicRng<Number>& rng) const {
    return point.with(make, step, first, [&](const auto& d) {
      return map_numbers(f(rng.sample(d)), ConvertTo<Number>());
    });
  }
};

/// Every pass has the same seed, and so the same draws.
template <bool SharedNoise, class F, class Make, class Where>
std::vector<Estimate> estimate_as_program(const char* caller, const F& f, const Make& make,
                                          const Where& point, const Options& options) {
  constexpr std::size_t directions_per_pass = SharedNoise ? 16 : 1;
  using Jumps =
      std::conditional_t<SharedNoise && Takes<F, Make, Where, Dual>, NoJumps, DefaultJumps>;
  ExpectationProgram<F, Make, Where, SharedNoise> program{f, make, point};
  const CompiledProgram compiled = compile<Jumps, true>(program);
  std::vector<Estimate> estimates;
  for (; program.first < point.directions(); program.first = program.last) {
    program.last = std::min(program.first + directions_per_pass, point.directions());
    const auto pass = estimate(caller, compiled, 0, options);
    estimates.insert(estimates.end(), pass.begin(), pass.end());
  }
  return estimates;
}

}  // namespace triad::detail
