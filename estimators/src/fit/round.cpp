#include "round.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <triad/core/plain_math.hpp>

namespace triad::detail {
namespace {

/// In standard errors.
constexpr double significant = 4;

/// The share of the iterates' variance that may lie between blocks. It is about 0.15 once they have
/// settled, 0.85 for a random walk, and 1 for a drift.
constexpr double most_between_blocks = 0.5;

/// Each block's mean less the mean of all, from the running means.
std::vector<Doubles> block_deviations(const std::vector<Doubles>& running) {
  std::vector<Doubles> blocks = running;
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    for (std::size_t i = 0; i < blocks[k].size(); ++i) {
      blocks[k][i] -= running.back()[i];
      if (k > 0) blocks[k][i] += static_cast<double>(k) * (running[k][i] - running[k - 1][i]);
    }
  }
  return blocks;
}

double mean_square(const std::vector<Doubles>& blocks, std::size_t i) {
  double sum = 0;
  for (const Doubles& block : blocks) sum += block[i] * block[i];
  return sum / static_cast<double>(blocks.size());
}

/// The variances of the blocks along their principal directions, in rising order.
Doubles principal_variances(const std::vector<Doubles>& blocks) {
  Matrix products(blocks.size());
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    for (std::size_t l = 0; l <= k; ++l) {
      products(k, l) = products(l, k) =
          std::inner_product(blocks[k].begin(), blocks[k].end(), blocks[l].begin(), 0.0) /
          static_cast<double>(blocks.size());
    }
  }
  Doubles variances = spectrum_of(products).values;
  std::ranges::sort(variances);
  return variances;
}

/// A unit that is still 0 becomes the magnitude of its entry.
Doubles in_units(Doubles x, Doubles& units) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (units[i] == 0) units[i] = std::abs(x[i]);
    if (units[i] != 0) x[i] /= units[i];
  }
  return x;
}

}  // namespace

Round::Round(const Coordinates& coordinates, int blocks, std::int64_t block_length)
    : coordinates_(&coordinates),
      blocks_(blocks),
      block_length_(block_length),
      steps_left_(block_length * (blocks > 1 ? blocks + 1 : 1)),
      pressure_units_(coordinates.start_values().size()),
      offsets_(coordinates.start().size()),
      slopes_(offsets_),
      values_(pressure_units_.size()),
      pressures_(values_) {}

void Round::add(const Visit& visit) {
  if (--steps_left_ >= blocks_ * block_length_) return;
  if (value_units_.empty()) value_units_ = coordinates_->sizes(visit.values);
  offsets_.add(visit.offset);
  slopes_.add(visit.slopes);
  values_.add(in_units(visit.values, value_units_));
  pressures_.add(in_units(visit.pressures, pressure_units_));
  objective_ += (visit.objective - objective_) / offsets_.count();
  if (steps_left_ % block_length_ == 0) {
    offset_means_.push_back(offsets_.mean());
    value_means_.push_back(values_.mean());
  }
}

bool Round::is_drifting() const {
  for (std::size_t i = 0; i < slopes_.mean().size(); ++i) {
    const double error = std::sqrt(slopes_.variance(i) / slopes_.count());
    if (std::abs(slopes_.mean()[i]) > significant * error) return true;
  }
  return false;
}

bool Round::has_mixed() const {
  for (std::size_t i = 0; i < offsets_.mean().size(); ++i) {
    if (!(offsets_.variance(i) > 0 && slopes_.variance(i) > 0)) return false;
  }
  if (is_drifting()) return false;
  return offsets_.mean().size() <= most_coupled ? has_mixed_coupled() : has_mixed_apart();
}

bool Round::has_mixed_coupled() const {
  Doubles units(offsets_.mean().size());
  for (std::size_t i = 0; i < units.size(); ++i) units[i] = 1 / std::sqrt(offsets_.variance(i));
  const Matrix standardise = Matrix::diagonal(units);
  auto [factors, directions] = spectrum_of(standardise * offsets_.covariance() * standardise);
  for (double& factor : factors) {
    // A direction in which nothing moved was never tried.
    if (!(factor > 1e-12)) return false;
    factor = 1 / std::sqrt(factor);
  }
  const Matrix whiten = standardise * directions * Matrix::diagonal(factors);
  std::vector<Doubles> blocks = block_deviations(offset_means_);
  for (Doubles& block : blocks) block = block * whiten;
  return principal_variances(blocks).back() <= most_between_blocks;
}

bool Round::has_mixed_apart() const {
  std::vector<Doubles> blocks = block_deviations(offset_means_);
  const std::size_t size = offsets_.mean().size();
  for (std::size_t i = 0; i < size; ++i) {
    for (Doubles& block : blocks) block[i] /= std::sqrt(offsets_.variance(i));
    if (mean_square(blocks, i) > most_between_blocks) return false;
  }
  // A slow direction across many coordinates shows as one variance above Marchenko and Pastur's
  // range for the rest.
  const Doubles variances = principal_variances(blocks);
  const double range = std::pow(1 + std::sqrt(blocks_ / static_cast<double>(size)), 2);
  return variances.back() <= most_between_blocks + 1.25 * range * variances[variances.size() / 2];
}

double Round::relative_spread() const {
  double largest = 0;
  for (std::size_t i = 0; i < value_units_.size(); ++i)
    largest = std::max(largest, values_.variance(i));
  return std::sqrt(largest);
}

Average Round::average() const {
  Doubles values = values_.mean();
  for (std::size_t i = 0; i < values.size(); ++i) values[i] *= value_units_[i];
  return {coordinates_->kept_inside(values), Doubles(values.size(), infinity), objective_};
}

Average Round::measure(const Doubles& centre) const {
  Average result = average();
  const std::vector<Doubles> blocks = block_deviations(value_means_);
  const Doubles clearances = coordinates_->clearances(result.values);
  for (std::size_t i = 0; i < centre.size(); ++i) {
    // How far a constraint's curve moves the mean: all of its clearance, on a boundary.
    const double bend = std::abs(result.values[i] - centre[i]);
    // Noise alone can hold the iterates on a fold, so there the gradient must hold them too.
    const bool is_held =
        pressures_.mean()[i] > significant * std::sqrt(pressures_.variance(i) / pressures_.count());
    if (bend > 0.1 * clearances[i] && !is_held) continue;
    // Neighbouring blocks are correlated by about the share of the variance that lies between
    // blocks.
    const double between = mean_square(blocks, i);
    const double share =
        between > 0 ? std::min(between / values_.variance(i), most_between_blocks) : 0;
    const double noise = value_units_[i] * std::sqrt(between / (1 - share) / (blocks_ - 1));
    const double rounding = 1e-14 * std::abs(result.values[i]);
    // Under a logarithm, a loss that is quadratic in the value biases its mean by twice the bend.
    result.errors[i] = std::hypot(noise, 2 * bend, rounding);
  }
  return result;
}

}  // namespace triad::detail
