#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <triad/estimators/expectation/as_program.hpp>

namespace triad::detail {

/// Gives f's results for each direction of a pass, all as transforms of the same noise. One run
/// covers several batches of lanes, so that they share the work of building the distributions.
template <class F, class Make, class Where, Triple Number>
class PathwiseRunner final : public Runner<double> {
 public:
  PathwiseRunner(const F& f, const Make& make, const Where& point, const Pass& pass)
      : f_(f), make_(make), point_(point), pass_(pass) {}

  void run(const RunRequest<double>& request) override {
    Run<Number> run(*this, request);
    batches_ = (request.wanted + lanes - 1) / lanes;
    const Number step(request.parameter, request.delta);
    for (std::size_t j = pass_.first; j < pass_.last; ++j) {
      point_.with(make_, step, j, [&](const D& d) {
        if (j == pass_.first) draw_noise(d.base(), run, request);
        for (std::size_t batch = 0; batch < batches_; ++batch) {
          keep(f_(d.transform(noise_[batch])), j - pass_.first, batch);
        }
      });
    }
    state.finish(ledger.saw_foreign_jump());
  }

 private:
  using D = Where::template Result<Make, Number>;
  using Base = std::remove_cvref_t<decltype(std::declval<const D&>().base())>;
  using Draws = Run<Number>::template Draws<false>;
  using Value = ValueAmong<Number>;
  static constexpr std::size_t lanes = lane_count<Value>;

  void draw_noise(const Base& base, Run<Number>& run, const RunRequest<double>& request) {
    noise_.clear();
    for (std::size_t batch = 0; batch < batches_; ++batch) {
      const std::size_t offset = batch * lanes;
      Cursor<Value> stream{
          .random = {request.samples, request.first + offset, request.strata.after(offset)}};
      noise_.push_back(Draws(run, stream).sample(base));
    }
  }

  template <Numbers Results>
  TRIAD_INLINE void keep(const Results& results, std::size_t direction, std::size_t batch) {
    const std::size_t count = count_numbers(results);
    if (direction == 0 && batch == 0)
      samples.reshape(count, batches_ * lanes, pass_.last - pass_.first);
    samples.require_results(count);
    std::size_t i = 0;
    for_each_number(results, [&](const Number& y) TRIAD_INLINE_LAMBDA {
      const auto slope = tangent<Value>(delta_of(y));
      if (direction == 0) store_lanes(value_of(y), samples.values(i) + batch * lanes);
      store_lanes(slope, samples.derivatives(i++, direction) + batch * lanes);
      if constexpr (lanes == 1) {
        refuse_foreign_delta(y);
      } else if (!all(abs(value_of(y) + slope) < infinity)) {
        state.abandon_lanes();
      }
    });
  }

  const F& f_;
  const Make& make_;
  const Where& point_;
  const Pass& pass_;
  std::size_t batches_ = 1;

  std::vector<decltype(std::declval<Draws>().sample(std::declval<const Base&>()))> noise_;
};

}  // namespace triad::detail
