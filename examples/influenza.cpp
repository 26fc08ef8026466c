// Fits the mean curve of a daily chain-binomial epidemic to an outbreak of influenza among 763 boys
// at an English boarding school (British Medical Journal 1978;1:578; the counts as in the R package
// outbreaks, MIT licence).
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include <triad/triad.hpp>

namespace {

constexpr std::size_t days = 14;
const std::vector<double> in_bed{3, 8, 26, 76, 225, 298, 258, 233, 189, 128, 68, 29, 14, 4};

constexpr auto outbreak = [](auto rates, auto& rng) {
  using Number = triad::number_t<decltype(rng)>;
  const Number recovery = 1 - exp(-rates[1]);
  Number susceptible = 760;
  std::array<Number, days> infected;
  infected[0] = 3;
  for (std::size_t day = 1; day < days; ++day) {
    const Number& now = infected[day - 1];
    const Number caught = rng.sample(triad::Binomial(susceptible, 1 - exp(-rates[0] * now / 763)));
    susceptible -= caught;
    infected[day] = now + caught - rng.sample(triad::Binomial(now, recovery));
  }
  return infected;
};

}  // namespace

int main() {
  const triad::Fit fit =
      triad::minimize(outbreak, triad::squared_error(in_bed),
                      {{"beta", 1.5, triad::positive()}, {"gamma", 0.4, triad::positive()}});
  fmt::print("{}\n", fit);

  // The least-squares fit, by exact propagation of the distribution.
  const bool agrees =
      std::abs(fit["beta"] - 2.4493) < 0.01 && std::abs(fit["gamma"] - 0.7105) < 0.004;
  return fit.converged() && agrees ? 0 : 1;
}
