// A stochastic triple is a value, an infinitesimal change, and finite jumps that happen with
// infinitesimal probability. For one draw of Bernoulli(p) as p grows by ε:
//
//   x         = 0 + 0ε + (1 with probability 1ε)
//   x + p     = 0.5 + 1ε + (1 with probability 1ε)
//   3 (x + p) = 1.5 + 3ε + (3 with probability 1ε)
//
// The mean of delta + Σ weight · jump is the derivative of the mean of the value.
#pragma once

#include <concepts>
#include <functional>
#include <iosfwd>
#include <limits>
#include <vector>

#include <triad/ad/jumps/none.hpp>
#include <triad/ad/observe.hpp>
#include <triad/ad/operand.hpp>
#include <triad/ad/snapshot.hpp>

namespace triad {
namespace detail {

/// The first lane of `x` as it stands. Looking changes nothing in the run.
template <Symbolic X>
auto take_snapshot(const X& x) {
  using Value = ValueAmong<X>;
  const auto value = first_lane(value_of(x));
  SnapshotOf<Value> snapshot(value, first_lane(tangent<Value>(delta_of(x))));
  for_each_jump(x, [&](const Place& place, const auto& alternative) {
    if (place.lane != 0) return;
    const auto weight = owning_ledger<Value>().weight(0, place.id);
    if (weight != 0) snapshot.add({alternative - value, weight});
  });
  return snapshot;
}

}  // namespace detail

template <TripleValue Value, DeltaFor<Value> Delta, JumpsFor<Value> Jumps>
class StochasticTriple {
  using Held = detail::Held<Value>;
  using Shown = detail::Shown<LaneOf<Held>>;

 public:
  using value_type = Value;
  using delta_type = Delta;
  using jumps_type = Jumps;

  // Not `= default`, under which `StochasticTriple{}` would zero the empty slots.
  TRIAD_INLINE StochasticTriple() {}  // NOLINT(modernize-use-equals-default)

  template <Constant P>
  TRIAD_INLINE StochasticTriple(const P& constant) {
    parts_.value = detail::value_of(constant);
  }

  /// 1 where the condition holds, and 0 where it does not.
  TRIAD_INLINE StochasticTriple(const Condition<StochasticTriple>& condition)
      : parts_(detail::parts(condition)) {}

  /// value + delta·ε.
  TRIAD_INLINE StochasticTriple(const Held& value, const detail::Held<Delta>& delta) {
    parts_.value = value;
    parts_.delta = delta;
    if constexpr (!is_pack<Held> && detail::has_tangent<Delta>) {
      if (detail::current_run == nullptr && detail::tangent<Held>(delta) != 0)
        parts_.provenance = detail::foreign;
    }
  }

  /// A template, since with a plain `operator long`, `double d = x` would compile and truncate.
  /// Overloads meant for a double, such as vector<double>{x, 1.0}, can still end up here, hence
  /// the guard. A deleted conversion to double would stop them, but also `c ? x : 0.0`.
  template <std::integral I>
  TRIAD_INLINE operator I() const {
    detail::guard_truncation<I>(*this);
    return detail::observe_as<I>(*this);
  }

  /// Throws if there is a delta to lose; `stop_gradient` says that losing it is meant.
  template <std::floating_point F>
  explicit operator F() const {
    return static_cast<F>(detail::rounded(detail::observe_real(*this)));
  }

#define TRIAD_CAST(I) \
  TRIAD_INLINE explicit operator I() const { return detail::observe_as<I>(*this); }
  TRIAD_CAST(bool)
  TRIAD_CAST(short)
  TRIAD_CAST(unsigned short)
  TRIAD_CAST(int)
  TRIAD_CAST(unsigned)
  TRIAD_CAST(long)
  TRIAD_CAST(unsigned long)
  TRIAD_CAST(long long)
  TRIAD_CAST(unsigned long long)
#undef TRIAD_CAST

  /// Inside a program this is the conversion to double, so that it cannot drop a derivative unseen.
  [[nodiscard]] Shown value() const {
    return detail::current_run == nullptr ? detail::first_lane(parts_.value)
                                          : detail::observe_real(*this);
  }

  [[nodiscard]] Shown delta() const { return detail::agreed(detail::tangent<Held>(parts_.delta)); }

  /// The jumps in lockstep, with their weights as they are now.
  [[nodiscard]] std::vector<BasicJump<Shown>> jumps() const {
    return detail::take_snapshot(*this).jumps();
  }

 private:
  friend detail::Access;

  detail::Parts<Held, detail::Held<Delta>, typename Jumps::template Store<Held>> parts_;
};

/// An ordinary dual number.
using Dual = StochasticTriple<double, double, NoJumps>;

template <Triple T>
auto derivative_contribution(const T& x) {
  return derivative_contribution(detail::take_snapshot(x));
}

template <Triple T>
std::ostream& operator<<(std::ostream& out, const T& x) {
  return out << detail::take_snapshot(x);
}

}  // namespace triad

template <class Value, class Delta, class Jumps>
struct fmt::formatter<triad::StochasticTriple<Value, Delta, Jumps>>
    : triad::detail::TripleFormatter {
  auto format(const triad::StochasticTriple<Value, Delta, Jumps>& x,
              format_context& context) const {
    return write(triad::detail::take_snapshot(x), context);
  }
};

template <class Value, class Delta, class Jumps>
struct std::hash<triad::StochasticTriple<Value, Delta, Jumps>> {
  size_t operator()(const triad::StochasticTriple<Value, Delta, Jumps>& x) const {
    return hash<double>()(static_cast<double>(x.value()));
  }
};

template <class Value, class Delta, class Jumps>
struct std::numeric_limits<triad::StochasticTriple<Value, Delta, Jumps>> : numeric_limits<double> {
 private:
  using Number = triad::StochasticTriple<Value, Delta, Jumps>;
  using Base = numeric_limits<double>;

 public:
  static Number min() { return Base::min(); }
  static Number max() { return Base::max(); }
  static Number lowest() { return Base::lowest(); }
  static Number epsilon() { return Base::epsilon(); }
  static Number round_error() { return Base::round_error(); }
  static Number infinity() { return Base::infinity(); }
  static Number quiet_NaN() { return Base::quiet_NaN(); }
  static Number signaling_NaN() { return Base::signaling_NaN(); }
  static Number denorm_min() { return Base::denorm_min(); }
};
