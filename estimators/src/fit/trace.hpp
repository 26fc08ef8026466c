#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <triad/estimators/fit/result.hpp>

namespace triad::detail {

/// Keeps evenly spaced steps and the latest. When full, it drops every other one.
class FitTrace {
 public:
  explicit FitTrace(std::size_t parameters)
      : capacity_(std::clamp<std::size_t>(1'000'000 / parameters, 4, 1'000)) {}

  void add(TracePoint point) {
    const auto is_between = [&](const TracePoint& kept) { return (kept.step - 1) % stride_ != 0; };
    if (!points_.empty() && is_between(points_.back())) points_.pop_back();
    if (points_.size() == capacity_) {
      stride_ *= 2;
      std::erase_if(points_, is_between);
    }
    points_.push_back(std::move(point));
  }

  std::vector<TracePoint> take() { return std::move(points_); }

 private:
  std::size_t capacity_;
  std::int64_t stride_ = 1;
  std::vector<TracePoint> points_;
};

}  // namespace triad::detail
