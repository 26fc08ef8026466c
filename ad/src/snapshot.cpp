#include <triad/ad/snapshot.hpp>

#include <algorithm>
#include <ostream>

#include <fmt/format.h>

namespace triad {

void Snapshot::add(const Jump& jump) {
  if (jump.size == 0 || jump.weight == 0) return;
  const auto at = std::partition_point(jumps_.begin(), jumps_.end(),
                                       [&](const Jump& other) { return other.size > jump.size; });
  if (at == jumps_.end() || at->size != jump.size) {
    jumps_.insert(at, jump);
  } else if ((at->weight += jump.weight) == 0) {
    jumps_.erase(at);
  }
}

double derivative_contribution(const Snapshot& triple) {
  double total = triple.delta();
  for (const Jump& jump : triple.jumps()) total += jump.weight * jump.size;
  return total;
}

std::string to_string(const Snapshot& triple, std::string_view number_format) {
  const std::string pattern = fmt::format("{{:{}}}", number_format);
  const auto number = [&](double x) { return fmt::format(fmt::runtime(pattern), x); };
  std::string text = fmt::format("{} {} {}ε", number(triple.value()),
                                 triple.delta() < 0 ? '-' : '+', number(std::abs(triple.delta())));
  for (const Jump& jump : triple.jumps()) {
    text += fmt::format(" + ({} with probability {}ε)", number(jump.size), number(jump.weight));
  }
  return text;
}

std::ostream& operator<<(std::ostream& out, const Snapshot& triple) {
  const auto notation = out.flags() & std::ios::floatfield;
  const char type = notation == std::ios::fixed        ? 'f'
                    : notation == std::ios::scientific ? 'e'
                                                       : 'g';
  return out << to_string(triple, fmt::format(".{}{}", out.precision(), type));
}

}  // namespace triad
