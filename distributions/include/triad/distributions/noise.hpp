// The bases of distributions that need more than one draw of noise.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include <triad/distributions/distribution.hpp>

namespace triad::detail {

template <Distribution First, Distribution Second>
struct NoisePair {
  static constexpr const char* name = "a pair of noises";
  static constexpr DrawKind kind = DrawKind::composite;
  using Number = void;

  NoisePair(const First& one, const Second& other) : first(one), second(other) {}

  auto draw(auto& source) const { return std::array{source.sample(first), source.sample(second)}; }

  First first;
  Second second;
};

template <Distribution Part>
struct NoiseVector {
  static constexpr const char* name = "a vector of noises";
  static constexpr DrawKind kind = DrawKind::composite;
  using Number = void;

  NoiseVector(const Part& each, std::size_t count) : part(each), size(count) {}

  auto draw(auto& source) const {
    std::vector<decltype(source.sample(part))> draws;
    draws.reserve(size);
    for (std::size_t i = 0; i < size; ++i) draws.push_back(source.sample(part));
    return draws;
  }

  Part part;
  std::size_t size;
};

}  // namespace triad::detail
