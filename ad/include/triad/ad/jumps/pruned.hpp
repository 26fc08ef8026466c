#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <triad/ad/jumps/source.hpp>
#include <triad/ad/run/run_state.hpp>
#include <triad/core/lanes.hpp>

namespace triad {
namespace detail {

// GCC cannot always see that only occupied rows are read.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

/// K slots of one jump each, laid out in rows that are packs. With samples in lanes a row is one
/// slot of every sample; for a double it is eight slots. Empty rows are neither read nor written,
/// so a number without jumps costs little more than a dual number.
///
/// A jump whose alternative equals the value is absent. A single number drops it at once, since the
/// row may then be empty. Lanes hardly ever gain that, and sift such jumps out only where they
/// look.
template <Lanes Value, int K>
class PrunedStore {
 public:
  static constexpr bool holds_jumps = true;

  // Not `= default`, under which `PrunedStore{}` would zero every row.
  TRIAD_INLINE PrunedStore() {}  // NOLINT(modernize-use-equals-default)
  TRIAD_INLINE PrunedStore(const PrunedStore& other) { copy(other); }
  TRIAD_INLINE PrunedStore& operator=(
      const PrunedStore& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    copy(other);
    return *this;
  }
  ~PrunedStore() = default;

  [[nodiscard]] bool empty() const { return occupied_ == 0; }

  template <class F, class... Sources>
  TRIAD_INLINE void assign(const Value& value, const F& f, const Sources&... sources) {
    const std::uint64_t rows = (rows_of(sources) | ...);
    occupied_ = rows == 0 ? 0 : assign_rows(rows, value, f, sources...);
  }

  template <class LaneMask>
  void blend(const LaneMask& mask, const PrunedStore& a, const Value& a_value, const PrunedStore& b,
             const Value& b_value) {
    if constexpr (is_pack<Value>) {
      const std::uint64_t rows = a.occupied_ | b.occupied_;
      for_rows(rows, [&](std::size_t r) {
        const Entry from_a = a.entry(r, a_value);
        const Entry from_b = b.entry(r, b_value);
        rows_[r] = {select(mask, from_a.ids, from_b.ids),
                    select(mask, from_a.alternatives, from_b.alternatives)};
      });
      occupied_ = rows;
    } else {
      copy(mask ? a : b);
    }
  }

  template <class LaneMask>
  TRIAD_INLINE void add(const Newborn& newborn, const LaneMask& born, const Value& outcome,
                        const Value& value) {
    const std::size_t r = row_of(newborn.slot);
    const Row ids = select(born, newborn.id, 0.0);
    insert(r, slots_per_row == 1 ? ids : select(slot_numbers(r) == newborn.slot, ids, 0.0), outcome,
           value);
  }

  void put(const Place& place, const LaneOf<Value>& alternative, const Value& value) {
    const auto column = static_cast<double>(column_of(place));
    insert(row_of(place.slot), select(lane_numbers<Row>() == column, place.id, 0.0), alternative,
           value);
  }

  [[nodiscard]] LaneOf<Value> under(const Place& place, const Value& value) const {
    return to_array(read(entry(row_of(place.slot), value), place.id, value))[column_of(place)];
  }

  template <class F>
  void for_each(const Value& value, const F& f) const {
    for_each_where([&](const Row& alternatives) { return !same_bits(alternatives, value); }, f);
  }

  template <class Test>
  [[nodiscard]] TRIAD_INLINE bool all_pass(const Test& test) const {
    if (occupied_ == 0) return true;
    auto passed = Row(0.0) == 0.0;
    for_rows(occupied_, [&](std::size_t r) TRIAD_INLINE_LAMBDA {
      passed = passed && test(rows_[r].alternatives);
    });
    return all(passed);
  }

  /// `total` + Σ term(weight, alternative - value) over the live jumps, for samples in lanes.
  template <class Term>
  [[nodiscard]] Value add_up(Value total, const Value& value, Ledger<double>& ledger,
                             const Term& term) const {
    for_rows(occupied_, [&](std::size_t r) TRIAD_INLINE_LAMBDA {
      const Row ids = present(r, value);
      const Row weights = ledger.weights(ids > 0.0, ids);
      total = total + select(weights == 0.0, 0.0, term(weights, rows_[r].alternatives - value));
    });
    return total;
  }

  template <class Test, class F>
  TRIAD_INLINE void for_each_where(const Test& test, const F& f) const {
    for_rows(occupied_, [&](std::size_t r) {
      const std::uint64_t columns = lane_bits(test(rows_[r].alternatives) && rows_[r].ids > 0.0);
      if (columns != 0) visit(r, columns, f);
    });
  }

