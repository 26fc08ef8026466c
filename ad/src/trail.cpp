#include <triad/ad/run/trail.hpp>

#include <fmt/format.h>

#include <triad/core/error.hpp>

namespace triad::detail {

void Trail::throw_endless() const {
  throw ProgramError(fmt::format(
      "the program had not ended after {} draws and decisions. Bound its loops, for outcomes next "
      "to the likely ones too, or raise the option max_steps",
      budget_));
}

void Trail::depart() {
  if (here_.hash != departure_.hash) throw_not_repeatable();

  departed_ = true;
}

void throw_not_repeatable() {
  throw ProgramError(
      "the program ran differently on the same random numbers, so it uses outside randomness (its "
      "own generator, rand(), the clock) or state kept from call to call. Draw everything from "
      "rng, which std::shuffle and <random> also accept, keep the program's state local, and "
      "choose a minibatch by rng.sample_index()");
}

}  // namespace triad::detail
