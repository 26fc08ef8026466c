#include <triad/estimators/run.hpp>

#include <fmt/format.h>

#include <triad/core/error.hpp>
#include <triad/estimators/rng.hpp>

namespace triad::detail {

void refuse_pathwise(const char* distribution) {
  refuse(
      fmt::format("a {} draw depends on the parameter, and the pathwise derivative misses its "
                  "jumps. Use Method::triples",
                  distribution));
}

void refuse_moving_support(const char* distribution) {
  refuse(
      fmt::format("the support of a {} draw moves with the parameter here, which REINFORCE's score "
                  "misses. Use Method::triples",
                  distribution));
}

void throw_accumulate_in_propagate() {
  throw ProgramError(
      "rng.accumulate was called inside propagate, which runs its function several times. Return "
      "the term from the function, and accumulate the result");
}

void throw_too_many_streams(std::size_t limit) {
  throw ProgramError(fmt::format(
      "rng.stream was given more than {} keys in one run, and remembers the position of each. "
      "Reuse keys: one for each agent, say, in place of one for each agent and step",
      limit));
}

[[gnu::noinline]] std::uintptr_t stack_position() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

}  // namespace triad::detail
