// Starts a transfer for an update, or a group, that is too large for a packet. It writes the updates into one inner
// packet, marks them as sent, and gives that packet to the connection's FragmentSender. UpdateCollector calls it while
// the scheduler chooses, because whether a lane is free decides what else is chosen.
#pragma once

#include <span>
#include <utility>

#include "host/session/connection.h"
#include "host/settings.h"

namespace replicate::impl {

class TransferBuilder {
 public:
  TransferBuilder(const Store& store, const HostSettings& settings, rep_host_stats& stats)
      : store_(&store), settings_(&settings), stats_(&stats) {}

  // Returns false if the updates must wait for a lane, and then flags their slots as large.
  bool start(Connection& connection, StateWriter& writer, std::span<const ScheduledUpdate> updates, Stamp now);
  // Whether an update has been larger than the host's max_size, and so can never be sent.
  bool has_failed() const { return static_cast<bool>(error_); }
  Error take_error() { return std::exchange(error_, {}); }

 private:
  const Store* store_;
  const HostSettings* settings_;
  rep_host_stats* stats_;
  Error error_;
};

}  // namespace replicate::impl