 private:
  using Row = std::conditional_t<std::is_same_v<Value, double>, Pack<8>, Value>;
  static constexpr std::size_t slots_per_row = lane_count<Row> / lane_count<Value>;
  static constexpr std::size_t row_count = (K + slots_per_row - 1) / slots_per_row;

  // Where the id is 0, the alternative is the number's value.
  struct Entry {
    Row ids;
    Row alternatives;
  };

  template <class F>
  TRIAD_INLINE static void for_rows(std::uint64_t rows, const F& f) {
    if constexpr (row_count == 1) {
      if (rows != 0) f(0);
    } else {
      for_each_bit(rows, f);
    }
  }

  static std::size_t row_of(int slot) {
    return row_count == 1 ? 0 : static_cast<std::size_t>(slot) / slots_per_row;
  }
  static std::size_t column_of(const Place& place) {
    return place.lane + static_cast<std::size_t>(place.slot) % slots_per_row;
  }

  TRIAD_INLINE static Row slot_numbers(std::size_t r) {
    const Row first = static_cast<double>(static_cast<int>(r * slots_per_row));
    return is_pack<Value> ? first : first + lane_numbers<Row>();
  }

  [[nodiscard]] bool has(std::size_t r) const { return ((occupied_ >> r) & 1U) != 0; }

  [[nodiscard]] TRIAD_INLINE Entry entry(std::size_t r, const Value& value) const {
    if (has(r)) return {rows_[r].ids, rows_[r].alternatives};
    return {0.0, value};
  }

  TRIAD_INLINE void copy(const PrunedStore& other) {
    occupied_ = other.occupied_;
    for_rows(occupied_, [&](std::size_t r) {
      rows_[r].ids = other.rows_[r].ids;
      rows_[r].alternatives = other.rows_[r].alternatives;
    });
  }

  template <class F>
  void visit(std::size_t r, std::uint64_t columns, const F& f) const {
    const auto ids = to_array(rows_[r].ids);
    const auto alternatives = to_array(rows_[r].alternatives);
    for_each_bit(columns, [&](std::size_t column) {
      const auto slot = static_cast<int>(r * slots_per_row + column % slots_per_row);
      f(Place{is_pack<Value> ? column : 0, slot, rounded(ids[column])}, alternatives[column]);
    });
  }

  [[nodiscard]] TRIAD_INLINE Row present(std::size_t r, const Value& value) const {
    if constexpr (is_pack<Value>) {
      return select(same_bits(rows_[r].alternatives, value), 0.0, rows_[r].ids);
    } else {
      return rows_[r].ids;
    }
  }

  /// Returns the row's bit, unless it is known to be empty.
  TRIAD_INLINE std::uint64_t write(std::size_t r, const Row& ids, const Row& alternatives,
                                   const Value& value) {
    rows_[r].alternatives = alternatives;
    if constexpr (is_pack<Value>) {
      rows_[r].ids = ids;
      return std::uint64_t{1} << r;
    } else {
      const Row kept = select(same_bits(alternatives, value), 0.0, ids);
      rows_[r].ids = kept;
      return std::uint64_t{any(kept > 0.0)} << r;
    }
  }

  TRIAD_INLINE static auto clash(const Row& ours, const Row& theirs) {
    return min(ours, theirs) > 0.0 && ours != theirs;
  }

  /// The survivors when two rows of jumps meet.
  TRIAD_INLINE static Row merge(const Row& ours, const Row& theirs) {
    const Row newer = max(ours, theirs);
    const auto contested = clash(ours, theirs);
    if (!any(contested)) return newer;
    auto& ledger = owning_ledger<Value>();
    if (ledger.eager()) return newer;  // It won at birth.
    if constexpr (slots_per_row == 1) {
      return ledger.contest(contested, min(ours, theirs), newer);
    } else {
      return contest_slots(ledger, lane_bits(contested), min(ours, theirs), newer);
    }
  }

  [[nodiscard, gnu::noinline]] Row merge_into(const Row& ids, std::size_t r,
                                              const Value& value) const {
    return merge(ids, present(r, value));
  }

  [[gnu::noinline]] static Row contest_slots(Ledger<double>& ledger, std::uint64_t slots,
                                             const Row& older, Row newer) {
    const auto first = to_array(older);
    const auto second = to_array(newer);
    for_each_bit(slots, [&](std::size_t i) {
      newer = select(lane_numbers<Row>() == static_cast<double>(i),
                     ledger.contest(true, first[i], second[i]), newer);
    });
    return newer;
  }

  TRIAD_INLINE static Row read(const Entry& entry, const Row& ids, const Value& value) {
    return select(entry.ids == ids, entry.alternatives, value);
  }

