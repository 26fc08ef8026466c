// Counts this program's heap use, by replacing operator new.
#include <malloc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

#include "checks.hpp"
#include "workloads.hpp"

namespace {

// Not atomic: these tests use one thread.
struct Heap {
  std::int64_t allocations = 0;
  std::int64_t bytes = 0;
  std::int64_t peak = 0;
} heap;

void* counted(void* memory) {
  if (memory == nullptr) throw std::bad_alloc();
  ++heap.allocations;
  heap.bytes += static_cast<std::int64_t>(malloc_usable_size(memory));
  heap.peak = std::max(heap.peak, heap.bytes);
  return memory;
}

[[gnu::noinline]] void release(void* memory) {
  heap.bytes -= static_cast<std::int64_t>(malloc_usable_size(memory));
  std::free(memory);
}

template <class Program>
Heap heap_use(const Program& program, double p, const triad::Options& options) {
  heap = {};
  triad::derivative_estimate(program, p, options);
  return heap;
}

}  // namespace

void* operator new(std::size_t size) { return counted(std::malloc(size)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return counted(memalign(static_cast<std::size_t>(alignment), size));
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  release(memory);
}

TEST_CASE("the hot loop does not allocate, and memory does not grow with the samples") {
  const auto program = [](auto p, auto& rng) {
    const auto k = rng.stream(7).sample(triad::Categorical(p, 1, 2));
    rng.accumulate(triad::propagate([](int i) { return i * i; }, k));
    return k > 0 ? workloads::LectureWalk{3}(p, rng) : p;
  };
  const auto check = [](const auto& f) {
    const Heap few = heap_use(f, 0.5, {.samples = 600'000});
    const Heap many = heap_use(f, 0.5, {.samples = 1'800'000});
    CHECK(many.allocations == few.allocations);
    CHECK(many.peak <= few.peak + 1024);
  };
  check(program);
  check(workloads::LectureWalk{3});
}

TEST_CASE("a run of 10⁸ draws stays under 64 MB") {
  // Half its jumps leave lockstep, and the survivors of the others are pushed out. Each adds 1.
  constexpr int draws = 100'000'000;
  const auto program = [](auto p, auto& rng) {
    decltype(p) total = 0;
    for (int i = 0; i < draws / 2; ++i) {
      total += rng.sample(triad::Bernoulli(p));
      if (rng.sample(triad::Bernoulli(p))) total += 1;
    }
    return total;
  };
  heap = {};
  const auto triple = triad::stochastic_triple(program, 0.0, {.replays = 1});
  CHECK(heap.peak < 64 << 20);
  check_close(derivative_contribution(triple), draws, 1e-9);
}
