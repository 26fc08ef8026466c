#pragma once

#include <functional>

namespace triad::detail {

/// Calls `f` on this thread, but on a stack of 256 MB, which takes memory only as it is used. An
/// array on a program's stack is 24 times larger in Triad's scalars than in doubles.
void call_on_large_stack(const std::function<void()>& f);

/// The same. Returns whether `f` would still fit if its frames were 32 times larger, as in lanes.
bool fits_when_widened(const std::function<void()>& f);

}  // namespace triad::detail
