#include "server/agones/allocation.h"

#include <utility>

#include <fmt/core.h>

#include "cli/log.h"
#include "cli/process.h"

namespace replicate::server::agones {

void Allocation::note_state(GameServerState state, std::uint64_t joined, Time now) {
  const bool is_new = state.allocated && (!state_.allocated || state.last_allocated != state_.last_allocated);
  state_ = std::move(state);
  if (is_new && !std::exchange(own_request_, false)) {
    expected_until_ = now + timeout_;
    cli::log(fmt::format("Agones: allocated; its players are expected within {} s", cli::in_seconds(timeout_)));
  }
  if (std::exchange(joined_, joined) != joined) expected_until_ = {};
}

}  // namespace replicate::server::agones
