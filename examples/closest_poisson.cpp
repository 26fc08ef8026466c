// The Poisson rate that is closest to NegativeBinomial(10, 0.25) in Kullback-Leibler divergence.
#include <cmath>

#include <boost/math/tools/minima.hpp>

#include <triad/triad.hpp>

namespace {

auto log_ratio(const auto& count, const auto& rate) {
  return triad::Poisson(rate).log_density(count) -
         triad::NegativeBinomial(10, 0.25).log_density(count);
}

double divergence_by_summation(double rate) {
  double total = 0;
  for (int count = 0; count < 400; ++count)
    total += triad::Poisson(rate).density(count) * log_ratio(count, rate);
  return total;
}

triad::Real divergence(std::span<const triad::Real> p, triad::Rng& rng) {
  return log_ratio(rng.sample(triad::Poisson(p[0])), p[0]);
}

}  // namespace

int main() {
  const triad::Fit fit = triad::minimize(divergence, {{"rate", 10, triad::positive()}});
  const double exact =
      boost::math::tools::brent_find_minima(divergence_by_summation, 1.0, 100.0, 26).first;
  fmt::print("{}\nby direct summation: {:.4f}\n", fit, exact);

  const double error = fit["rate"].monte_carlo_error();
  return error < 0.03 && std::abs(fit["rate"] - exact) < 4.5 * error ? 0 : 1;
}
