#pragma once

#include <cstdint>
#include <limits>

#include <triad/core/random_stream.hpp>

namespace triad {
namespace detail {

/// Moves `u` along the logistic scale, in a direction that its last bits choose.
double shift_uniform(double u, double shift);

}  // namespace detail

/// The UniformRandomBitGenerator that a user's sampler gets: a stream for that one draw.
class Generator {
 public:
  using result_type = std::uint64_t;

  /// `shift` moves every word towards the tails, for the pilots that look for hidden steps.
  explicit Generator(const detail::RandomStream<double>& stream, double shift = 0)
      : stream_(stream), shift_(shift) {}
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;
  ~Generator() = default;

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

  result_type operator()() {
    if (position_ == (shift_ == 0 ? most_words : most_shifted_words)) throw_endless();
    const std::uint64_t bits = stream_.bits(position_++);
    if (shift_ == 0) return bits;
    return static_cast<result_type>(
        detail::shift_uniform(detail::to_unit_interval<double>(bits), shift_) * 0x1p64);
  }

  /// Uniform on (0, 1).
  double uniform() { return detail::to_unit_interval<double>((*this)()); }

 private:
  static constexpr std::uint64_t most_words = 100'000'000;
  // A rejection sampler may never accept a draw from the tails.
  static constexpr std::uint64_t most_shifted_words = 10'000;

  [[noreturn]] static void throw_endless();

  detail::RandomStream<double> stream_;
  double shift_;
  std::uint64_t position_ = 0;
};

}  // namespace triad
