#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <triad/ad/run/reservoir.hpp>
#include <triad/ad/run/trail.hpp>
#include <triad/core/lanes.hpp>
#include <triad/core/plain_math.hpp>
#include <triad/core/random_stream.hpp>
#include <triad/core/ring_cells.hpp>

namespace triad {

/// When two jumps that share a slot are reduced to one.
enum class Pruning {
  lazy,   ///< Only once they meet in an operation, so jumps that die out cost no variance.
  eager,  ///< As soon as the second is born.
};

namespace detail {

/// Names a jump within a run; 0 is no jump. A double, so that ids share masks with values in packs.
using JumpId = double;

struct LedgerSettings {
  int slots = 1;
  Pruning pruning = Pruning::lazy;
  std::size_t replays = 1;
  std::int64_t capacity = 1;  ///< Jumps remembered; a power of two.
};

struct Newborn {
  JumpId id;
  int slot;
};

/// Where a new ledger's ids start. They are not reused soon, in it or in another, so a jump from
/// another run is recognised.
JumpId fresh_ids();

/// The weights of a run's jumps, one column for each lane. A jump that is pruned, or sent to
/// replay, has weight 0 here, whatever stale copies of it numbers still carry.
template <Single S>
class Ledger {
 public:
  /// The sum of the terms that the run has accumulated, which a departure takes along.
  S accumulated = 0;

  /// Starts a run with a lane for each stream. Coins depend on a sample's own jumps alone, so it
  /// prunes alike in any lane and as a scalar.
  template <Lanes V>
  TRIAD_INLINE void begin(const LedgerSettings& settings, const RandomStream<V>& coins) {
    std::ranges::copy(coins.seeds(), coin_seeds_.begin());
    strata_ = coins.strata();
    reset(settings, lane_count<V>);
  }

  /// Enters a jump and deals it a slot. Eager pruning may zero `weight` in some lanes.
  template <Lanes V>
  TRIAD_INLINE Newborn admit(V& weight, const Origin& origin, const Mark& here) {
    if (born_ >= rows_) [[unlikely]] {
      make_room(here);
    }
    const Newborn newborn{first_id_ + static_cast<double>(born_), deal()};
    const std::size_t row = row_of(born_++);
    tossed_ = 0;
    store_lanes(weight, &weights_[row * lane_count<V>]);
    if constexpr (!is_pack<V>) {
      // Member by member: a wider load of members that were just stored stalls.
      Origin& kept = origins_[row];
      kept.draw = origin.draw;
      kept.outcome = origin.outcome;
      kept.fingerprint = origin.fingerprint;
      kept.slot = newborn.slot;
      kept.line = origin.line;
    }
    if (eager()) challenge_holder(newborn, weight);
    return newborn;
  }

  /// In the contested lanes one of the two jumps survives, with probability proportional to
  /// |weight|, and takes both magnitudes. Returns the survivors, and `newer` in the other lanes.
  template <Lanes V, class LaneMask>
  [[gnu::noinline, gnu::flatten]] V contest(const LaneMask& contested, const V& older,
                                            const V& newer) {
    contests_ += nonzero_bytes(lane_bits(contested));
    const V older_ordinal = older - first_id_;
    const V newer_ordinal = newer - first_id_;
    if (!knows(contested, older_ordinal, newer_ordinal)) [[unlikely]] {
      return newer;
    }
    // Usually the newer jump is the last one born, whose weights lie side by side.
    const auto is_newest = newer_ordinal == static_cast<double>(born_ - 1);
    const bool newest = all(is_newest || !contested);
    S* const newest_row = &weights_[row_of(born_ - 1) * lane_count<V>];
    const V newer_weight = newest ? load_lanes<V>(newest_row) : cells(newer_ordinal).load();
    const RingCells<V> older_cells = cells(older_ordinal);
    const V older_weight = older_cells.load();

    const auto both_live = contested && older_weight != 0.0 && newer_weight != 0.0;
    if (!any(both_live)) return select(contested && older_weight != 0.0, older, newer);
    const V total = abs(older_weight) + abs(newer_weight);
    const V coin = toss(both_live, is_newest, older_ordinal, newer_ordinal);
    const auto older_wins = contested && coin * total < abs(older_weight);
    const auto total_with_sign_of = [&](const V& weight) {
      return select(weight < 0.0, -total, total);
    };
    older_cells.store(
        select(older_wins, total_with_sign_of(older_weight), select(contested, 0.0, older_weight)));
    const V left =
        select(older_wins, 0.0, select(contested, total_with_sign_of(newer_weight), newer_weight));
    if (newest) {
      store_lanes(left, newest_row);
    } else {
      cells(newer_ordinal).store(left);
    }
    return select(older_wins, older, newer);
  }

