#include <cmath>
#include <cstdint>

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/poisson.hpp>

#include <triad/core/random_stream.hpp>
#include <triad/distributions/binomial.hpp>
#include <triad/distributions/poisson.hpp>

#include "catch.hpp"

namespace {

// At u = F(k) the count steps up to k + 1, so that is where the expansion should be.
double worst_share_of_bound(const auto& law, double p) {
  double worst = 0;
  const double sd = standard_deviation(law);
  for (int step = -200; step <= 200; ++step) {
    const double k = std::floor(mean(law) + sd * step / 45);
    if (k < 0 || k >= support(law).second) continue;
    const double z = quantile(boost::math::normal(), cdf(law, k));
    if (std::abs(z) > 4) continue;
    const auto [centre, error] = triad::detail::expand_count_quantile(z, mean(law), p);
    worst = std::max(worst, std::abs(centre - (k + 1)) / error);
  }
  return worst;
}

}  // namespace

TEST_CASE("the expansion of a count's quantile keeps well within its bound") {
  for (const double variance : {triad::detail::least_expanded_variance, 15.0, 40.0, 1e3, 1e6}) {
    CAPTURE(variance);
    CHECK(worst_share_of_bound(boost::math::poisson(variance), 0) < 0.6);
    for (const double p : {1e-4, 0.01, 0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 0.999}) {
      CAPTURE(p);
      const double n = std::ceil(variance / (p * (1 - p)));
      CHECK(worst_share_of_bound(boost::math::binomial(n, p), p) < 0.6);
    }
  }
}

TEST_CASE("a count's value alone is that of its inversion") {
  const auto disagreements = [](const auto& counts) {
    const triad::detail::RandomStream<triad::SamplePack> stream({}, 0);
    int found = 0;
    for (std::uint64_t i = 0; i < 1000; ++i) {
      const triad::SamplePack u = stream.uniform(i);
      found += any(counts.value_at(u) != counts.invert(u).value) ? 1 : 0;
    }
    return found;
  };
  for (const double mean : {0.0, 3.0, 12.0, 30.0, 250.0, 260.0, 1e5, 1e11, 1e15}) {
    CAPTURE(mean);
    CHECK(disagreements(triad::Poisson(mean)) == 0);
    for (const double p : {0.3, 0.97, 1.0})
      CHECK(disagreements(triad::Binomial(std::ceil(mean / p), p)) == 0);
  }
}
