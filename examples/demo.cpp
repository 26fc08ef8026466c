// Differentiates the mean of a random walk, and compares the estimators that can.
#include <cstdio>
#include <exception>
#include <optional>
#include <string>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <triad/triad.hpp>

#include "walks.hpp"

namespace {

struct Settings {
  std::string walk = "lecture_walk";
  int steps = 100;
  std::optional<double> parameter;
  triad::Options options{.samples = 200'000, .seed = 1};
};

template <class Walk>
void show(const Settings& settings) {
  const Walk walk{settings.steps};
  const double p = settings.parameter.value_or(Walk::default_parameter);

  std::string runs;
  for (int i = 0; i < 4; ++i) {
    const auto triple = triad::stochastic_triple(walk, p, {.seed = settings.options.seed ^ i});
    runs += fmt::format("  {:.4g}  →  {:.4g}\n", triple, triad::derivative_contribution(triple));
  }
  fmt::print("{}, {} steps, p = {}\n\nSingle runs, and the derivative that each suggests:\n{}\n",
             settings.walk, settings.steps, p, runs);
  std::fflush(stdout);

  using enum triad::Method;
  const auto comparison =
      triad::compare_estimators(walk, p, settings.options,
                                {.exact = walk.exact(p),
                                 .methods = {triples, reinforce, reinforce_without_baseline,
                                             finite_difference_independent, finite_difference}});
  fmt::print("The derivative of the mean, from {} samples each:\n{}\n", settings.options.samples,
             comparison);
}

}  // namespace

int main(int argc, char** argv) try {
  Settings settings;
  CLI::App app("Differentiates the mean of a random walk, and compares estimators.");
  app.option_defaults()->always_capture_default();
  app.add_option("--walk", settings.walk, "The walk")
      ->check(CLI::IsMember({"lecture_walk", "paper_walk"}));
  app.add_option("--steps", settings.steps, "Its length")->check(CLI::Range(1, 20'000));
  app.add_option("--parameter", settings.parameter,
                 "p; by default 0.5 for lecture_walk and 200 for paper_walk");
  app.add_option("--samples", settings.options.samples, "Samples for each estimator");
  app.add_option("--seed", settings.options.seed, "The seed");
  app.add_option("--threads", settings.options.threads, "Threads; 0 uses every core");
  CLI11_PARSE(app, argc, argv);

  if (settings.walk == "lecture_walk") {
    show<workloads::LectureWalk>(settings);
  } else {
    show<workloads::PaperWalk>(settings);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "demo: %s\n", error.what());
  return 1;
}
