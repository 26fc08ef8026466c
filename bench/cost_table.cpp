#include "cost_table.hpp"

#include <array>
#include <map>
#include <utility>

#include <fmt/format.h>

namespace {

/// Against the same plain runs, on one AVX-512 core: see docs/performance.md. 0 is none.
struct Peers {
  const char* workload;
  double stochastic_ad;
  double jax;
  double target;
};

constexpr std::array<Peers, 8> peers{{{"lecture_walk", 1800, 60, 30},
                                      {"paper_walk", 146, 7.1, 3.5},
                                      {"toy", 16'300, 0, 300},
                                      {"life", 2.7e7, 0, 5e5},
                                      {"sir", 3.9e8, 0, 8e6},
                                      {"queue", 460, 0, 20},
                                      {"ingarch", 314, 0, 6},
                                      {"wide", 1.9e7, 0, 2e4}}};

std::map<std::string, std::array<double, 3>> measured;

std::string cell(double cost) { return cost == 0 ? "" : fmt::format("{:.3g}", cost); }

}  // namespace

void note_cost(const std::string& workload, Column column, double cost) {
  measured[workload][static_cast<std::size_t>(std::to_underlying(column))] = cost;
}

void print_cost_table() {
  if (measured.empty()) return;
  constexpr const char* row = "{:<14}{:>10}{:>13}{:>11}{:>17}{:>13}{:>9}\n";
  fmt::print("\nCost: variance × time in plain runs. The last three are from an AVX-512 core.\n");
  fmt::print(row, "model", "generic", "triad::Real", "REINFORCE", "StochasticAD.jl", "JAX by hand",
             "target");
  for (const Peers& theirs : peers) {
    const auto found = measured.find(theirs.workload);
    if (found == measured.end()) continue;
    const auto [generic, real, reinforce] = found->second;
    fmt::print(row, theirs.workload, cell(generic), cell(real), cell(reinforce),
               cell(theirs.stochastic_ad), cell(theirs.jax), cell(theirs.target));
  }
}