  /// The weights of the jumps `ids` in the lanes of the mask, and 0 in the others.
  template <Lanes V, class LaneMask>
  [[nodiscard]] TRIAD_INLINE V weights(const LaneMask& wanted, const V& ids) {
    const V ordinals = ids - first_id_;
    return knows(wanted, ordinals, ordinals) ? select(wanted, cells(ordinals).load(), 0.0) : V(0.0);
  }

  [[nodiscard]] S weight(std::size_t lane, JumpId id) {
    const auto row = find_row(id);
    return row ? weights_[*row * lanes_ + lane] : S(0);
  }

  /// How many jumps were born before this one.
  [[nodiscard]] std::int64_t ordinal_of(JumpId id) const {
    return static_cast<std::int64_t>(id - first_id_);
  }

  /// Of a scalar run's jump that has a weight.
  [[nodiscard]] const Origin& origin_of(JumpId id) const {
    return origins_[row_of(ordinal_of(id))];
  }

  /// The first of the jumps that this run would still remember in lanes and as a scalar alike.
  [[nodiscard]] std::int64_t first_recent() const {
    return std::max<std::int64_t>(born_ - std::min(settings_.capacity, lane_rows), 0);
  }

  template <Lanes V>
  [[nodiscard]] V recent_weight(std::int64_t ordinal) const {
    return load_lanes<V>(&weights_[row_of(ordinal) * lane_count<V>]);
  }

  /// Moves a live jump's weight to the reservoir.
  void depart(std::size_t lane, JumpId id, const Mark& here);

  /// Those in a group of eight lanes count as one, which makes the sum the same at any width.
  [[nodiscard]] std::int64_t contests() const { return contests_; }

  [[nodiscard]] bool eager() const { return settings_.pruning == Pruning::eager; }

  /// The jumps that left lockstep.
  std::span<const Departure<S>> departures() { return departed_.chosen(); }

  /// The jumps that were pushed out of the table, if any could matter: had none been looked up
  /// afterwards, all their paths have merged with the run's. That holds only while they are coupled
  /// as their slots were, so their replays must be.
  std::span<const Departure<S>> evictions() {
    return missed_ ? evicted_.chosen() : std::span<const Departure<S>>();
  }

  // Either calls for replays, which only scalar runs make.
  [[nodiscard]] bool has_lane_departed() const { return lane_departed_; }
  [[nodiscard]] bool has_missed_jump() const { return missed_; }

  /// Whether a number brought in a jump of another run.
  [[nodiscard]] bool saw_foreign_jump() const { return foreign_; }

 private:
  // Lanes give up on a jump older than their table, so theirs can be small enough to stay in cache.
  static constexpr std::int64_t lane_rows = 1 << 14;

  [[nodiscard]] std::size_t row_of(std::int64_t ordinal) const {
    return static_cast<std::size_t>(ordinal & (rows_ - 1));
  }
  [[nodiscard]] double oldest_remembered() const {
    return static_cast<double>(std::max<std::int64_t>(born_ - rows_, 0));
  }

  static int nonzero_bytes(std::uint64_t bits) {
    constexpr std::uint64_t low_seven = 0x7f7f7f7f;
    return std::popcount((((bits & low_seven) + low_seven) | bits) & ~low_seven);
  }

  /// A jump without a row has no weight in lockstep: it was pushed out, or is not this run's.
  void note_unknown(bool foreign) { (foreign ? foreign_ : missed_) = true; }

  template <Lanes V, class LaneMask>
  TRIAD_INLINE bool knows(const LaneMask& lanes, const V& oldest, const V& newest) {
    const auto unborn = newest >= static_cast<double>(born_);
    if (!any(lanes && (oldest < oldest_remembered() || unborn))) return true;
    note_unknown(any(lanes && (oldest < 0.0 || unborn)));
    return false;
  }

  template <Lanes V>
  TRIAD_INLINE RingCells<V> cells(const V& ordinals) {
    return {weights_.data(), static_cast<std::uint64_t>(rows_), ordinals};
  }

  /// Most contests are the first of the last jump born. Those have a coin that is the same for all
  /// pairs, which is stratified and quick to draw.
  template <Lanes V, class LaneMask>
  TRIAD_INLINE V toss(const LaneMask& lanes, const LaneMask& is_newest, const V& older,
                      const V& newer) {
    const RandomStream<V> coins(coin_seeds_.data(), strata_);
    const std::uint64_t firsts = lane_bits(lanes && is_newest) & ~tossed_;
    tossed_ |= firsts;
    // Pairs take the positions from 0 up, so these count down.
    const auto position = ~static_cast<std::uint64_t>(born_);
    if (firsts == lane_bits(lanes)) return coins.uniform(position);
    const V of_pair = coins.uniform(older, newer);
    if constexpr (is_pack<V>) {
      if (firsts != 0) return map_lanes(firsts, of_pair, std::identity(), coins.uniform(position));
    }
    return of_pair;
  }

