#include <triad/ad/run/ledger.hpp>

#include <atomic>

namespace triad::detail {

JumpId fresh_ids() {
  static std::atomic<std::uint16_t> ledgers = 0;
  return ledgers++ * 0x1p34;
}

template class Reservoir<double>;
template class Ledger<double>;

}  // namespace triad::detail
