#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <unordered_map>

namespace triad::detail {

/// A map that reuses its memory after `clear`, and takes none before its first entry.
template <class T>
class PooledMap {
 public:
  [[nodiscard]] std::size_t size() const { return state_ ? state_->map.size() : 0; }

  void clear() {
    if (size() != 0) state_->map.clear();
  }

  /// The entry for `key`, which is made from `arguments` if there is none.
  T& obtain(std::uint64_t key, auto&... arguments) {
    if (!state_) state_.emplace();
    return state_->map.try_emplace(key, arguments...).first->second;
  }

  [[nodiscard]] const T* find(std::uint64_t key) const {
    if (!state_) return nullptr;
    const auto entry = state_->map.find(key);
    return entry == state_->map.end() ? nullptr : &entry->second;
  }

 private:
  struct State {
    State() : map(&pool) {}

    std::pmr::unsynchronized_pool_resource pool;
    std::pmr::unordered_map<std::uint64_t, T> map;
  };

  std::optional<State> state_;
};

}  // namespace triad::detail
