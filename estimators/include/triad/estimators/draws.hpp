// What a draw means under each method.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include <triad/distributions/noise_law.hpp>
#include <triad/distributions/sample.hpp>
#include <triad/estimators/excess.hpp>
#include <triad/estimators/run.hpp>

namespace triad {

template <Triple Number>
class Path;

}  // namespace triad

namespace triad::detail {

/// The mode of a draw that names `method`. Throws for one that applies only to whole programs.
DrawMode mode_of_draw(Method method);

/// Makes a run's draws on one stream, by the run's method or, if `Named`, by one of their own.
template <Triple Number>
template <bool Named>
class Run<Number>::Draws {
 public:
  using number_type = Number;

  TRIAD_INLINE Draws(Run& run, Stream& stream, DrawMode named = DrawMode::lockstep)
      : run_(run), stream_(stream), named_(named) {}

  template <Distribution D>
  TRIAD_INLINE auto sample(const D& distribution) {
    static_assert(std::is_void_v<typename D::Number> || std::is_same_v<typename D::Number, Number>,
                  "a distribution's parameters must be plain numbers or the program's own number "
                  "type: write decltype(p), not triad::Real, in a generic program");
    if constexpr (requires { requires D::biased; }) note_bias();
    return draw(widened<Value>(distribution));
  }

  /// For the parts of a composite draw whose score is less noisy than their jumps.
  Draws<true> preferring_score() {
    return {run_, stream_, mode() == DrawMode::lockstep ? DrawMode::score : mode()};
  }

  template <class Base>
  TRIAD_INLINE Number noise(const auto& f) {
    Number x;
    parts(x).value = f(run_.next_continuous_uniform(stream_));
    parts(x).provenance = noisy;
    if constexpr (can_trace) {
      if (run_.tracing() && !run_.state_.trace->is_past_detour()) {
        const Noise& traced =
            run_.state_.trace->add_noise(law_of_noise<Base>(), value_of(x),
                                         run_.state_.trail.steps_taken(), run_.state_.last_draw);
        parts(x).value = traced.value;
        parts(x).delta = {0.0, traced.node};
      }
    }
    return x;
  }

 private:
  template <class D>
  static constexpr bool fixed = std::is_void_v<typename D::Number>;

  // Lanes with jumps run no other method, and so need not compile one.
  static constexpr bool may_leave_jumps_out = Named || !only_lockstep;

  /// How this draw is differentiated. A path that is already a jump away has no derivative.
  [[nodiscard]] TRIAD_INLINE DrawMode mode() const {
    if (scalar && run_.state_.followed_jump != 0) return DrawMode::plain;
    const DrawMode usual = only_lockstep ? DrawMode::lockstep : run_.mode_;
    return Named && named_ != DrawMode::lockstep && usual >= DrawMode::lockstep ? named_ : usual;
  }

  template <DiscreteDistribution D>
  TRIAD_INLINE static Outcome<Value> invert(const D& distribution, const Value& u) {
    // Only jumps and replays need the interval.
    if constexpr (!scalar && !holds_jumps<Number> && requires { distribution.value_at(u); }) {
      return {distribution.value_at(u), 0.0, 1.0};
    } else {
      return distribution.invert(u);
    }
  }

  /// The mode of a draw that gave `x`. Under Method::hybrid its parameters decide.
  template <DiscreteDistribution D>
  TRIAD_INLINE DrawMode mode_of(const D& distribution, const Value& x) {
    if constexpr (!fixed<D> && !only_lockstep) {
      if (run_.request_.prefers_scores && mode() == DrawMode::lockstep) {
        const auto steady = has_steady_score<Value>(distribution);
        if (all(steady)) return DrawMode::score;
        if constexpr (!scalar) {
          // These lanes carry no jumps.
          distribution.newborn_jumps(x, [&](const Value& /*outcome*/, const auto& weight) {
            if (any(!steady && tangent<Value>(weight) != 0.0)) run_.state_.abandon_lanes();
          });
          if (any(steady)) return DrawMode::score;
        }
      }
    }
    return mode();
  }

