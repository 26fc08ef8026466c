// What the estimators ask of a distribution. Draws are by inversion wherever they can be, so that
// draws with nearby parameters stay close.
#pragma once

#include <concepts>
#include <type_traits>

#include <triad/ad/ad.hpp>

namespace triad {

enum class DrawKind { discrete, continuous, composite, sampled, process };

/// A discrete draw, and the interval [F(value - 1), F(value)) of the uniforms that give it.
template <Lanes V>
struct Outcome {
  V value;
  V low;
  V high;
};

/// A newborn jump, with the tangent of its weight.
template <Lanes V>
struct Leap {
  V outcome;
  V weight;
};

template <class D>
concept Distribution = requires {
  { D::name } -> std::convertible_to<const char*>;
  { D::kind } -> std::convertible_to<DrawKind>;
  /// The triple type among the parameters, or void if all are plain.
  typename D::Number;
};

/// A whole number. With u and x single numbers or packs, it has
///   invert(u)                 the Outcome
///   value_at(u)               its value alone, where that is quicker; may be left out
///   follow(jumps, x, turned)  assigns the draw's jumps from the parameters', at turned(slot)
///   newborn_jumps(x, emit)    calls emit(outcome, weight) for each jump; a weight is a delta
///   lowest(), highest()       the ends of the support
///   mass(x)                   the probability, with its slope even where it is 0
template <class D>
concept DiscreteDistribution = Distribution<D> && D::kind == DrawKind::discrete;

/// A draw is transform(noise), where the noise comes from base(), which is free of the parameters.
/// If the noise is a function of one uniform, the static noise(u) is that function.
template <class D>
concept ContinuousDistribution = Distribution<D> && D::kind == DrawKind::continuous;

/// draw(source) builds a draw from those of source.sample(other distribution).
template <class D>
concept CompositeDistribution = Distribution<D> && D::kind == DrawKind::composite;

/// Called on a generator, it gives plain numbers, of which score(x) is the score.
template <class D>
concept SampledDistribution = Distribution<D> && D::kind == DrawKind::sampled;

/// The path of a continuous-time process, which the estimators simulate event by event.
template <class D>
concept ProcessDistribution = Distribution<D> && D::kind == DrawKind::process;

namespace detail {

/// REINFORCE needs
///   log_kernel(x)      the part of the log density that depends on the parameters, in the support
///   support_moves()    the lanes in which the deltas bring new outcomes into the support
template <class D>
concept Scored = requires(const D& d) { d.support_moves(); };

/// A score misses what an outcome contributes until a sample meets it, where a jump needs only its
/// neighbour. surprise_chance() is about how much rarer than a neighbour an outcome can be. Down to
/// a tenth, that loses no more than pruning does where scores are worth having.
template <Lanes V, class D>
TRIAD_INLINE auto has_steady_score(const D& d) {
  if constexpr (requires { d.surprise_chance(); }) {
    return V(d.surprise_chance()) >= 0.0899;
  } else {
    return V(0.0) != 0.0;
  }
}

/// one_sided(x, leap) stands in for each of x's newborn jumps in textbook mode. The weights are
/// those of Arya et al., "Automatic Differentiation of Programs with Discrete Randomness" (2022):
/// each is the probability that crosses to a neighbour as the parameters grow, so none is negative.
template <class D, class S>
concept HasOneSidedJumps =
    requires(const D& d, const S& x, const Leap<S>& leap) { d.one_sided(x, leap); };

/// For a count of trials that each succeed with chance p. Where p is 0 or 1 there is only one side.
template <Single S>
Leap<S> one_sided_trial(const S& x, const Leap<S>& leap, const S& p) {
  if (p == 0 || p == 1) return leap;
  return {leap.outcome,
          leap.weight < 0 ? S(0) : S(leap.weight / (leap.outcome > x ? S(1 - p) : p))};
}

/// Rounding a draw can lose its score, as when a Gamma draw underflows. Such a distribution splits
/// its transform into outcome(latent(noise)), and has the latent_kernel of the exact inner value.
template <class D>
concept HasLatent = requires { requires D::has_latent; };

template <class D, class Noise>
TRIAD_INLINE auto latent_of(const D& d, const Noise& noise) {
  if constexpr (HasLatent<D>) {
    return d.latent(noise);
  } else {
    return d.transform(noise);
  }
}

template <class D, class Latent>
TRIAD_INLINE auto outcome_of(const D& d, const Latent& latent) {
  if constexpr (HasLatent<D>) {
    return d.outcome(latent);
  } else {
    return latent;
  }
}

template <class D, class Latent>
TRIAD_INLINE auto score_of(const D& d, const Latent& latent) {
  if constexpr (HasLatent<D>) {
    return delta_of(d.latent_kernel(latent));
  } else {
    return delta_of(d.log_kernel(latent));
  }
}

/// The noise of a continuous draw. `source` has sample(distribution), and noise<Base>(f), which is
/// f of its next uniform.
template <Distribution D, class Source>
TRIAD_INLINE auto draw_noise(const D& d, Source& source) {
  if constexpr (requires { D::noise(0.5); }) {
    return source.template noise<decltype(D::base())>([]<Lanes V>(const V& u)
                                                          TRIAD_INLINE_LAMBDA -> V {
                                                            if constexpr (is_precise<V>) {
                                                              return D::noise(rounded(u));
                                                            } else {
                                                              return D::noise(u);
                                                            }
                                                          });
  } else {
    return source.sample(d.base());
  }
}

/// What a distribution with these parameters computes in.
template <Operand... Parameters>
struct Parametrised {
  using Number = NumberAmong<Parameters...>;
  using Value = ValueAmong<Parameters...>;
};

/// How parameter X is kept. A constant takes the precision of the others.
template <Operand X, Operand... Others>
using Kept = std::conditional_t<Constant<X>, LaneOf<ValueAmong<X, Others...>>, Stored<X>>;

/// `d`, computing to the precision of V. A distribution's converted(f) is itself with f of each
/// parameter.
template <Lanes V, class D>
TRIAD_INLINE decltype(auto) widened(const D& d) {
  const auto widen = [](const auto& parameter) { return V(parameter); };
  if constexpr (requires {
                  requires is_precise<V> && std::same_as<typename D::Value, double>;
                  d.converted(widen);
                }) {
    return d.converted(widen);
  } else {
    return (d);
  }
}

/// count × log_chance, where no count of an impossible event is possible.
template <Operand Count, Operand LogChance>
TRIAD_INLINE auto times_log(const Count& count, const LogChance& log_chance) {
  return select(count == 0, 0.0, count * log_chance);
}

/// The delta of a parameter, in the lanes of V.
template <Lanes V, Operand P>
TRIAD_INLINE V change_in(const P& parameter) {
  return tangent<V>(delta_of(parameter));
}

[[noreturn]] void refuse_moving_support(const char* distribution);

}  // namespace detail
}  // namespace triad
