#include "lane_stops.hpp"

#include <algorithm>
#include <functional>

#include <triad/core/large_stack.hpp>

namespace triad::detail {
namespace {

struct Explanation {
  const char* reason;
  const char* advice = nullptr;
};

Explanation explain(LaneHazard hazard) {
  switch (hazard) {
    case LaneHazard::branch:
      return {"a branch, a loop or an index depends on a draw",
              "Write the branch as triad::select(condition, a, b), with & and | for && and ||, or "
              "as arithmetic on the draw. It then stays in lanes, and needs no replay."};
    case LaneHazard::threshold:
      return {"continuous noise meets a threshold that moves with the parameter",
              "If the test is a coin, as rng.uniform() < p is, write "
              "rng.sample(triad::Bernoulli(p)). If the result does not step there, wrap the test "
              "in triad::assume_continuous."};
    case LaneHazard::conversion:
      return {"a number is converted to a plain one",
              "Keep it in the program's own number type, decltype(p)."};
    case LaneHazard::own_sampler:
      return {"a sampler or a function of <random> takes raw bits",
              "Draw from Triad's distributions, or define one by its quantile or its CDF."};
    case LaneHazard::sample_index:
      return {"the program reads rng.sample_index()"};
    case LaneHazard::primitive:
      return {"propagate, resampling and continuous-time processes have no lanes"};
    case LaneHazard::history:
      return {"a jump outlives the history that lanes keep",
              "Add up a long sum with rng.accumulate."};
    case LaneHazard::other:
      break;
  }
  return {"an operation failed in some lane, or could not be finished there"};
}

}  // namespace

void LaneStops::examine(const Job& job, const Plan& plan, Workspace& workspace) {
  if (plan.bar_to_lanes != nullptr) {
    bar_ = plan.bar_to_lanes;
    return;
  }
  RunState& state = workspace.lanes_for(job).state;
  const std::function<void(LaneHazard)> watch = [&](LaneHazard hazard) {
    Stop& stop = stops_[{hazard, call_stack()}];
    stop = {stop.count + 1, state.last_draw};
  };
  const ScopedValue scope(state.watch_lanes, &watch);

  const auto lanes = static_cast<std::int64_t>(job.lane_kind().lanes);
  const std::int64_t batches = std::clamp<std::int64_t>(job.options.samples / lanes, 1, 64);
  Sampler sampler(job, Purpose::estimate, workspace);
  call_on_large_stack([&] {
    for (std::int64_t b = 0; b < batches; ++b) {
      if (sampler.in_lanes(static_cast<std::uint64_t>(b * lanes)) != nullptr) {
        ++finished_;
      } else if (!state.lanes_abandoned()) {
        ++stops_[{LaneHazard::other, {}}].count;
      }
    }
  });
  batches_ += batches;
}

void LaneStops::report(bool used_lanes, Diagnostics& diagnostics) const {
  if (used_lanes && batches_ > 0)
    diagnostics.share_in_lanes = static_cast<double>(finished_) / static_cast<double>(batches_);
  if (stops_.empty()) {
    if (bar_ != nullptr) {
      diagnostics.lane_stop = {bar_};
    } else if (!used_lanes) {
      diagnostics.lane_stop = {"pilot samples did not give the same results in lanes"};
    }
    return;
  }
  const auto& [where, stop] =
      *std::ranges::max_element(stops_, {}, [](const auto& entry) { return entry.second.count; });
  const auto [reason, advice] = explain(where.first);
  diagnostics.lane_stop = {reason, user_line(where.second), user_line(stop.last_draw)};
  if (advice != nullptr && diagnostics.share_in_lanes < 0.9)
    diagnostics.advice.emplace_back(advice);
}

}  // namespace triad::detail
