#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace triad::detail {

/// A set of threads with large stacks. oneTBB stays behind it, out of users' compile times.
class ThreadTeam {
 public:
  using Task = std::function<void(std::size_t index, std::size_t member)>;

  /// At most `threads` threads, and no more than there are cores; 0 asks for one on each core.
  explicit ThreadTeam(int threads);
  ThreadTeam(const ThreadTeam&) = delete;
  ThreadTeam& operator=(const ThreadTeam&) = delete;
  ~ThreadTeam();

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Calls task(index, member) for each index below `count`; no two calls at a time share a member.
  /// Of the tasks that throw, the lowest index's exception comes out, as it would on one thread.
  void run(std::size_t count, const Task& task);

 private:
  struct Arena;

  std::size_t size_ = 1;
  std::unique_ptr<Arena> arena_;
};

/// Calls f(index) for each index below `count`, on at most `threads` threads.
void for_each_index(std::size_t count, int threads, const std::function<void(std::size_t)>& f);

}  // namespace triad::detail
