// The messages of the checks that a run's templates make.

#include <fmt/format.h>

#include <triad/core/error.hpp>
#include <triad/estimators/replay.hpp>
#include <triad/estimators/rng.hpp>

namespace triad::detail {

void throw_accumulate_among_results() {
  throw ProgramError(
      "rng.accumulate adds to a program's one result, but this one returns a container. Keep the "
      "sum in a variable, and put it in the container");
}

DrawMode mode_of_draw(Method method) {
  const DrawMode mode = mode_of(method);
  if (mode == DrawMode::plain || method == Method::reinforce_without_baseline ||
      method == Method::hybrid) {
    Requirement{"rng.sample", "method",
                "triples, reinforce, pathwise, smoothed or straight_through"}(name_of(method));
  }
  return mode;
}

void name_path(Error& error, const Origin& origin) {
  error.add_context(
      fmt::format("on the path where discrete draw {} gives {}, which the derivative depends on",
                  origin.draw, origin.outcome));
}

void refuse_to_enumerate(const char* what) {
  refuse(fmt::format(
      "exact_derivative lists the outcomes of discrete draws, and cannot list those of {}. Write a "
      "random event as rng.sample(triad::Bernoulli(p)), or use derivative_estimate",
      what));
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

}  // namespace triad::detail
