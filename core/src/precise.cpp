#include <triad/core/precise.hpp>

#include <fmt/format.h>

#include <triad/core/error.hpp>

namespace triad::detail {

void refuse_irrational(const char* function) {
  throw Refusal(fmt::format(
      "{} has no rational value. Give the parameter as a double, or as a cpp_bin_float of the "
      "precision that you need",
      function));
}

void throw_not_rational(double value) {
  throw ProgramError(fmt::format("a result is {}, which a rational cannot hold", value));
}

void refuse_long_rational() {
  throw Refusal(fmt::format(
      "a rational has grown past {} bits. Give the parameter as a cpp_bin_float of the precision "
      "that you need",
      most_rational_bits));
}

}  // namespace triad::detail
