#include <triad/estimators/controls.hpp>

#include <algorithm>

namespace triad::detail {

void Controls::begin() {
  for (auto& terms : std::span(sums_).first(plan_.takes_new_sites ? moment_count : 1)) {
    for (auto& sums : std::span(terms).first(plan_.sites * ControlPlan::knots)) sums.fill(0);
  }
}

void Controls::add(const std::source_location& line, std::int64_t step, Moment moment,
                   std::span<const double> amounts) {
  const std::uint64_t place = std::uint64_t{line.line()} << 32U | line.column();
  const auto known = std::span(plan_.places).first(plan_.sites);
  const auto site = static_cast<std::size_t>(std::ranges::find(known, place) - known.begin());
  if (site == plan_.sites) {
    const bool counts = std::ranges::any_of(amounts, [](double amount) { return amount != 0; });
    if (!plan_.takes_new_sites || site == ControlPlan::most_sites || !counts) return;
    plan_.places[plan_.sites++] = place;
  }
  constexpr std::size_t spans = ControlPlan::knots - 1;
  const double position = std::min(static_cast<double>(step) / plan_.steps, 1.0) * spans;
  const std::size_t knot = std::min(static_cast<std::size_t>(position), spans - 1);
  double later = position - static_cast<double>(knot);
  double earlier = 1 - later;
  for (int squarings = moment; squarings > 0; --squarings) {
    later *= later;
    earlier *= earlier;
  }
  auto* const sums = &sums_[moment][site * ControlPlan::knots + knot];
  for (std::size_t lane = 0; lane < amounts.size(); ++lane) {
    const double amount = amounts[lane];
    sums[0][lane] += earlier * amount;
    sums[1][lane] += later * amount;
  }
}

void Controls::subtract_from(std::span<double> derivatives) const {
  for (std::size_t i = 0; i < plan_.sites * ControlPlan::knots; ++i) {
    if (plan_.multiples[i] == 0) continue;
    for (std::size_t lane = 0; lane < derivatives.size(); ++lane)
      derivatives[lane] -= plan_.multiples[i] * sums_[excess][i][lane];
  }
}

}  // namespace triad::detail
