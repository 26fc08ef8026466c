#include <chrono>
#include <cmath>
#include <numeric>
#include <stop_token>
#include <thread>
#include <vector>

#include "checks.hpp"

namespace {

using enum triad::Ending;
using triad::Bernoulli;
using triad::derivative_estimate;

// The derivative is 2p · 2, and its samples are 2p · Exp(1)², with a kurtosis of 88.
const RealProgram squared_wait = PROGRAM(pow(rng.sample(triad::Exponential(1 / p)), 2));
const RealProgram rare = PROGRAM(p * rng.sample(Bernoulli(1e-4)));
const RealProgram constant = PROGRAM(1);
const RealsProgram product = OF_SEVERAL(p[0] * rng.sample(triad::Poisson(p[1])));

triad::Real slow(triad::Real p, triad::Rng& rng) {
  std::this_thread::sleep_for(std::chrono::microseconds(200));
  return p * rng.uniform();
}

}  // namespace

TEST_CASE("a target error is met, with few samples to spare") {
  // The variance is 4p² · (24 - 4) = 80 at p = 1, so 200,000 samples are needed.
  const auto absolute = derivative_estimate(
      squared_wait, 1,
      {.until = {.absolute_error = 0.02}, .sampling = triad::Sampling::independent});
  CHECK(absolute.ending == target_met);
  check_unbiased(absolute, 4, 0.02);
  CHECK(absolute.samples < 250'000);
  CHECK(std::abs(absolute.variance - 80) < allowed_errors * absolute.variance_standard_error);
  CHECK(std::abs(absolute.value - 2) < allowed_errors * absolute.value_standard_error);

  const auto relative = derivative_estimate(squared_wait, 3, {.until = {.relative_error = 0.01}});
  CHECK(relative.ending == target_met);
  check_unbiased(relative, 12, 0.01 * relative.derivative);

  const auto of_value =
      triad::simulate(squared_wait, 1, {.samples = 100, .until = {.absolute_error = 0.05}});
  CHECK(of_value.ending == target_met);
  CHECK(of_value.standard_error <= 0.05);
  CHECK(of_value.standard_error > 0.03);
}

TEST_CASE("stopping at a target does not bias a skewed estimate") {
  // A small error goes with a small mean here, so stopping at the first one would come out low.
  constexpr int runs = 3000;
  std::vector<double> estimates(runs);
  for (int seed = 0; auto& estimate : estimates) {
    estimate =
        derivative_estimate(squared_wait, 1,
                            {.samples = 32, .seed = seed++, .until = {.absolute_error = 0.6}})
            .derivative;
  }
  const double mean = std::reduce(estimates.begin(), estimates.end()) / runs;
  CHECK(std::abs(mean - 4) < allowed_errors * 0.4 / std::sqrt(runs));
}

TEST_CASE("a rare event does not stop a call at 0 ± 0") {
  for (int seed = 0; seed < 3; ++seed) {
    const auto estimate =
        derivative_estimate(rare, 1, {.seed = seed, .until = {.absolute_error = 0.01}});
    CHECK(estimate.derivative > 0);
    check_unbiased(estimate, 1e-4, 4e-5);
  }
  const auto capped =
      derivative_estimate(constant, 1, {.until = {.absolute_error = 1, .max_samples = 5000}});
  CHECK(capped.ending == out_of_samples);
  CHECK(to_string(capped) == "0 ± 0 (out of samples)");

  const auto sure = derivative_estimate(PROGRAM(3 * p), 1, {.until = {.relative_error = 0.01}});
  CHECK(sure.ending == target_met);
  check_close(sure.derivative, 3);
}

TEST_CASE("a rare event is not missed behind steady noise") {
  // Each sample is 1 ± 0.2, and 100 more once in 200 times, so the variance is 50.
  const RealProgram shocks =
      PROGRAM(p * (0.2 * rng.sample(triad::Normal(5, 1)) + (rng.uniform() < 0.005 ? 100 : 0)));
  for (int seed = 0; seed < 10; ++seed)
    check_unbiased(
        derivative_estimate(shocks, 1, {.seed = seed, .until = {.relative_error = 0.02}}), 1.5,
        0.06);
}

TEST_CASE("a target takes as many samples at any scale") {
  const triad::Options options{.until = {.relative_error = 0.01}};
  const RealProgram scaled = PROGRAM(0x1p300 * squared_wait(p, rng));
  CHECK(derivative_estimate(scaled, 1, options).samples ==
        derivative_estimate(squared_wait, 1, options).samples);
}

TEST_CASE("a target that cannot be met is refused") {
  const auto long_run = [](auto p, auto& rng) {
    decltype(p) sum = 0;
    for (int i = 0; i < 100; ++i) sum += rng.uniform() - 0.5;
    return p * sum * p;
  };
  const auto asking = [&](double p, const triad::Until& until) {
    return [&, p, until] { derivative_estimate(long_run, p, {.until = until}); };
  };
  check_throws<triad::Refusal>(asking(0, {.absolute_error = 1}), "exactly 0");
  check_throws<triad::Refusal>(asking(1, {.relative_error = 0.1}), "until.absolute_error");
  check_throws<triad::Refusal>(asking(1, {.absolute_error = 1e-9}), "the most is 1e12");
  check_estimate_throws<triad::ArgumentError>(
      squared_wait, 1, "at most 1e8", {.until = {.relative_error = 2e-5}, .keep_samples = true});
  check_throws<triad::ArgumentError>(asking(1, {.seconds = -1}), "until.seconds is -1");
  check_throws<triad::ArgumentError>(asking(1, {.relative_error = NAN}), "until.relative_error");
  check_estimate_throws<triad::Refusal>(PROGRAM(p * static_cast<double>(rng.sample_index())), 1,
                                        "sample_index", {.until = {.absolute_error = 1}});
  check_throws<triad::ArgumentError>(
      [] {
        triad::loss_gradient_estimate(product, triad::squared_error({1}), {1, 2},
                                      {.until = {.seconds = 1}});
      },
      "until is set");
  check_throws<triad::ArgumentError>(
      [] {
        triad::minimize(triad::Estimator(product, {.until = {.seconds = 1}}),
                        {{"a", 1.0}, {"b", 1.0}});
      },
      "its own batches");
}

TEST_CASE("a limit on samples alone gives the plain mean") {
  const auto plain = derivative_estimate(squared_wait, 1, {.samples = 1001, .keep_samples = true});
  const auto staged =
      derivative_estimate(squared_wait, 1, {.until = {.max_samples = 1001}, .keep_samples = true});
  CHECK(staged.kept.derivatives == plain.kept.derivatives);
  check_close(staged.derivative, plain.derivative);
  check_close(staged.standard_error, plain.standard_error, 0.01);
}

TEST_CASE("a time budget ends a call") {
  const auto estimate =
      derivative_estimate(slow, 1, {.until = {.absolute_error = 1e-6, .seconds = 0.2}});
  CHECK(estimate.ending == out_of_time);
  CHECK(estimate.samples < 1600);
  // Unseeded in effect, as the clock sets the count: each sample lies in (0, 1).
  CHECK(estimate.derivative > 0);
  CHECK(estimate.derivative < 1);
}

TEST_CASE("gradients and expectation objects stop at a target") {
  const triad::Options options{.seed = 1, .until = {.absolute_error = 0.02}};
  for (const auto mode : {triad::Mode::one_by_one, triad::Mode::reverse}) {
    triad::Options in_mode = options;
    in_mode.mode = mode;
    const auto estimate = triad::gradient_estimate(product, {2, 3}, in_mode);
    CHECK(estimate.ending == target_met);
    check_unbiased(estimate, {3, 2}, 0.02);
  }
  const auto square = [](auto x) { return x * x; };
  const auto normal = [](auto mean, auto sd) { return triad::Normal(mean, sd); };
  const triad::Reinforce by_score(square, normal, options);
  const auto estimate = by_score.gradient(1.0, 2.0);
  CHECK(std::hypot(estimate.standard_error[0], estimate.standard_error[1]) <= 0.02);
  check_unbiased(estimate, {2, 4}, 0.02);
  CHECK(std::abs(by_score(1.0, 2.0) - 5) < allowed_errors * 0.02);
  check_unbiased(triad::Reparametrization(square, normal, options).gradient(1.0, 2.0), {2, 4},
                 0.02);
}

TEST_CASE("the callback sees the samples grow, and changes nothing") {
  std::vector<triad::Progress> seen;
  const triad::Options options{
      .samples = 50'000, .threads = 2, .on_progress = [&](const triad::Progress& progress) {
        seen.push_back(progress);
      }};
  const auto watched = triad::gradient_estimate(product, {2, 3}, options);
  CHECK(watched.gradient ==
        triad::gradient_estimate(product, {2, 3}, {.samples = 50'000}).gradient);
  REQUIRE(seen.size() > 20);
  CHECK(std::ranges::is_sorted(seen, {}, &triad::Progress::samples));
  CHECK(seen[seen.size() / 2].samples < 40'000);
  CHECK(std::isfinite(seen[1].seconds_left));
  CHECK(seen.back().samples == 50'000);
  CHECK(seen.back().seconds_left == 0);
}

TEST_CASE("a cancelled call returns the samples that are done") {
  std::stop_source source;
  const triad::Options options{.samples = 1'000'000'000,
                               .on_progress =
                                   [&](const triad::Progress& progress) {
                                     if (progress.samples > 20'000) source.request_stop();
                                   },
                               .cancel = source.get_token()};

  SECTION("of a derivative") {
    const auto estimate = derivative_estimate(squared_wait, 1, options);
    CHECK(estimate.ending == cancelled);
    CHECK(to_string(estimate).ends_with("(cancelled)"));
    check_close(estimate.derivative,
                derivative_estimate(squared_wait, 1, {.samples = estimate.samples}).derivative);
    CHECK(derivative_estimate(squared_wait, 1, options).samples == 2);
  }
  SECTION("of each parameter") {
    const auto estimate = triad::gradient_estimate(product, {2, 3}, options);
    CHECK(estimate.ending == cancelled);
    CHECK(estimate.samples > 10'000);
    check_close(estimate.gradient[1], 2);
  }
  SECTION("of a fit") {
    source.request_stop();
    const auto fit = triad::minimize(triad::Estimator(product, {.cancel = source.get_token()}),
                                     {{"a", 1.0}, {"b", 1.0}});
    CHECK(fit.stop_reason == triad::StopReason::cancelled);
  }
}
