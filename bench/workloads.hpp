// The benchmark models, as a user of Triad would write them.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include <triad/triad.hpp>

#include "walks.hpp"

namespace workloads {

inline constexpr auto toy = [](auto p, auto& rng) {
  const auto a = p * p;
  const auto b = rng.sample(triad::Binomial(10, p));
  const auto c = 2 * b + 3 * rng.sample(triad::Bernoulli(p));
  return a * c * rng.sample(triad::Normal(b, a));
};

/// 25 × 25 cells inside a dead border.
template <class Cell>
using LifeBoard = std::array<std::array<Cell, 27>, 27>;

void for_each_cell(const auto& f) {
  for (std::size_t i = 1; i <= 25; ++i) {
    for (std::size_t j = 1; j <= 25; ++j) f(i, j);
  }
}

auto life_state(const auto& board, std::size_t i, std::size_t j) {
  return 5 * board[i][j] + board[i - 1][j] + board[i + 1][j] + board[i][j - 1] + board[i][j + 1];
}

/// A cell's chance of flipping, by its state.
inline constexpr std::array<double, 10> life_flip{.1, .1, .1, .9, .1, .9, .9, .1, .1, .9};

/// The cells alive after 10 steps of a noisy Game of Life.
inline constexpr auto life = [](auto p, auto& rng) {
  LifeBoard<decltype(p)> board;
  for_each_cell(
      [&](std::size_t i, std::size_t j) { board[i][j] = rng.sample(triad::Bernoulli(p)); });
  for (int step = 0; step < 10; ++step) {
    const auto old = board;
    for_each_cell([&](std::size_t i, std::size_t j) {
      board[i][j] =
          old[i][j] != rng.sample(triad::Bernoulli(triad::at(life_flip, life_state(old, i, j))));
    });
  }
  decltype(p) alive = 0;
  for_each_cell([&](std::size_t i, std::size_t j) { alive += board[i][j]; });
  return alive;
};

/// The size of a chain-binomial epidemic after 30 days.
inline constexpr auto sir = [](auto beta, auto& rng) {
  decltype(beta) susceptible = 990;
  decltype(beta) infected = 10;
  for (int day = 0; day < 30; ++day) {
    const auto infections =
        rng.sample(triad::Binomial(susceptible, 1 - exp(-beta * infected / 1000)));
    const auto recoveries = rng.sample(triad::Binomial(infected, 1 - std::exp(-0.1)));
    susceptible -= infections;
    infected += infections - recoveries;
  }
  return 1000 - susceptible;
};

inline constexpr auto queue = [](auto p, auto& rng) {
  decltype(p) length = 0;
  for (int i = 0; i < 1000; ++i) {
    const auto arrival = rng.sample(triad::Bernoulli(p));
    length = max(length + arrival - rng.sample(triad::Bernoulli(0.6)), 0);
  }
  return length;
};

/// A Poisson rate that feeds on its own counts.
inline constexpr auto ingarch = [](auto rate, auto& rng) {
  for (int i = 0; i < 20; ++i) rate = 0.5 + 0.4 * rng.sample(triad::Poisson(rate)) + 0.5 * rate;
  return rate * rate;
};

/// Each parameter is the probability of its own coin.
inline constexpr auto wide = [](auto p, auto& rng) {
  triad::number_t<decltype(rng)> sum = 0;
  const auto size = static_cast<double>(p.size());
  for (std::size_t i = 0; i < p.size(); ++i)
    sum += static_cast<double>(i + 1) / size * rng.sample(triad::Bernoulli(p[i]));
  return (sum - 20) * (sum - 20);
};

inline std::vector<double> wide_probabilities(std::size_t count) {
  std::vector<double> p(count);
  for (std::size_t i = 0; i < count; ++i)
    p[i] = 0.2 + 0.6 * static_cast<double>(i) / static_cast<double>(count - 1);
  return p;
}

/// A generic program as an ordinary function on triad::Real.
template <class Program>
triad::Real on_real(triad::Real p, triad::Rng& rng) {
  return Program{}(p, rng);
}

}  // namespace workloads
