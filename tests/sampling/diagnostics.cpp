#include <array>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "checks.hpp"

namespace {

using enum triad::VarianceSource;
using triad::Bernoulli;
using triad::Method;
using triad::Real;
using triad::Rng;

// Independent terms, whose derivatives have variances 1, 4 and 9.
constexpr int first_line = __LINE__;
Real three_sources(Real p, Rng& rng) {
  const Real smooth = p * rng.sample(triad::Normal(0, 1));
  const Real coin = rng.sample(Bernoulli(p)) * rng.sample(triad::Normal(0, 2));
  const Real size = rng.sample(triad::Normal(0, 3));
  return smooth + coin + (rng.sample(Bernoulli(p)) ? size : Real(0));
}

Real failing(Real p, Rng& rng) {
  const Real x = rng.sample(triad::Poisson(p));
  if (x == 8) throw std::out_of_range("eight");
  return x * x;
}

const RealProgram uniform_coin =
    PROGRAM(rng.uniform() < p ? rng.sample(triad::Normal(1, 1)) : triad::Real(0));

bool advises(const triad::Diagnostics& diagnostics, std::string_view words) {
  return std::ranges::any_of(diagnostics.advice,
                             [&](const auto& line) { return line.contains(words); });
}

double mean_of(const std::vector<double>& x) {
  return std::reduce(x.begin(), x.end()) / static_cast<double>(x.size());
}

}  // namespace

