#pragma once

#include <concepts>
#include <cstddef>
#include <string>

namespace triad::detail {

/// Like `a, b, c`, or `a, b, and 4992 more` if they are many.
template <std::invocable<std::size_t> TextOf>
std::string listed(std::size_t count, const TextOf& text_of) {
  constexpr std::size_t most_shown = 8;
  std::string text;
  for (std::size_t i = 0; i < count && i < most_shown; ++i) {
    text.append(i == 0 ? "" : ", ").append(text_of(i));
  }
  if (count > most_shown) text.append(", and " + std::to_string(count - most_shown) + " more");
  return text;
}

}  // namespace triad::detail
