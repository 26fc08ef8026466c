#pragma once

#include <functional>

namespace triad::detail {

/// Calls `f` on this thread, but on a stack of 256 MB, which takes memory only as it is used. An
/// array on a program's stack is up to 300 times larger in Triad's numbers than in doubles.
void call_on_large_stack(const std::function<void()>& f);

}  // namespace triad::detail
