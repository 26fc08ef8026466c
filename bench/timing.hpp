#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <vector>

double seconds_for(const auto& f) {
  const auto start = std::chrono::steady_clock::now();
  f();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double seconds_each(std::int64_t calls, const auto& f) {
  return seconds_for([&] {
           for (std::int64_t call = 0; call < calls; ++call) f();
         }) /
         static_cast<double>(calls);
}

/// Runs `trial` once for each of the benchmark's iterations, and returns the middle result.
auto median_trial(auto& state, const auto& trial) {
  std::vector<decltype(trial())> results;
  for ([[maybe_unused]] const auto iteration : state) results.push_back(trial());
  std::sort(results.begin(), results.end());
  return results[results.size() / 2];
}
