#include <triad/core/large_stack.hpp>

#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <new>
#include <span>
#include <utility>

// AddressSanitizer must be told of a change of stack, or it reports false errors after a throw.
// These are weak, since users may turn it on for their own files alone.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] void __sanitizer_start_switch_fiber(void**, const void*, std::size_t);
extern "C" [[gnu::weak]] void __sanitizer_finish_switch_fiber(void*, const void**, std::size_t*);
// NOLINTEND(bugprone-reserved-identifier)

namespace triad::detail {
namespace {

bool sanitized() { return __sanitizer_start_switch_fiber != nullptr; }

class LargeStack {
 public:
  LargeStack()
      : memory_(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)) {
    if (memory_ == MAP_FAILED) throw std::bad_alloc();
    mprotect(memory_, guard_size, PROT_NONE);
  }
  LargeStack(const LargeStack&) = delete;
  LargeStack& operator=(const LargeStack&) = delete;
  ~LargeStack() { munmap(memory_, size); }

  static LargeStack& of_this_thread() {
    thread_local LargeStack stack;
    return stack;
  }

  void call(const std::function<void()>& f) {
    if (task_ != nullptr) return f();
    ucontext_t caller;
    ucontext_t callee;
    getcontext(&callee);
    callee.uc_stack = {.ss_sp = memory_, .ss_flags = 0, .ss_size = size};
    callee.uc_link = &caller;
    makecontext(&callee, enter, 0);
    task_ = &f;
    void* frames = nullptr;
    if (sanitized()) __sanitizer_start_switch_fiber(&frames, memory_, size);
    swapcontext(&caller, &callee);
    if (sanitized()) __sanitizer_finish_switch_fiber(frames, nullptr, nullptr);
    task_ = nullptr;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  /// A page 1/32 of the way down, which an array of numbers cannot span without writing to.
  std::span<char> tripwire() { return {static_cast<char*>(memory_) + size - size / 32, 4096}; }

 private:
  static constexpr std::size_t size = std::size_t{256} << 20U;
  static constexpr std::size_t guard_size = std::size_t{1} << 20U;

  // An exception cannot unwind from one stack to another.
  static void enter() {
    LargeStack& stack = of_this_thread();
    const void* caller = nullptr;
    std::size_t caller_size = 0;
    if (sanitized()) __sanitizer_finish_switch_fiber(nullptr, &caller, &caller_size);
    try {
      (*stack.task_)();
    } catch (...) {
      stack.failure_ = std::current_exception();
    }
    if (sanitized()) __sanitizer_start_switch_fiber(nullptr, caller, caller_size);
  }

  void* memory_;
  const std::function<void()>* task_ = nullptr;
  std::exception_ptr failure_;
};

}  // namespace

void call_on_large_stack(const std::function<void()>& f) { LargeStack::of_this_thread().call(f); }

bool fits_when_widened(const std::function<void()>& f) {
  const std::span<char> tripwire = LargeStack::of_this_thread().tripwire();
  constexpr char untouched = 0x5a;
  std::ranges::fill(tripwire, untouched);
  call_on_large_stack(f);
  return tripwire[0] == untouched &&
         std::ranges::equal(tripwire.subspan(1), tripwire.first(tripwire.size() - 1));
}

}  // namespace triad::detail
