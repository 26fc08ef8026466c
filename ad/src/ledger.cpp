#include <triad/ad/run/ledger.hpp>

#include <algorithm>
#include <atomic>
#include <utility>

namespace triad::detail {
namespace {

constexpr std::int64_t first_rows = 128;

// Lanes give up on a jump older than their table, so theirs can be small enough to stay in cache.
constexpr std::int64_t lane_rows = 1 << 14;

// Ids are not reused soon, in this ledger or another, so a jump from another run is recognised.
// They stay well below 2^53, where doubles stop counting.
constexpr double id_range = 0x1p50;

JumpId fresh_ids() {
  static std::atomic<std::uint16_t> ledgers = 0;
  return ledgers++ * 0x1p34;
}

}  // namespace

Ledger::Ledger() : first_id_(fresh_ids()) {}

void Ledger::begin(const LedgerSettings& settings, std::span<const std::uint64_t> coin_seeds) {
  settings_ = settings;
  lanes_ = coin_seeds.size();
  if (lanes_ > 1) settings_.capacity = std::min(settings_.capacity, lane_rows);
  first_id_ = first_id_ < id_range ? first_id_ + static_cast<double>(born_) + 1 : 1;
  born_ = 0;
  next_slot_ = round_start_ = 0;
  coin_seeds_.assign(coin_seeds.begin(), coin_seeds.end());
  if (eager()) holders_.assign(static_cast<std::size_t>(settings_.slots) * lanes_, 0);
  const RandomStream<double> coins(coin_seeds[0]);
  departed_.begin(settings_.replays, coins.substream(0));
  evicted_.begin(settings_.replays, coins.substream(1));
  lane_departed_ = missed_ = foreign_ = false;
}

void Ledger::make_room(const Mark& here) {
  if (rows_ < settings_.capacity) {
    rows_ = std::min(std::max(2 * rows_, first_rows), settings_.capacity);
    const auto rows = static_cast<std::size_t>(rows_);
    weights_.resize(rows * lanes_);
    if (lanes_ == 1) origins_.resize(rows);
    return;
  }
  const std::size_t oldest = row_of(born_);
  if (lanes_ == 1 && weights_[oldest] != 0) {
    evicted_.add({weights_[oldest], origins_[oldest], here});
  }
}

void Ledger::depart(std::size_t lane, JumpId id, const Mark& here) {
  const auto row = find_row(id);
  const double weight = row ? std::exchange(weights_[*row * lanes_ + lane], 0) : 0;
  if (weight == 0) return;
  if (lanes_ > 1) {
    lane_departed_ = true;
    return;
  }
  departed_.add({weight, origins_[*row], here});
}

std::span<const Departure> Ledger::evictions() {
  return missed_ ? evicted_.chosen() : std::span<const Departure>();
}

}  // namespace triad::detail
