#include "server/controls.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "cli/log.h"

namespace replicate::server {

void Controls::set_paused(bool paused) {
  if (std::exchange(paused_, paused) == paused) return;
  host_.set_paused(paused);
  cli::log(fmt::format("{} from tick {}", paused ? "paused" : "resumed", host_.world().tick() + 1));
}

void Controls::drain(Time length) {
  if (drained_at_) return;
  drained_at_ = cli::now() + length;
  host_.refuse_joins(kShuttingDown);
  if (length == Time{}) return;
  cli::log(fmt::format("draining: nobody may join, and {} clients have {:g} s to finish", host_.stats().connections,
                       cli::in_seconds(length)));
}

std::optional<Time> Controls::drain_left() const {
  if (!drained_at_) return std::nullopt;
  return std::max(Time{}, *drained_at_ - cli::now());
}

void Controls::stop(std::string reason) {
  if (!stop_reason_) stop_reason_ = reason.empty() ? kShuttingDown : std::move(reason);
}

}  // namespace replicate::server
