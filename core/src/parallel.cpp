#include <triad/core/parallel.hpp>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <triad/core/large_stack.hpp>

namespace triad::detail {

struct ThreadTeam::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

ThreadTeam::ThreadTeam(int threads) {
  if (threads == 1) return;
  const int cores = tbb::info::default_concurrency();
  const int members = threads == 0 ? cores : std::min(threads, cores);
  size_ = static_cast<std::size_t>(members);
  arena_ = std::make_unique<Arena>(members);
}

ThreadTeam::~ThreadTeam() = default;

void ThreadTeam::run(std::size_t count, const Task& task) {
  if (size_ == 1) {
    const auto work = [&] {
      for (std::size_t index = 0; index < count; ++index) task(index, 0);
    };
    call_on_large_stack(std::ref(work));
    return;
  }

  std::atomic<std::size_t> next = 0;
  std::mutex failure_mutex;
  std::size_t failed_index = count;
  std::exception_ptr failure;

  // Indices are handed out in order, so all below a failed one have started, and will finish.
  const auto work = [&](std::size_t member) {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        task(index, member);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(failure_mutex);
        if (index < failed_index) {
          failed_index = index;
          failure = std::current_exception();
        }
      }
    }
  };
  // Isolation stops a task that itself waits in oneTBB from picking up another member's work.
  arena_->execute([&] {
    tbb::parallel_for(std::size_t{0}, size_, [&](std::size_t member) {
      tbb::this_task_arena::isolate([&] { call_on_large_stack([&] { work(member); }); });
    });
  });
  if (failure) std::rethrow_exception(failure);
}

void for_each_index(std::size_t count, int threads, const std::function<void(std::size_t)>& f) {
  if (threads == 1) {
    for (std::size_t index = 0; index < count; ++index) f(index);
    return;
  }
  ThreadTeam team(threads);
  const std::size_t chunk = count / (16 * team.size()) + 1;
  team.run((count + chunk - 1) / chunk, [&](std::size_t part, std::size_t /*member*/) {
    for (std::size_t i = part * chunk; i < std::min(count, (part + 1) * chunk); ++i) f(i);
  });
}

}  // namespace triad::detail
