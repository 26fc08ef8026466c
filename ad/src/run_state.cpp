#include <triad/ad/run/run_state.hpp>

#include <triad/core/error.hpp>

namespace triad::detail {

void RunState::begin(std::int64_t step_budget) {
  trail.begin(step_budget);
  untracked_noise = divides_by_moving_noise = lanes_abandoned_ = false;
  refusal_.clear();
}

void RunState::finish() {
  if (!refusal_.empty()) throw Refusal(refusal_);
  if (ledger.saw_foreign_jump()) {
    throw ProgramError(
        "the program used a number kept from another run. Keep numbers local to the program, and "
        "store anything else as a double");
  }
  if (ledger.replays_stopped_jump()) {
    refuse(
        "stop_gradient was applied to the outcome of a discrete draw that also steers a branch or "
        "an index, and cannot cut one path while the other is replayed. To hold the draw fixed, "
        "stop its parameter instead, as in Bernoulli(triad::stop_gradient(p))");
  }
}

void RunState::refuse(std::string reason) {
  refusal_ = std::move(reason);
  throw Refusal(refusal_);
}

void refuse(std::string reason) {
  if (current_run != nullptr) current_run->refuse(std::move(reason));
  throw Refusal(std::move(reason));
}

void throw_outside_run() {
  throw ProgramError(
      "a number with jumps was used after its run had ended, or on another thread. Return it from "
      "the program, and let the option threads do the parallel work");
}

}  // namespace triad::detail
