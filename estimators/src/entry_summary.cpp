#include <triad/estimators/entry_summary.hpp>

#include <algorithm>

namespace triad::detail {

void Summary::merge(Summary other) {
  other.rebase(baseline);
  moments.merge(other.moments);
  for (const Quantity i : {value, derivative, score}) within_blocks[i] += other.within_blocks[i];
}

double Summary::covariance(Quantity i, Quantity j) const {
  return moments.scatter(i, j) / (static_cast<double>(moments.count()) / block - 1);
}

// Where a chance is nearly a multiple of 1/16, all blocks may agree though the mean is off. So two
// standard errors cover three odd samples that did not turn up. With a chance of 1/16, each is 4.1
// standard deviations. The allowance fades as the blocks show a variance of their own.
double allowing_for_unseen(double seen, double tamed, std::int64_t samples) {
  const double unseen = 40 * (tamed / static_cast<double>(samples));
  return unseen > 0 ? seen + unseen * (unseen / (unseen + seen)) : seen;
}

double Summary::variance(Quantity i) const {
  return allowing_for_unseen(std::max(covariance(i, i), 0.0),
                             within_blocks[i] / static_cast<double>(moments.count()),
                             moments.count());
}

double Summary::variance_of_values() const {
  return std::max(moments.scatter(value, value) + within_blocks[value], 0.0) /
         static_cast<double>(moments.count() - 1);
}

// Leaving one block out of the baseline is exact only for equal blocks, so these scores take theirs
// from the chunk's whole ones.
void Summary::add_short_block(const double* values, const double* derivatives, const double* scores,
                              std::size_t count) {
  Summary rest = of<double>(values, derivatives, scores, count);
  rest.rebase(moments.mean(value));
  const std::array means{rest.moments.mean(value), rest.moments.mean(derivative), 0.0};
  auto pooled =
      Moments<quantity_count>::of<double>({&means[value], &means[derivative], &means[score]}, 1);
  pooled.repeat(rest.moments.count());
  moments.merge(pooled);
  for (const Quantity i : {value, derivative}) within_blocks[i] += rest.moments.scatter(i, i);
}

}  // namespace triad::detail
