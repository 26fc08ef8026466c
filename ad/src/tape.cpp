#include <triad/ad/deltas/tape.hpp>

#include <fmt/format.h>

namespace triad::detail {

TapeFull::TapeFull()
    : ProgramError(
          fmt::format("one run needs a tape of more than {} MB. Leave the option mode out, or use "
                      "Mode::one_by_one, which needs none",
                      Tape<double>::most_bytes >> 20U)) {}

void throw_kept_number() {
  throw ProgramError(
      "the program used a number kept from another run, or on another thread. Keep numbers local "
      "to the program, and "
      "store anything else as a double");
}

}  // namespace triad::detail
