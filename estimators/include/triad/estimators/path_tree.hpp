#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <triad/ad/run/trail.hpp>
#include <triad/ad/threshold.hpp>
#include <triad/core/random_stream.hpp>

namespace triad::detail {

/// A probability, and its derivative.
template <Single S>
struct Chance {
  S value = 1;
  S slope = 0;

  [[nodiscard]] S size() const { return abs(value) + abs(slope); }
};

struct Outcomes {
  double lowest;
  double highest;
  double most;  ///< Nearly all the mass lies up to here.
  double blur;  ///< Smaller masses than this have lost most of their digits.
};

/// Ends a run whose path is too unlikely to follow. It is not a std::exception, to pass the
/// program's handlers.
struct PathCut {};

[[noreturn]] void refuse_many_paths(std::int64_t limit);

/// The paths of a discrete program, walked depth first by running it once for each. A path of
/// probability 0 counts if its probability has a slope. Once the program has shown itself infinite,
/// by a support or a very long path, whatever is less likely than `threshold` is left out.
template <Single S>
class PathTree {
 public:
  /// With `lots`, each run takes random branches instead, to estimate the number of paths.
  PathTree(const S& threshold, std::int64_t most_paths,
           std::optional<RandomStream<double>> lots = std::nullopt)
      : threshold_(threshold), most_paths_(most_paths), lots_(lots) {}

  [[nodiscard]] bool retracing() const { return depth_ < nodes_.size(); }

  /// The outcome of a draw that an earlier run made too. `route` is a hash of what came before it.
  double retrace(std::uint64_t route) {
    const Node& node = nodes_[depth_++];
    if (node.route != route) throw_not_repeatable();
    return node.branches[node.taken].outcome;
  }

  /// The outcome of a new draw.
  double branch(std::uint64_t route, const Outcomes& outcomes,
                const std::function<Chance<S>(double)>& mass);

  /// Of the path so far.
  [[nodiscard]] Chance<S> chance() const {
    return nodes_.empty() ? Chance<S>() : nodes_.back().branches[nodes_.back().taken].chance;
  }

  [[nodiscard]] bool blurred() const {
    return !nodes_.empty() && nodes_.back().branches[nodes_.back().taken].blurred;
  }

  /// Whether the run was cut short, even if the program caught that.
  [[nodiscard]] bool cut() const { return cut_; }
  [[nodiscard]] bool left_some_out() const { return left_some_out_; }

  /// The product of the branchings on the path: under lots, an unbiased estimate of the paths.
  [[nodiscard]] double breadth() const { return breadth_; }

  void rewind() {
    depth_ = 0;
    cut_ = false;
  }

  /// False after the last path.
  bool next_path() {
    while (!nodes_.empty() && ++nodes_.back().taken == nodes_.back().branches.size()) {
      waiting_ -= nodes_.back().branches.size();
      nodes_.pop_back();
    }
    rewind();
    return !nodes_.empty();
  }

 private:
  static constexpr std::size_t long_path = 256;
  static constexpr std::size_t longest_path = 100'000;

  struct Branch {
    double outcome;
    Chance<S> chance;
    bool blurred;
  };

  struct Node {
    std::uint64_t route;
    std::vector<Branch> branches = {};
    std::size_t taken = 0;
  };

  [[noreturn]] void cut_short() {
    cut_ = true;
    throw PathCut();
  }

  S threshold_;
  std::int64_t most_paths_;
  std::optional<RandomStream<double>> lots_;
  std::vector<Node> nodes_;
  std::size_t depth_ = 0;
  std::size_t waiting_ = 0;  // Branches in all nodes.
  double breadth_ = 1;
  bool infinite_ = false;
  bool cut_ = false;
  bool left_some_out_ = false;
};

template <Single S>
double PathTree<S>::branch(std::uint64_t route, const Outcomes& outcomes,
                           const std::function<Chance<S>(double)>& mass) {
  const auto limit = static_cast<double>(most_paths_);
  if (cut_ || (lots_ && breadth_ > 1e3 * limit)) cut_short();
  const bool endless = outcomes.highest == infinity;
  infinite_ |= endless || depth_ >= long_path;
  const double width =
      endless ? 5 * (outcomes.most - outcomes.lowest) : outcomes.highest - outcomes.lowest;
  if (width >= limit || depth_ >= longest_path ||
      static_cast<double>(waiting_ - depth_) > 2 * limit) {
    refuse_many_paths(most_paths_);
  }

  const Chance<S> before = chance();
  Node node{route};
  Chance<double> unseen;
  double slopes = 0;
  for (std::int64_t i = 0; outcomes.lowest + static_cast<double>(i) <= outcomes.highest; ++i) {
    if (i > most_paths_) refuse_many_paths(most_paths_);
    const double outcome = outcomes.lowest + static_cast<double>(i);
    const Chance<S> own = mass(outcome);
    unseen = {unseen.value - rounded(own.value), unseen.slope - rounded(own.slope)};
    slopes += std::abs(rounded(own.slope));
    Chance<S> after{before.value * own.value, before.slope * own.value + before.value * own.slope};
    if constexpr (is_precise<S>) limit_length(after.value);
    const S size = after.size();
    if (!(size < infinity))
      throw ProgramError("a discrete draw's parameter has no finite derivative at this point");
    if (size > (infinite_ ? threshold_ : S(0))) {
      const bool blurs = own.size() < outcomes.blur;
      left_some_out_ |= blurs;
      node.branches.push_back({outcome, std::move(after), blurs || blurred()});
    } else {
      left_some_out_ |= size > 0;
      // A hole in the support, or a valley between modes, is not its end.
      const double rounding = own.size() > 0 ? 1e-9 : 1e-15;
      if (endless && outcome > outcomes.most && unseen.value <= rounding &&
          std::abs(unseen.slope) <= 1e-9 * slopes) {
        break;
      }
    }
  }
  if (node.branches.empty()) cut_short();

  const auto count = static_cast<double>(node.branches.size());
  if (lots_) node.taken = static_cast<std::size_t>(lots_->uniform(depth_) * count);
  breadth_ *= count;
  waiting_ += node.branches.size();
  nodes_.push_back(std::move(node));
  return retrace(route);
}

extern template class PathTree<double>;

}  // namespace triad::detail
