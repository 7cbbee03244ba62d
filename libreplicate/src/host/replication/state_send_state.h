// What the host keeps for one connection in order to send it state: the packets whose fate is not yet known, and what
// the scheduler carries over from one send to the next. The view, which is kept beside it, has the state of each
// object.
#pragma once

#include <memory>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "base/fifo.h"
#include "codec/predictive/recipient.h"
#include "host/replication/fragment_sender.h"
#include "host/replication/loading.h"
#include "host/replication/postponed_updates.h"
#include "host/replication/updates_in_flight.h"
#include "link/reliability/sent_packets.h"

namespace replicate::impl {

// An event that names an object waits until the client has that object as of the event's tick, and a child waits for
// its parent. These are the objects that are being waited for, in the order in which that began. The scheduler sends
// them before others.
struct AwaitedObjects {
  void add(rep_id id) {
    if (listed.insert(id).second) ids.push_back(id);
  }
  void forget_arrived(const View& view) {
    if (ids.empty()) return;
    std::erase_if(ids, [&](rep_id id) {
      const SlotIndex slot = view.find(id);
      const bool required =
          slot != kNoSlot && view[slot].has(Slot::kRequired) && view[slot].confirmed < view.detail(slot).required;
      return !required && !view.is_on_its_way(id) && listed.erase(id) != 0;
    });
    trim(ids);
    trim_table(listed);
  }

  std::vector<rep_id> ids;
  boost::unordered_flat_set<rep_id> listed;
};

// What the scheduler remembers while the budget is contested, which is while more updates are due than fit.
struct Contest {
  Stamp since = 0;          // The last tick in which everything fitted.
  std::uint32_t sends = 0;  // How many sends there have been since then.
  float cutoff = 0;         // The accumulated priority at which the last send ran out of room, or 0 if it did not.
  float margin = 0.05F;     // The share by which the cutoff is expected to move in one send, at most.
  std::unique_ptr<PostponedUpdates> postponed;  // Null unless the budget is contested.
};

struct StateSendState {
  static constexpr std::uint32_t kRecentPackets = 1024;

  bool is_lossy() const { return packets_since_loss < kRecentPackets; }

  std::uint32_t budget = 0;  // The bytes a tick that the game allows.
  // The client is sent values at wire level 2 or above. So it takes bundles and notes, and never holds a mix of two
  // ticks.
  bool level_2 = false;
  SentPackets packets;
  std::uint32_t packets_since_loss = kRecentPackets;  // It counts no higher.
  // What the packets in flight hold, in the order of those packets.
  UpdatesInFlight updates;
  Fifo<FragmentRange> fragments;
  FragmentSender transfers;
  std::unique_ptr<Recipient> recipient;  // Null unless the encoding predicts. It is made for the first send.
  Stamp last_send = 0;                   // The last tick in which the scheduler chose for this connection.
  Contest contest;
  AwaitedObjects awaited;
  Loading loading;
  std::uint32_t sends_skipped = 0;  // How many sends congestion control has skipped.
  std::uint64_t bytes_counted = 0;  // The link's bytes that no later state packet will count as its own.
  Time heartbeat_at = INT64_MIN;
  Time tell_round_trip_at = INT64_MIN;
  // A client's requests for full updates are granted at a limited rate.
  Time renew_resyncs_at = INT64_MIN;
  std::uint32_t resyncs_left = 0;
};

}  // namespace replicate::impl
