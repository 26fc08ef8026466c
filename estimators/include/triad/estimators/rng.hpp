#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <source_location>
#include <string_view>
#include <triad/core/pooled_map.hpp>
#include <triad/distributions/uniform.hpp>
#include <triad/estimators/draws.hpp>
#include <type_traits>

namespace triad {
namespace detail {

template <Triple Number>
class NamedStreams;

[[noreturn]] void throw_too_many_streams(std::size_t limit);

}  // namespace detail

/// A program's only source of randomness. It decides what a draw means, so one program serves every
/// method. It is a UniformRandomBitGenerator too, and cannot be copied.
template <Triple Number>
class BasicRng {
 public:
  using number_type = Number;
  using result_type = std::uint64_t;

  class Stream;

  BasicRng(detail::Run<Number>& run, detail::Run<Number>::Stream& cursor,
           detail::NamedStreams<Number>& streams)
      : run_(run), cursor_(cursor), streams_(streams) {}
  BasicRng(const BasicRng&) = delete;
  BasicRng& operator=(const BasicRng&) = delete;
  ~BasicRng() = default;

  /// The program's number type, or a container of them. Diagnostics name `line`.
  template <Distribution D>
  TRIAD_INLINE auto sample(const D& distribution,
                           std::source_location line = std::source_location::current()) {
    run_.state().last_draw = line;
    return Draws<false>(run_, cursor_).sample(distribution);
  }

  /// The same, with this one draw differentiated by `method`. Under finite differences and
  /// enumeration no draw is, and `triples` leaves the choice to the call.
  template <Distribution D>
  auto sample(const D& distribution, Method method,
              std::source_location line = std::source_location::current()) {
    run_.state().last_draw = line;
    return Draws<true>(run_, cursor_, detail::mode_of_draw(method)).sample(distribution);
  }

  /// Uniform on (0, 1).
  Number uniform(std::source_location line = std::source_location::current()) {
    return sample(Uniform(0.0, 1.0), line);
  }

  /// Which sample this is, from 0, as to choose a minibatch by. An `Estimator` counts on from call
  /// to call. A program that asks runs without lanes.
  std::size_t sample_index() { return run_.sample_index(); }

  /// Adds `term` to the program's result. Its jumps are collapsed at once, so unlike a running sum
  /// it does not keep them all alive.
  template <Operand X>
  void accumulate(const X& term) {
    run_.accumulate(detail::as<Number>(term));
  }

  /// An independent stream that continues where the last use of this key left off. With one for
  /// each agent or time step, paths stay coupled after they have made different numbers of draws.
  Stream& stream(std::int64_t key) {
    const auto name = detail::scramble(
        detail::extend_hash(cursor_.name + detail::golden_gamma, static_cast<std::uint64_t>(key)));
    return streams_.find(name, run_);
  }

  Stream& stream(std::string_view key) {
    return stream(static_cast<std::int64_t>(std::hash<std::string_view>{}(key)));
  }

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  result_type operator()() { return run_.raw_bits(cursor_); }

 private:
  template <bool Named>
  using Draws = detail::Run<Number>::template Draws<Named>;

  detail::Run<Number>& run_;
  detail::Run<Number>::Stream& cursor_;
  detail::NamedStreams<Number>& streams_;
};

/// A handle to a named stream. Copies share its position, so they never repeat a draw.
template <Triple Number>
class BasicRng<Number>::Stream : public BasicRng {
 public:
  using BasicRng::BasicRng;
  // NOLINTNEXTLINE(bugprone-copy-constructor-init)
  Stream(const Stream& other) : BasicRng(other.run_, other.cursor_, other.streams_) {}
  Stream& operator=(const Stream&) = delete;
  ~Stream() = default;
};

/// The number type that goes with an rng: `triad::number_t<decltype(rng)>`.
template <class Rng>
using number_t = std::remove_cvref_t<Rng>::number_type;

namespace detail {

/// The streams that a run has named. Their memory is reused from run to run.
template <Triple Number>
class NamedStreams {
 public:
  void clear() { streams_.clear(); }

  BasicRng<Number>::Stream& find(std::uint64_t name, Run<Number>& run) {
    if (streams_.size() > limit) throw_too_many_streams(limit);
    return streams_.obtain(name, name, run, *this).handle;
  }

 private:
  // Lanes need more memory for each, and hand a run with too many over to scalars.
  static constexpr std::size_t limit = is_pack<ValueAmong<Number>> ? 1U << 16U : 1U << 24U;

  struct Entry {
    Entry(std::uint64_t name, Run<Number>& run, NamedStreams& streams)
        : cursor(run.open_stream(name)), handle(run, cursor, streams) {}

    Run<Number>::Stream cursor;
    BasicRng<Number>::Stream handle;
  };

  PooledMap<Entry> streams_;
};

}  // namespace detail

using DefaultJumps = Pruned<8>;

/// The number and the rng of a program that is an ordinary function:
/// `triad::Real walk(triad::Real p, triad::Rng& rng)`.
using Real = StochasticTriple<double, Taped<double>, DefaultJumps>;
using Rng = BasicRng<Real>;

}  // namespace triad
