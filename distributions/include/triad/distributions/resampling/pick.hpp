// A categorical draw that takes logarithmic time under each jump of its weights, for when many
// draws share them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <triad/distributions/parameters.hpp>

namespace triad::detail {

template <class X>
concept CarriesJumps = Triple<X> && holds_jumps<X>;

template <Operand X>
std::size_t index_from(const X& x) {
  return static_cast<std::size_t>(rounded(value_of(x)));
}

/// For a formula of which only the delta is wanted.
template <Operand X>
X without_jumps(X x) {
  if constexpr (Triple<X>) parts(x).jumps = {};
  return x;
}

/// A table of the weights' values, and one of their values under each of their jumps.
template <Operand W, class Table>
struct Tables {
  using S = ValueAmong<W>;

  template <class Make>
  Tables(const std::vector<W>& weights, const Make& make)
      : own(make(map_numbers(weights, [](const W& weight) { return S(value_of(weight)); }))) {
    if constexpr (CarriesJumps<W>) {
      W survivors;
      for (const W& weight : weights) {
        for_each_jump(weight, [&](const Place& place, const auto& /*alternative*/) {
          parts(survivors).jumps.put(place, 1, 0);
        });
      }
      for_each_jump(survivors, [&](const Place& place, const auto& /*alternative*/) {
        if (owning_ledger<S>().weight(0, place.id) == 0) return;
        const auto under = [&](const W& x) { return parts(x).jumps.under(place, value_of(x)); };
        others.emplace_back(place, make(map_numbers(weights, under)));
      });
    }
  }

  [[nodiscard]] const Table& under(const Place& place) const {
    const auto other = std::find_if(others.begin(), others.end(),
                                    [&](const auto& each) { return each.first.id == place.id; });
    return other == others.end() ? own : other->second;
  }

  Table own;
  std::vector<std::pair<Place, Table>> others;
};

/// A part of the tables' unit interval. `chances` give the deltas of the parts' lengths.
template <class Scheme, Operand W, class Table>
class Pick : public Parametrised<W> {
  using S = ValueAmong<W>;

 public:
  static constexpr const char* name = Scheme::name;
  static constexpr DrawKind kind = DrawKind::discrete;

  /// A chance within `blur` of 0 may be 0 but for rounding.
  Pick(const Tables<W, Table>& tables, std::vector<W> chances, double blur = 0)
      : tables_(tables), chances_(std::move(chances)) {
    for (const W& chance : chances_) {
      if (!moves(chance)) continue;
      moves_ = true;
      support_moves_ |= abs(S(value_of(chance))) <= blur * rounding_unit<S>() &&
                        beyond_rounding<S>(change_in<S>(chance), max(blur, 1.0));
    }
  }

  [[nodiscard]] Outcome<S> invert(const S& u) const { return tables_.own.invert(u); }

  void follow(auto& jumps, const S& x, const auto& turned) const {
    for (const auto& [place, table] : tables_.others)
      jumps.put(place, table.invert(turned(S(place.slot))).value, x);
  }

  void newborn_jumps(const S& x, const auto& emit) const {
    if (!moves_) return;
    for (std::size_t j = 0; j < chances_.size(); ++j) {
      if (j != index_from(x)) emit(S(static_cast<double>(j)), delta_of(chances_[j]));
    }
  }

  static double lowest() { return 0; }
  [[nodiscard]] double highest() const { return static_cast<double>(chances_.size() - 1); }
  [[nodiscard]] W mass(const auto& x) const { return chances_[index_from(x)]; }
  [[nodiscard]] W log_kernel(const auto& x) const { return log(mass(x)); }
  [[nodiscard]] bool support_moves() const { return support_moves_; }

 private:
  const Tables<W, Table>& tables_;
  std::vector<W> chances_;
  bool moves_ = false;
  bool support_moves_ = false;
};

}  // namespace triad::detail
