// Random programs against exact enumeration, over the settings that change how jumps are carried.
#include <array>
#include <cmath>
#include <cstdint>

#include "checks.hpp"
#include "enumeration.hpp"
#include "random_program.hpp"

namespace {

using random_program::Block;

template <class Rng>
struct TriadMachine {
  using Count = triad::number_t<Rng>;
  using Weight = Count;

  Rng& source(int stream) { return stream == 0 ? rng.stream(1) : rng; }

  Count bernoulli(int stream, const Weight& p) {
    return source(stream).sample(triad::Bernoulli(p));
  }
  Count binomial(int stream, const Count& n, const Weight& p) {
    return source(stream).sample(triad::Binomial(n, p));
  }
  Count categorical(int stream, const std::array<Weight, 3>& weights) {
    return source(stream).sample(triad::Categorical(weights));
  }
  void accumulate(const Weight& term) { rng.accumulate(term); }
  static Count select(const auto& condition, const Count& a, const Count& b) {
    return triad::select(condition, a, b);
  }
  static Count at(const auto& items, const Count& index) { return triad::at(items, index); }
  static auto propagate(const auto& f, const Count& a, const Count& b) {
    return triad::propagate(f, a, b);
  }

  Rng& rng;
};

struct Interpreted {
  const Block& block;

  template <class Rng>
  auto operator()(auto p, Rng& rng) const {
    TriadMachine<Rng> machine{rng};
    return random_program::Interpreter(machine, {p, p, p, p}).run(block);
  }
};

struct InterpretedWithSeveral {
  const Block& block;

  template <class Number, class Rng>
  auto operator()(std::span<const Number> p, Rng& rng) const {
    TriadMachine<Rng> machine{rng};
    return random_program::Interpreter(machine, {p[0], p[1], p[2], p[3]}).run(block);
  }
};

/// Calls f(block) for the first `count` programs that can be enumerated.
void for_each_program(int count, std::uint64_t first_seed, const auto& f) {
  for (std::uint64_t seed = first_seed; count > 0; ++seed) {
    const Block block = random_program::Generator(seed, seed % 3 != 0).program();
    if (!random_program::Enumeration::derivative(block, 0.5)) continue;
    --count;
    CAPTURE(seed);
    f(block);
  }
}

double exact_slope(const Block& block, const random_program::Parameters<double>& point,
                   std::size_t axis) {
  random_program::Parameters<double> direction{};
  direction[axis] = 1;
  return random_program::Enumeration::derivative(block, point, direction).value();
}

template <class T, std::size_t N>
T pick(const std::array<T, N>& choices, std::mt19937_64& engine) {
  return choices[engine() % N];
}

triad::Options random_options(std::mt19937_64& engine) {
  return {
      .samples = 6000,
      .seed = static_cast<std::int64_t>(engine() >> 1U),
      .slots = pick(std::array{0, 1, 2, 3, 8}, engine),
      .replays = pick(std::array{1, 2, 8}, engine),
      .pruning = pick(std::array{triad::Pruning::lazy, triad::Pruning::lazy, triad::Pruning::eager},
                      engine),
      .lanes = pick(std::array{true, true, false}, engine),
      .history = pick(std::array{4, 1 << 18, 1 << 18, 1 << 18}, engine)};
}

/// The z-scores together must look standard normal, which a bias too small for any one would spoil.
class Scores {
 public:
  /// A standard error may be this much, plus a tenth of the derivative.
  explicit Scores(double largest_error) : largest_error_(largest_error) {}
  void add(const triad::Estimate& estimate, double exact, bool counts = true) {
    check_unbiased(estimate, exact, 0.1 * std::abs(exact) + largest_error_);
    if (!counts) return;
    in_lanes_ += estimate.used_lanes ? 1 : 0;
    if (estimate.standard_error < 1e-9) return;
    sum_of_squares_ += std::pow((estimate.derivative - exact) / estimate.standard_error, 2);
    ++count_;
  }

  void check(int least, int least_in_lanes) const {
    CAPTURE(count_, in_lanes_, sum_of_squares_ / count_);
    CHECK(count_ > least);
    CHECK(in_lanes_ > least_in_lanes);
    CHECK(std::abs(sum_of_squares_ / count_ - 1) < allowed_errors * std::sqrt(2.0 / count_));
  }