  TRIAD_INLINE void insert(std::size_t r, const Row& offered, const Row& alternatives,
                           const Value& value) {
    if (!has(r)) {
      occupied_ |= write(r, offered, select(offered > 0.0, alternatives, value), value);
      return;
    }
    insert_among_others(r, offered, alternatives, value);
  }

  [[gnu::noinline]] void insert_among_others(std::size_t r, const Row& offered,
                                             const Row& alternatives, const Value& value) {
    const Row landing = select(same_bits(alternatives, value),
                               select(offered == rows_[r].ids, offered, 0.0), offered);
    const Row ids = merge(present(r, value), landing);
    const Row merged = select(ids == landing && landing > 0.0, alternatives, rows_[r].alternatives);
    occupied_ = (occupied_ & ~(std::uint64_t{1} << r)) | write(r, ids, merged, value);
  }

  template <class Source>
  TRIAD_INLINE static std::uint64_t rows_of(const Source& source) {
    if constexpr (is_carried<Source>) {
      return source.jumps.occupied_;
    } else {
      return 0;
    }
  }

  /// Unless some were pruned, a carried source has no jumps but `ids`, and needs no sifting.
  template <bool OneCarrier, class Source>
  TRIAD_INLINE static Row source_under(const Source& source, std::size_t r, const Row& ids,
                                       bool pruned) {
    if constexpr (std::is_same_v<Source, SlotNumber>) {
      return slot_numbers(r);
    } else if constexpr (requires { source.jumps; }) {
      if (!(OneCarrier && is_carried<Source>) && !source.jumps.has(r)) return source.value;
      const Entry& entry = source.jumps.rows_[r];
      if (is_carried<Source> && !pruned) return entry.alternatives;
      return read(entry, ids, source.value);
    } else {
      return source;
    }
  }

  /// Calls f with each carried source that has row r, which one of them does.
  template <class F, class... Sources>
  TRIAD_INLINE static void for_carriers(std::size_t r, const F& f, const Sources&... sources) {
    const auto call = [&]<class Source>(const Source& source) TRIAD_INLINE_LAMBDA {
      if constexpr (is_carried<Source>) {
        if ((is_carried<Sources> + ...) == 1 || source.jumps.has(r)) f(source);
      }
    };
    (call(sources), ...);
  }

  template <class F, class... Sources>
  [[gnu::flatten]] std::uint64_t assign_rows(std::uint64_t rows, const Value& result, const F& f,
                                             const Sources&... sources) {
    const Value value = result;  // NOLINT(performance-unnecessary-copy-initialization)
    std::uint64_t occupied = 0;
    for_rows(rows, [&](std::size_t r) TRIAD_INLINE_LAMBDA {
      Row ids = 0.0;
      bool first = true;
      bool pruned = false;
      const auto meet = [&](const auto& source) TRIAD_INLINE_LAMBDA {
        const Row& theirs = source.jumps.rows_[r].ids;
        if (std::exchange(first, false)) {
          ids = theirs;
        } else {
          pruned = pruned || any(clash(ids, theirs));
          ids = max(ids, theirs);
        }
      };
      for_carriers(r, meet, sources...);
      if (pruned) {
        first = true;
        const auto contend = [&](const auto& source) TRIAD_INLINE_LAMBDA {
          ids = std::exchange(first, false) ? source.jumps.present(r, source.value)
                                            : source.jumps.merge_into(Row(ids), r, source.value);
        };
        for_carriers(r, contend, sources...);
      }
      occupied |= write(
          r, ids,
          evaluate(f, ids, value,
                   source_under<(is_carried<Sources> + ...) == 1>(sources, r, ids, pruned)...),
          value);
    });
    return occupied;
  }

  template <class F, class... Rows>
  TRIAD_INLINE static Row evaluate(const F& f, const Row& ids, const Value& value,
                                   const Rows&... arguments) {
    if constexpr (std::invocable<const F&, const Rows&...>) {
      return f(arguments...);
    } else {
      return map_lanes(lane_bits(ids > 0.0), Row(value), f, arguments...);
    }
  }

  std::array<Entry, row_count> rows_;
  std::uint64_t occupied_ = 0;
};

#pragma GCC diagnostic pop

}  // namespace detail

inline namespace TRIAD_SIMD {

/// At most K jumps a number. When two meet in a slot, one survives and takes both weights.
template <int K>
  requires(1 <= K && K <= 64)
struct Pruned {
  static constexpr int slots = K;

  template <class Value>
  using Store = detail::PrunedStore<Value, K>;
};

}  // namespace TRIAD_SIMD
}  // namespace triad
