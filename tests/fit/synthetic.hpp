// Objectives whose optimum is known, with Gaussian noise in place of simulation.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include <triad/core/random_stream.hpp>
#include <triad/estimators/fit/minimize.hpp>

using Numbers = std::vector<double>;

/// Returns a new normal number, whose variance is 1 over the batch.
using Noise = std::function<double()>;
using NoisyGradient = std::function<Numbers(const Numbers&, const Noise&)>;

class Synthetic {
 public:
  explicit Synthetic(NoisyGradient gradient, std::uint64_t seed = 1)
      : gradient_(std::move(gradient)), stream_(triad::detail::scramble(seed)) {}

  triad::GradientEstimate gradient(const Numbers& x) {
    triad::GradientEstimate estimate;
    estimate.samples = options_.samples;
    estimate.gradient =
        gradient_(x, [&] { return normal() / std::sqrt(static_cast<double>(options_.samples)); });
    return estimate;
  }

  triad::Options& options() { return options_; }

 private:
  double normal() {
    const double radius = std::sqrt(-2 * std::log(stream_.uniform(draws_++)));
    return radius * std::cos(2 * std::acos(-1.0) * stream_.uniform(draws_++));
  }

  NoisyGradient gradient_;
  triad::detail::RandomStream<double> stream_;
  std::uint64_t draws_ = 0;
  triad::Options options_;
};

/// Of half the squared distance to `optimum`. `sd` is the noise of one sample.
inline NoisyGradient bowl(const Numbers& optimum, double sd) {
  return [=](Numbers x, const Noise& noise) {
    for (std::size_t i = 0; i < x.size(); ++i) x[i] += sd * noise() - optimum[i];
    return x;
  };
}

/// A minimum with every entry 2. Curvature and noise are `floor` and `floor_sd` along the diagonal,
/// and 1 and `sd` across it.
inline NoisyGradient valley(double floor, double floor_sd, double sd) {
  return [=](Numbers x, const Noise& noise) {
    const auto size = static_cast<double>(x.size());
    const double along =
        floor * (std::accumulate(x.begin(), x.end(), 0.0) / size - 2) + floor_sd * noise();
    for (double& entry : x) entry += sd * noise();
    const double mean = std::accumulate(x.begin(), x.end(), 0.0) / size;
    for (double& entry : x) entry += along - mean;
    return x;
  };
}
