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

double shift_uniform(double u, double shift) {
  const bool up = (scramble(std::bit_cast<std::uint64_t>(u)) & 1U) != 0;
  const double logit = std::log(u / (1 - u)) + (up ? shift : -shift);
  return 1 / (1 + std::exp(-std::clamp(logit, -30.0, 30.0)));
}

}  // namespace triad::detail