  template <DiscreteDistribution D>
  TRIAD_INLINE Number draw(const D& distribution) {
    const Value u = run_.next_uniform(stream_);
    Number x;
    if constexpr (!fixed<D>) parts(x).provenance = drawn;
    if constexpr (scalar) {
      if (run_.enumerating()) {
        parts(x).value = enumerate(distribution);
        return x;
      }
    }
    const Outcome<Value> outcome = invert(distribution, u);
    parts(x).value = outcome.value;
    if constexpr (scalar) {
      Progress& progress = run_.progress_;
      const double chances = rounded(outcome.low + outcome.high);
      ++progress.discrete_draws;
      progress.sum_of_chances += chances;
      progress.fingerprint =
          extend_hash(progress.fingerprint, std::bit_cast<std::uint64_t>(chances));
    }

    const DrawMode how = mode_of(distribution, value_of(x));
    if constexpr (holds_jumps<Number>) {
      if (run_.in_lockstep()) {
        const Circle<Value> circle = run_.record(stream_, Circle<Value>::around(u, outcome));
        if constexpr (!fixed<D>) add_jumps(distribution, x, u, circle, how);
      }
    }
    if constexpr (!fixed<D> && may_leave_jumps_out) {
      if (run_.replaying()) take_jump_if_due(x);
      if (how > DrawMode::lockstep) differentiate_without_jumps(distribution, x, how);
      // Jumps are of first order, but the score serves any.
      if constexpr (is_second_order<Delta>) {
        if (how == DrawMode::lockstep) add_score(distribution, x);
      }
    }
    return x;
  }

  template <ContinuousDistribution D>
  TRIAD_INLINE auto draw(const D& distribution) {
    auto latent = [&]() TRIAD_INLINE_LAMBDA {
      if constexpr (is_second_order<Delta>) {
        // Under the score its derivatives are dropped, so it need not have a second.
        bool& guards = run_.state_.guards_thresholds;
        const ScopedValue scope(guards, guards && mode() != DrawMode::score);
        return latent_of(distribution, draw_noise(distribution, *this));
      } else {
        return latent_of(distribution, draw_noise(distribution, *this));
      }
    }();
    if constexpr (!fixed<D> && may_leave_jumps_out) {
      if (mode() == DrawMode::score) {
        latent = map_numbers(latent, held);
        add_score(distribution, latent);
      }
    }
    return outcome_of(distribution, latent);
  }

  template <CompositeDistribution D>
  TRIAD_INLINE auto draw(const D& distribution) {
    return distribution.draw(*this);
  }

  template <SampledDistribution D>
  auto draw(const D& distribution) {
    Generator generator = run_.generator(stream_, "a user's sampler");
    const auto x = [&] {
      // The sampler's noise is plain, and it may have captured the parameter.
      const ScopedValue scope(run_.state_.untracked_noise, true);
      return distribution(generator);
    }();
    static_assert(Constant<ElementOf<std::remove_const_t<decltype(x)>>>,
                  "in a program, a sampler must return a plain number or a container of them");
    if constexpr (fixed<D>) {
      return as_draw<Number>(x);
    } else {
      if (scalar && mode() >= DrawMode::lockstep && !run_.tracing()) {
        const Delta score = distribution.template score<Value>(x);
        if (mode() == DrawMode::pathwise && any(tangent<Value>(score) != 0.0))
          refuse_pathwise(D::name);
        run_.add_score(score);
        run_.runner_.samples.remarks.users_score = true;
      }
      return map_numbers(as_draw<Number>(x), held);
    }
  }

  template <ProcessDistribution D>
  auto draw(const D& distribution) {
    return draw_path(distribution);
  }

  // These two are in processes/path_draw.hpp.
  template <ProcessDistribution D>
  Path<Number> draw_path(const D& distribution);

  template <ProcessDistribution D>
  class PathDraw;

  template <class D>
  double enumerate(const D& distribution) {
    PathTree<Lane>& paths = *run_.request_.paths;
    const std::uint64_t route = run_.state_.trail.here().hash;
    if (paths.retracing()) return paths.retrace(route);
    constexpr bool blurred = requires { D::masses_are_differences; };
    const double blur = blurred ? 1e5 * rounded(rounding_unit<Value>()) : 0;
    return paths.branch(
        route,
        {rounded(value_of(distribution.lowest())), rounded(value_of(distribution.highest())),
         rounded(distribution.invert(Value(0.999)).value), blur},
        [&](double outcome) {
          const auto mass = distribution.mass(Value(outcome));
          return Chance<Lane>{value_of(mass), tangent<Value>(delta_of(mass))};
        });
  }

