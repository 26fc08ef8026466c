#include <triad/estimators/controls.hpp>

#include <algorithm>

namespace triad::detail {

void Controls::begin() {
  for (auto& sums : std::span(sums_).first(plan_.sites * ControlPlan::knots)) sums.fill(0);
}

void Controls::add(const std::source_location& line, std::int64_t step,
                   std::span<const double> excesses) {
  const std::uint64_t place = std::uint64_t{line.line()} << 32U | line.column();
  const auto known = std::span(plan_.places).first(plan_.sites);
  const auto site = static_cast<std::size_t>(std::ranges::find(known, place) - known.begin());
  if (site == plan_.sites) {
    const bool counts = std::ranges::any_of(excesses, [](double excess) { return excess != 0; });
    if (!plan_.takes_new_sites || site == ControlPlan::most_sites || !counts) return;
    plan_.places[plan_.sites++] = place;
  }
  constexpr std::size_t spans = ControlPlan::knots - 1;
  const double position = std::min(static_cast<double>(step) / plan_.steps, 1.0) * spans;
  const std::size_t knot = std::min(static_cast<std::size_t>(position), spans - 1);
  const double share = position - static_cast<double>(knot);
  auto* const sums = &sums_[site * ControlPlan::knots + knot];
  for (std::size_t lane = 0; lane < excesses.size(); ++lane) {
    const double excess = excesses[lane];
    sums[0][lane] += (1 - share) * excess;
    sums[1][lane] += share * excess;
  }
}

void Controls::subtract_from(std::span<double> derivatives) const {
  for (std::size_t i = 0; i < plan_.sites * ControlPlan::knots; ++i) {
    if (plan_.multiples[i] == 0) continue;
    for (std::size_t lane = 0; lane < derivatives.size(); ++lane)
      derivatives[lane] -= plan_.multiples[i] * sums_[i][lane];
  }
}

}  // namespace triad::detail