 private:
  double largest_error_;
  int count_ = 0;
  int in_lanes_ = 0;
  double sum_of_squares_ = 0;
};

}  // namespace

TEST_CASE("random programs match exact enumeration") {
  Scores scores(0.5);
  std::mt19937_64 engine(1);
  int programs = 0;
  for_each_program(300, 0, [&](const Block& block) {
    ++programs;
    const Interpreted program{block};
    for (const double p : {0.0, 0.3, 0.65, 1.0}) {
      const double exact = random_program::Enumeration::derivative(block, p).value();
      const triad::Options options = random_options(engine);
      CAPTURE(p, options.slots, options.replays, options.pruning, options.lanes, options.history);
      scores.add(triad::derivative_estimate(program, p, options), exact);
      if (p == 0.3 && programs % 3 == 0)
        scores.add(triad::derivative_estimate<triad::AllJumps>(program, p, random_options(engine)),
                   exact);
      // Enough samples for pilots to try scores and control variates.
      if (p == 0.65 && programs % 3 != 1)
        scores.add(
            triad::derivative_estimate(program, p, {.samples = 20'000, .seed = options.seed + 1}),
            exact);
      if (p == 0.65 && programs % 3 == 1) {
        scores.add(
            triad::derivative_estimate(
                program, p,
                {.samples = 20'000, .seed = options.seed + 1, .method = triad::Method::reinforce}),
            exact);
      }
    }
  });
  scores.check(1000, 250);
}

// One component of each gradient counts towards the scores, since the others are not independent.
TEST_CASE("recorded gradients of random programs match exact enumeration") {
  Scores scores(1);  // Four parameters may share one slot.
  std::mt19937_64 engine(2);
  for_each_program(200, 1000, [&](const Block& block) {
    for (const triad::Mode mode :
         {triad::Mode::reverse, triad::Mode::reverse, triad::Mode::forward}) {
      triad::Options options = random_options(engine);
      options.mode = mode;
      options.samples *= 4;  // One component may rest on an event of 1 in 3,000.
      const bool scored = engine() % 5 == 0;
      if (scored)
        options = {.samples = 20'000,
                   .seed = options.seed,
                   .method = triad::Method::reinforce,
                   .mode = mode};
      random_program::Parameters<double> point{};
      for (double& p : point)
        p = scored ? pick(std::array{0.3, 0.65}, engine)
                   : pick(std::array{0.0, 0.3, 0.3, 0.65, 0.65, 1.0}, engine);
      CAPTURE(point, mode, options.method, options.slots, options.replays, options.pruning,
              options.lanes, options.history);

      const auto estimate = triad::gradient_estimate(InterpretedWithSeveral{block},
                                                     {point.begin(), point.end()}, options);
      REQUIRE(estimate.mode == mode);
      const std::size_t counted = engine() % point.size();
      for (std::size_t i = 0; i < point.size(); ++i) {
        scores.add({.derivative = estimate.gradient[i],
                    .standard_error = estimate.standard_error[i],
                    .used_lanes = estimate.used_lanes},
                   exact_slope(block, point, i), i == counted);
      }
    }
  });
  scores.check(400, 100);
}

TEST_CASE("Hessians of random programs match differences of exact gradients") {
  std::mt19937_64 engine(3);
  const random_program::Parameters<double> point{0.3, 0.65, 0.5, 0.4};
  for_each_program(40, 2000, [&](const Block& block) {
    const auto estimate = triad::hessian_estimate(
        InterpretedWithSeveral{block}, {point.begin(), point.end()},
        {.samples = 20'000, .seed = static_cast<std::int64_t>(engine() >> 1U)});
    constexpr double h = 1e-5;
    for (std::size_t i = 0; i < point.size(); ++i) {
      auto above = point;
      auto below = point;
      above[i] += h;
      below[i] -= h;
      for (std::size_t j = 0; j <= i; ++j) {
        const double exact =
            (exact_slope(block, above, j) - exact_slope(block, below, j)) / (2 * h);
        CAPTURE(i, j);
        // The differences are good to about 1e-8.
        check_unbiased({.derivative = estimate.hessian[i][j],
                        .standard_error = estimate.standard_error[i][j] + 1e-8},
                       exact, 0.1 * std::abs(exact) + 1.5);
      }
    }
  });
}
