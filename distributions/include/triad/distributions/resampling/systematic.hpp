#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <triad/distributions/resampling/pick.hpp>
#include <triad/distributions/resampling/resampling.hpp>
#include <triad/distributions/resampling/tables.hpp>

namespace triad {
namespace detail {

/// The one uniform picks a cell of the comb, and jumps to each other cell as that one widens.
struct SystematicScheme {
  static constexpr const char* name = "SystematicResampling";

  template <Operand W, class Source>
  static std::vector<W> ancestors(const std::vector<W>& weights, std::size_t count,
                                  Source& source) {
    using Table = Comb<ValueAmong<W>>;
    const Tables<W, Table> tables(weights,
                                  [&](const auto& values) { return Table(values, count); });
    const W cell = source.sample(Pick<SystematicScheme, W, Table>(
        tables, cell_widths(weights, count, tables.own), 8 * static_cast<double>(count)));

    const std::vector<double> own = tables.own.ancestors(index_from(cell));
    std::vector<W> drawn(own.begin(), own.end());
    if constexpr (Triple<W>) {
      for (W& ancestor : drawn) parts(ancestor).provenance = provenance_of(cell);
    }
    if constexpr (CarriesJumps<W>) {
      const auto follow = [&](const Place& place) {
        if (owning_ledger<ValueAmong<W>>().weight(0, place.id) == 0) return;
        const std::vector<double> other = tables.under(place).ancestors(
            index_from(parts(cell).jumps.under(place, value_of(cell))));
        for (std::size_t i = 0; i < count; ++i) parts(drawn[i]).jumps.put(place, other[i], own[i]);
      };
      // A jump of the weights may change the ancestors though it leaves the cell's number alone.
      for (const auto& each : tables.others) follow(each.first);
      for_each_jump(cell, [&](const Place& place, const auto& /*alternative*/) {
        if (&tables.under(place) == &tables.own) follow(place);
      });
    }
    return drawn;
  }

 private:
  template <Operand W, class Table>
  static std::vector<W> cell_widths(const std::vector<W>& weights, std::size_t count,
                                    const Table& comb) {
    std::vector<W> sums = map_numbers(weights, without_jumps<W>);
    for (std::size_t k = 1; k < sums.size(); ++k) sums[k] = sums[k - 1] + sums[k];
    std::vector<W> widths;
    widths.reserve(sums.size());
    W start = 0.0;
    for (std::size_t cell = 0; cell < sums.size(); ++cell) {
      W end = 1.0;
      if (cell + 1 < sums.size()) {
        const std::size_t border = comb.border_after(cell);
        end = sums[border] / sums.back() * static_cast<double>(count) -
              static_cast<double>(comb.tooth_crossing(border));
      }
      // Where two crossings change places, the chances have a corner.
      guard_corner(start, end);
      widths.push_back(end - start);
      start = end;
    }
    return widths;
  }
};

}  // namespace detail

/// The ancestors of `count` new particles, by default as many as there are weights: a std::vector
/// of indices for `triad::at`, in order. They lie at even steps along the weights, from one
/// uniform.
template <Operand W>
struct SystematicResampling : detail::Resampling<detail::SystematicScheme, W> {
  template <Vector Weights>
  SystematicResampling(const Weights& weights, std::int64_t count)
      : SystematicResampling::Resampling(weights, count) {}

  template <Vector Weights>
  explicit SystematicResampling(const Weights& weights)
      : SystematicResampling(weights, static_cast<std::int64_t>(detail::count_numbers(weights))) {}
};

template <Vector Weights, std::integral... Count>
SystematicResampling(const Weights&, Count...)
    -> SystematicResampling<detail::Stored<detail::ElementOf<Weights>>>;

}  // namespace triad