  template <class D>
  TRIAD_INLINE void add_jumps(const D& distribution, Number& x, const Value& u,
                              const Circle<Value>& circle, DrawMode how) {
    auto& out = parts(x);
    distribution.follow(out.jumps, out.value, [&](const auto& slot) {
      return circle.turn(u, turn_of_slot(slot, run_.slot_spacing_));
    });
    if (how != DrawMode::lockstep) return;
    if constexpr (!is_precise<Value> && requires { distribution.surprise_chance(); }) {
      if (run_.request_.controls != nullptr)
        note_excess(x, distribution.mean(), run_.state_, *run_.request_.controls);
    }
    // NOLINTNEXTLINE(performance-unnecessary-value-param): textbook mode changes a scalar one.
    distribution.newborn_jumps(out.value, [&](Value outcome,
                                              const auto& delta) TRIAD_INLINE_LAMBDA {
      auto weight = tangent<Value>(delta);
      if constexpr (scalar && HasOneSidedJumps<D, Value>) {
        if (run_.request_.textbook) [[unlikely]] {
          const Leap<Value> leap = distribution.one_sided(out.value, Leap<Value>{outcome, weight});
          outcome = leap.outcome;
          weight = leap.weight;
        }
      }
      if constexpr (is_taped<Delta>) {
        if (run_.recording_ != nullptr)
          weight = run_.recording_->admit(delta_as<Delta>(delta), outcome - out.value);
      }
      const Origin origin = run_.origin(scalar ? rounded(outcome) : 0);
      const Newborn newborn = run_.ledger().admit(weight, origin, run_.state_.trail.here());
      if (any(weight != 0.0)) out.jumps.add(newborn, weight != 0.0, outcome, out.value);
    });
    if constexpr (is_taped<Delta>) {
      if (run_.recording_ != nullptr) out.delta = run_.recording_->close_draw();
    }
  }

  TRIAD_INLINE void take_jump_if_due(Number& x) {
    const Origin& origin = run_.request_.replay->departure.origin;
    if (run_.progress_.discrete_draws != origin.draw) return;
    if (run_.progress_.fingerprint != origin.fingerprint) throw_not_repeatable();
    parts(x).value = origin.outcome;
  }

  template <class D>
  TRIAD_INLINE void differentiate_without_jumps(const D& distribution, Number& x, DrawMode how) {
    if (how == DrawMode::score) return add_score(distribution, x);
    if (mode() != DrawMode::pathwise) note_bias();
    auto& out = parts(x);
    if constexpr (requires { distribution.mean(); }) {
      if (mode() == DrawMode::straight_through) {
        out.delta = delta_as<Delta>(delta_of(distribution.mean()));
        return;
      }
    }
    distribution.newborn_jumps(out.value, [&](const Value& outcome, const auto& weight) {
      if (mode() == DrawMode::pathwise && any(tangent<Value>(weight) != 0.0))
        give_up(refuse_pathwise, D::name);
      out.delta = add_deltas(out.delta, scaled(weight, outcome - out.value));
    });
  }

  /// A draw whose derivative is in the score. It still has its slopes in the noise.
  static constexpr auto held = [](Number x) TRIAD_INLINE_LAMBDA {
    Delta delta = 0.0;
    if constexpr (can_trace) {
      const Trace* const trace = trace_for<double>();
      if (trace != nullptr && trace->follows_noise)
        delta = {0.0, delta_of(x).node(), delta_of(x).scale()};
    }
    parts(x).delta = delta;
    parts(x).provenance |= drawn;
    return x;
  };

  template <class D, class Latent>
  TRIAD_INLINE void add_score(const D& distribution, const Latent& latent) {
    if (run_.tracing()) return;
    if (any(distribution.support_moves())) give_up(refuse_moving_support, D::name);
    run_.add_score(score_of(distribution, latent));
  }

  // The result will say that it is biased, so thresholds need no guarding.
  void note_bias() {
    run_.runner_.samples.remarks.biased = true;
    run_.state_.guards_thresholds = false;
  }

  // Lanes that have followed another lane's branches may not deserve the refusal.
  void give_up(void (*refuse)(const char*), const char* distribution) {
    if constexpr (scalar) {
      refuse(distribution);
    } else {
      run_.state_.abandon_lanes();
    }
  }

  Run& run_;
  Stream& stream_;
  DrawMode named_;
};

}  // namespace triad::detail
