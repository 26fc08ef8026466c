#pragma once

#include <algorithm>
#include <concepts>
#include <iterator>
#include <type_traits>
#include <vector>

#include <triad/ad/jumps/source.hpp>
#include <triad/core/lanes.hpp>

namespace triad {
namespace detail {

/// Every jump that changes the number, in order of birth.
template <Single Value>
class FullStore {
 public:
  static constexpr bool holds_jumps = true;

  [[nodiscard]] bool empty() const { return entries_.empty(); }

  template <class F, class... Sources>
  void assign(const Value& value, const F& f, const Sources&... sources) {
    FullStore next;
    (next.take_places(sources), ...);
    for (Entry& entry : next.entries_) entry.alternative = f(source_under(sources, entry.place)...);
    std::erase_if(next.entries_,
                  [&](const Entry& entry) { return same_bits(entry.alternative, value); });
    entries_ = std::move(next.entries_);
  }

  void blend(bool first, const FullStore& a, const Value& /*a_value*/, const FullStore& b,
             const Value& /*b_value*/) {
    entries_ = (first ? a : b).entries_;
  }

  void add(const Newborn& newborn, bool born, const Value& outcome, const Value& value) {
    if (born) put({0, newborn.slot, newborn.id}, outcome, value);
  }

  void put(const Place& place, const Value& alternative, const Value& value) {
    auto at = find(place);
    if (holds(at, place)) at = entries_.erase(at);
    if (!same_bits(alternative, value)) entries_.insert(at, {place, alternative});
  }

  [[nodiscard]] Value under(const Place& place, const Value& value) const {
    const auto at = find(place);
    return holds(at, place) ? at->alternative : value;
  }

  template <class F>
  void for_each(const Value& /*value*/, const F& f) const {
    for (const Entry& entry : entries_) f(entry.place, entry.alternative);
  }

  template <class Test>
  [[nodiscard]] bool all_pass(const Test& test) const {
    return std::ranges::all_of(entries_, test, &Entry::alternative);
  }

  template <class Test, class F>
  void for_each_where(const Test& test, const F& f) const {
    for (const Entry& entry : entries_) {
      if (test(entry.alternative)) f(entry.place, entry.alternative);
    }
  }

 private:
  struct Entry {
    Place place;
    Value alternative;
  };
  using Position = std::vector<Entry>::const_iterator;

  static bool older(const Entry& a, const Entry& b) { return a.place.id < b.place.id; }

  [[nodiscard]] Position find(const Place& place) const {
    return std::lower_bound(entries_.begin(), entries_.end(), Entry{place, 0}, older);
  }

  [[nodiscard]] bool holds(Position at, const Place& place) const {
    return at != entries_.end() && at->place.id == place.id;
  }

  template <class Source>
  void take_places(const Source& source) {
    if constexpr (is_carried<Source>) {
      const std::vector<Entry>& theirs = source.jumps.entries_;
      std::vector<Entry> both;
      both.reserve(entries_.size() + theirs.size());
      std::set_union(entries_.begin(), entries_.end(), theirs.begin(), theirs.end(),
                     std::back_inserter(both), older);
      entries_ = std::move(both);
    }
  }

  template <class Source>
  static Value source_under(const Source& source, const Place& place) {
    if constexpr (std::is_same_v<Source, SlotNumber>) {
      return place.slot;
    } else if constexpr (requires { source.jumps; }) {
      return source.jumps.under(place, source.value);
    } else {
      return source;
    }
  }

  std::vector<Entry> entries_;
};

}  // namespace detail

/// Every jump is kept: no variance from pruning, but each operation costs time in proportion to the
/// jumps it carries. Scalar values only.
struct AllJumps {
  /// Slots here only spread the jumps' couplings.
  static constexpr int slots = 64;

  template <Single Value>
  using Store = detail::FullStore<Value>;
};

}  // namespace triad