TEST_CASE("the variance is split by source and line") {
  const auto result = triad::diagnose(three_sources, 0.5, {.samples = 40'000, .threads = 2});
  const auto& diagnostics = result.diagnostics;
  CHECK(result.derivative ==
        triad::derivative_estimate(three_sources, 0.5,
                                   {.samples = 40'000, .sampling = triad::Sampling::independent})
            .derivative);
  // A share's standard error is under 0.003.
  CHECK(std::abs(diagnostics.share(pathwise) - 1.0 / 14) < allowed_errors * 0.003);
  CHECK(std::abs(diagnostics.share(lockstep) - 4.0 / 14) < allowed_errors * 0.003);
  CHECK(std::abs(diagnostics.share(replay) - 9.0 / 14) < allowed_errors * 0.003);
  REQUIRE(diagnostics.parts.size() == 3);
  CHECK(diagnostics.parts[0].draw.line == first_line + 5);
  CHECK(diagnostics.parts[1].draw.line == first_line + 3);
  CHECK(diagnostics.parts[1].draw.file.ends_with("diagnostics.cpp"));
  CHECK(diagnostics.replays_per_sample == 1);
  CHECK(diagnostics.contributing_samples == 40'000);
  CHECK(diagnostics.lane_stop.value().reason.contains("not generic"));
  CHECK(advises(diagnostics, "select"));
}

TEST_CASE("boundary terms and scores are told apart") {
  const auto coin = triad::diagnose(uniform_coin, 0.5, {.samples = 2000}).diagnostics;
  check_close(coin.share(boundary), 1, 1e-9);
  CHECK(advises(coin, "Bernoulli"));
  const auto scored =
      triad::diagnose(failing, 0.1, {.samples = 2000, .method = Method::reinforce}).diagnostics;
  check_close(scored.share(score), 1, 1e-9);
  CHECK(scored.parts.at(0).draw.line == first_line + 9);
}

TEST_CASE("replays that fall out of step are noticed") {
  const RealProgram agents = [](Real p, Rng& rng) {
    Real sum = 0;
    for (int i = 0; i < 4; ++i) {
      if (rng.sample(Bernoulli(p))) sum += rng.sample(triad::Normal(0, 1));
    }
    return sum;
  };
  CHECK(advises(triad::diagnose(agents, 0.5, {.samples = 1000}).diagnostics, "rng.stream"));
  CHECK_FALSE(
      advises(triad::diagnose(three_sources, 0.5, {.samples = 1000}).diagnostics, "rng.stream"));
}

TEST_CASE("a gradient's variance is split over all its parameters") {
  const RealsProgram program =
      OF_SEVERAL(rng.sample(triad::Normal(0, 1)) * p[0] +
                 rng.sample(Bernoulli(p[1])) * rng.sample(triad::Normal(0, 2)));
  for (const std::size_t size : {2U, 20U}) {
    const auto result = triad::diagnose(program, std::vector(size, 0.5), {.samples = 40'000});
    CHECK(std::abs(result.diagnostics.share(lockstep) - 0.8) < allowed_errors * 0.003);
  }

  // Both terms have the variance 4, and a large mean in one parameter changes nothing.
  const RealsProgram offset = OF_SEVERAL(pow(rng.sample(triad::Normal(p[0], 1)), 2) +
                                         pow(rng.sample(triad::Poisson(p[1])), 2) + 1000 * p[1]);
  const auto diagnostics = triad::diagnose(offset, {1, 1}, {.samples = 40'000}).diagnostics;
  CHECK(std::abs(diagnostics.share(lockstep) - 0.5) < allowed_errors * 0.003);
  check_close(diagnostics.share(lockstep) + diagnostics.share(pathwise), 1, 1e-6);
  CHECK(diagnostics.contributing_samples == 40'000);
}

TEST_CASE("a result says when a few samples carry its variance") {
  const RealProgram rare = PROGRAM(p * rng.sample(Bernoulli(3e-4)));
  const auto result = triad::diagnose(rare, 1, {.seed = 1, .keep_samples = true});
  CHECK(result.few_samples_carry_variance);
  CHECK(to_string(result).contains("a few samples carry most of the variance"));
  CHECK(result.diagnostics.contributing_samples ==
        std::ranges::count(result.kept.derivatives, 1.0));
  CHECK(triad::rerun_sample(rare, 1, {result.diagnostics.largest_samples.at(0).index, 1})
            .derivative == 1);
  CHECK_FALSE(
      triad::derivative_estimate(rare, 1, {.samples = 1'000'000}).few_samples_carry_variance);
}

TEST_CASE("kept samples average to the estimate, and each can be rerun") {
  for (const Method method : {Method::triples, Method::reinforce,
                              Method::reinforce_without_baseline, Method::finite_difference}) {
    for (const auto program : std::array<RealProgram, 2>{three_sources, uniform_coin}) {
      const triad::Options options{
          .samples = 3000, .seed = 5, .threads = 2, .method = method, .keep_samples = true};
      const auto estimate = triad::derivative_estimate(program, 0.5, options);
      REQUIRE(estimate.kept.values.size() == 3000);
      check_close(mean_of(estimate.kept.values), estimate.value);
      check_close(mean_of(estimate.kept.derivatives), estimate.derivative);
      const auto again = triad::rerun_sample(program, 0.5, {2345}, options);
      CHECK(again.value == estimate.kept.values[2345]);
      if (method != Method::reinforce)
        check_close(again.derivative, estimate.kept.derivatives[2345]);
    }
  }
  const RealsProgram product = OF_SEVERAL(p[0] * rng.sample(triad::Poisson(p[1])));
  const auto gradient = triad::gradient_estimate(product, {2, 3}, {.keep_samples = true});
  const auto again = triad::rerun_sample(product, {2, 3}, {7});
  CHECK(again.jacobian.at(0) ==
        std::vector{gradient.kept[0].derivatives[7], gradient.kept[1].derivatives[7]});
  CHECK(triad::rerun_sample(product, {2, 3}, {7},
                            {.mode = triad::Mode::reverse, .keep_samples = true})
            .jacobian == again.jacobian);
  CHECK(triad::simulate(product, {2, 3}).values == gradient.kept[0].values);
  check_estimate_throws<triad::ArgumentError>(uniform_coin, 0.5, "at most 1e8",
                                              {.samples = 1'000'000'000, .keep_samples = true});
}

TEST_CASE("any exception tells its sample, which fails again alone") {
  std::optional<triad::SampleId> sample;
  try {
    triad::derivative_estimate(failing, 1, {.samples = 1'000'000, .seed = 3, .threads = 2});
  } catch (const std::out_of_range&) {
    sample = triad::failed_sample();
  }
  REQUIRE(sample);
  CHECK(sample->seed == 3);
  CHECK(sample->index > 0);
  CHECK_THROWS_AS(triad::rerun_sample(failing, 1, *sample), std::out_of_range);
  CHECK_NOTHROW(triad::rerun_sample(failing, 1, {sample->index - 1, 3}));
  CHECK_FALSE(triad::failed_sample());
}

TEST_CASE("simulate runs what no method could differentiate") {
  const auto runs = triad::simulate(PROGRAM(std::sqrt(static_cast<double>(p * rng.uniform()))), 9);
  CHECK(runs.values.size() == 10'000);
  CHECK(std::abs(runs.mean - 2) < allowed_errors * runs.standard_error);
  CHECK(runs.standard_error < 0.01);
}

TEST_CASE("alternative paths add up to each sample's derivative") {
  const auto walk = [](Real p, Rng& rng) {
    std::vector<Real> path{0};
    for (int i = 0; i < 6; ++i) {
      const Real step = rng.sample(Bernoulli(p));
      path.push_back(path.back() + (i == 2 ? Real(step ? 1 : 0) : step));
    }
    return path;
  };
  const auto positions = triad::simulate(walk, 0.3, {.samples = 5});
  REQUIRE(positions.size() == 7);
  for (std::size_t k = 0; const auto& path : triad::sample_paths(walk, 0.3, 5)) {
    REQUIRE(path.alternatives.size() == 6);
    for (std::size_t i = 0; i < path.values.size(); ++i) {
      CHECK(path.values[i] == positions[i].values[k]);
      double slope = path.deltas[i];
      for (const auto& other : path.alternatives)
        slope += other.weight * (other.values[i] - path.values[i]);
      check_close(slope, static_cast<double>(i));
    }
    ++k;
  }
}
