#include <triad/core/generator.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include <triad/core/error.hpp>

namespace triad {

double detail::shift_uniform(double u, double shift) {
  const bool up = (scramble(std::bit_cast<std::uint64_t>(u)) & 1U) != 0;
  const double logit = std::log(u / (1 - u)) + (up ? shift : -shift);
  return 1 / (1 + std::exp(-std::clamp(logit, -30.0, 30.0)));
}

void Generator::throw_endless() {
  throw ProgramError(fmt::format(
      "a distribution's sampler had not returned after {} random numbers. Check its parameters",
      most_words));
}

}  // namespace triad