  std::optional<std::size_t> find_row(JumpId id) {
    const std::int64_t ordinal = ordinal_of(id);
    const bool foreign = ordinal < 0 || ordinal >= born_;
    if (!foreign && born_ - ordinal <= rows_) return row_of(ordinal);
    note_unknown(foreign);
    return std::nullopt;
  }

  template <Lanes V>
  void challenge_holder(const Newborn& newborn, V& weight) {
    S* const holders = &holders_[static_cast<std::size_t>(newborn.slot) * lane_count<V>];
    const V holder = load_lanes<V>(holders);
    const auto born = weight != 0.0;
    const V winner = any(born && holder > 0.0)
                         ? contest<V>(born && holder > 0.0, holder, newborn.id)
                         : V(newborn.id);
    store_lanes(select(born, winner, holder), holders);
    weight = select(winner == newborn.id, weight, 0.0);
  }

  // Each round of the deal starts one slot further on, so that a loop whose draws take turns having
  // weight still fills every slot.
  int deal() {
    const auto next = [this](int slot) { return slot + 1 == settings_.slots ? 0 : slot + 1; };
    const int slot = next_slot_;
    next_slot_ = next(slot);
    if (next_slot_ == round_start_) next_slot_ = round_start_ = next(round_start_);
    return slot;
  }

  void reset(const LedgerSettings& settings, std::size_t lanes);
  void make_room(const Mark& here);

  LedgerSettings settings_;
  std::size_t lanes_ = 1;
  JumpId first_id_ = fresh_ids();
  std::int64_t born_ = 0;
  std::int64_t contests_ = 0;
  std::int64_t rows_ = 0;  // A ring, which grows in powers of two up to the capacity.
  std::vector<S> weights_;
  std::vector<Origin> origins_;  // Scalar runs only.
  std::array<std::uint64_t, 32> coin_seeds_{};
  Strata strata_;
  std::uint64_t tossed_ = 0;  // The lanes in which the last jump born has had a contest.
  std::vector<S> holders_;    // Eager pruning: each slot's one live jump.
  int next_slot_ = 0;
  int round_start_ = 0;
  Reservoir<S> departed_;
  Reservoir<S> evicted_;
  bool lane_departed_ = false;
  bool missed_ = false;
  bool foreign_ = false;
};

template <Single S>
void Ledger<S>::reset(const LedgerSettings& settings, std::size_t lanes) {
  // Well below 2^53, where doubles stop counting.
  constexpr double id_range = 0x1p50;

  settings_ = settings;
  lanes_ = lanes;
  if (lanes_ > 1) settings_.capacity = std::min(settings_.capacity, lane_rows);
  first_id_ = first_id_ < id_range ? first_id_ + static_cast<double>(born_) + 1 : 1;
  born_ = contests_ = 0;
  accumulated = 0;
  next_slot_ = round_start_ = 0;
  if (eager()) holders_.assign(static_cast<std::size_t>(settings_.slots) * lanes_, 0);
  const RandomStream<S> coins(coin_seeds_.data(), strata_);
  departed_.begin(settings_.replays, coins.substream(0));
  evicted_.begin(settings_.replays, coins.substream(1));
  lane_departed_ = missed_ = foreign_ = false;
}

template <Single S>
void Ledger<S>::make_room(const Mark& here) {
  constexpr std::int64_t first_rows = 16;
  if (rows_ < settings_.capacity) {
    rows_ = std::min(std::max(2 * rows_, first_rows), settings_.capacity);
    const auto rows = static_cast<std::size_t>(rows_);
    weights_.resize(rows * lanes_);
    if (lanes_ == 1) origins_.resize(rows);
    return;
  }
  const std::size_t oldest = row_of(born_);
  if (lanes_ == 1 && weights_[oldest] != 0) {
    evicted_.add({weights_[oldest], origins_[oldest], here, accumulated, born_ - rows_});
  }
}

template <Single S>
void Ledger<S>::depart(std::size_t lane, JumpId id, const Mark& here) {
  const auto row = find_row(id);
  const S weight = row ? std::exchange(weights_[*row * lanes_ + lane], 0) : S(0);
  if (weight == 0) return;
  if (lanes_ > 1) {
    lane_departed_ = true;
    return;
  }
  departed_.add({weight, origins_[*row], here, accumulated, ordinal_of(id)});
}

extern template class Ledger<double>;

}  // namespace detail
}  // namespace triad
