// Starts a transfer for an update, or a group, that is too large for a packet. It writes the updates into one inner
// packet, marks them as sent, and gives that packet to the connection's FragmentSender. UpdateCollector calls it while
// the scheduler chooses, because whether a lane is free decides what else is chosen.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "host/session/connection.h"
#include "host/settings.h"

namespace replicate::impl {

class TransferBuilder {
 public:
  TransferBuilder(const Store& store, const HostSettings& settings, rep_host_stats& stats)
      : store_(&store), settings_(&settings), stats_(&stats) {}

  // Call it before the scheduler chooses for a client.
  void start_send() { refusals_.clear(); }
  // Returns false if the updates must wait for a lane, and then flags their slots as large.
  bool start(Connection& connection, StateWriter& writer, std::span<const ScheduledUpdate> updates, Stamp now);
  // Whether a transfer of this size must wait. If so, it flags the slot as large.
  static bool must_wait(Connection& connection, SlotIndex slot, std::size_t bytes);
  // When thousands of large objects come into view, encoding each just to learn that it must wait would stall the tick.
  // So once a few full updates of a type have had to wait in this send, the size of the next is guessed from theirs.
  // Returns 0 if there is no guess.
  std::size_t guess_size(Index object) const { return refusals_.empty() ? 0 : guess_from_refusals(object); }
  // Whether an update has been larger than the host's max_size, and so can never be sent.
  bool has_failed() const { return static_cast<bool>(error_); }
  Error take_error() { return std::exchange(error_, {}); }

 private:
  // The full updates of one type that have been encoded in this send, and could not start.
  struct Refusals {
    const Type* type = nullptr;
    std::size_t count = 0;
    std::size_t bytes = 0;
    std::size_t rough_size = 0;
  };

  void note_refusal(Index object, std::size_t bytes);
  std::size_t guess_from_refusals(Index object) const;

  const Store* store_;
  const HostSettings* settings_;
  rep_host_stats* stats_;
  Error error_;
  std::vector<Refusals> refusals_;
};

}  // namespace replicate::impl
