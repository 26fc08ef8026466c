#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <optional>
#include <vector>

#include "random_program.hpp"

namespace random_program {

/// Walks every path of a program, impossible ones too: at p = 0 their probability has a slope. The
/// mean is analytic in p, so a tiny imaginary step gives its derivative to full precision.
class Enumeration {
 public:
  using Count = double;
  using Weight = std::complex<double>;

  /// Empty if the program has too many paths.
  static std::optional<double> derivative(const Block& program, double p) {
    return derivative(program, {p, p, p, p}, {1, 1, 1, 1});
  }

  static std::optional<double> derivative(const Block& program, const Parameters<double>& point,
                                          const Parameters<double>& direction) {
    constexpr double step = 1e-30;
    Parameters<Weight> p;
    for (std::size_t i = 0; i < p.size(); ++i) p[i] = {point[i], step * direction[i]};
    Enumeration machine;
    Weight mean = 0;
    for (int paths = 0; paths < 20'000; ++paths) {
      const Weight result = Interpreter(machine, p).run(program);
      mean += machine.probability_ * (result + machine.accumulated_);
      if (!machine.next_path()) return mean.imag() / step;
    }
    return std::nullopt;
  }

  Count bernoulli(int stream, Weight p) { return categorical(stream, {1.0 - p, p}); }

  Count binomial(int stream, Count n, Weight p) {
    Count successes = 0;
    for (int i = 0; i < n; ++i) successes += bernoulli(stream, p);
    return successes;
  }

  Count categorical(int /*stream*/, const std::vector<Weight>& weights) {
    if (depth_ == path_.size()) path_.push_back({0, weights.size()});
    const std::size_t outcome = path_[depth_++].outcome;
    Weight total = 0;
    for (const Weight& weight : weights) total += weight;
    probability_ *= weights[outcome] / total;
    return static_cast<Count>(outcome);
  }

  void accumulate(Weight term) { accumulated_ += term; }
  static Count select(bool condition, Count a, Count b) { return condition ? a : b; }
  static Count at(const auto& items, Count index) { return items[static_cast<std::size_t>(index)]; }
  static auto propagate(const auto& f, Count a, Count b) { return f(a, b); }

 private:
  struct Choice {
    std::size_t outcome;
    std::size_t count;
  };

  bool next_path() {
    while (!path_.empty() && ++path_.back().outcome == path_.back().count) path_.pop_back();
    depth_ = 0;
    probability_ = 1;
    accumulated_ = 0;
    return !path_.empty();
  }

  std::vector<Choice> path_;
  std::size_t depth_ = 0;
  Weight probability_ = 1;
  Weight accumulated_ = 0;
};

}  // namespace random_program
