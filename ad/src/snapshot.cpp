#include <triad/ad/snapshot.hpp>

#include <ostream>

#include <fmt/format.h>

namespace triad::detail {

std::string format_number(double x, std::string_view specification) {
  const std::string pattern = fmt::format("{{:{}}}", specification.empty() ? "g" : specification);
  return fmt::format(fmt::runtime(pattern), x);
}

std::string number_format_of(const std::ostream& out) {
  const auto notation = out.flags() & std::ios::floatfield;
  const char type = notation == std::ios::fixed        ? 'f'
                    : notation == std::ios::scientific ? 'e'
                                                       : 'g';
  return fmt::format(".{}{}", out.precision(), type);
}

}  // namespace triad::detail

template std::string triad::to_string(const BasicSnapshot<double>&, std::string_view);
