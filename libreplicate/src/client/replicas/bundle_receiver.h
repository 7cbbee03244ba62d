// Keeps the packets of a bundle, unread, until all of them have arrived. A bundle is some consecutive state packets of
// one tick that hold one group between them, and so must be applied together or not at all. StateReceiver adds each
// such packet as it arrives, and applies the bundle that it completes.
//
// Jitter can mix the packets of several ticks, so several bundles may be unfinished at once. One that never becomes
// whole is never acknowledged, and the host takes all its packets for lost.
#pragma once

#include <map>
#include <vector>

#include <replicate/c/base.h>

#include "base/error.h"
#include "codec/state/state_packet.h"

namespace replicate::impl {

class BundleReceiver {
 public:
  // `sequence` and `tick` are the packet's whole numbers. If it completes its bundle, the bundle's packets are moved to
  // `whole`, in order.
  Error add(Bytes packet, const StateHeader& header, std::uint64_t sequence, rep_tick tick, std::vector<Buffer>& whole);
  // Drops the bundles that can no longer be applied, now that a packet of this tick has been.
  void drop_before(rep_tick tick);

 private:
  struct Bundle {
    rep_tick tick = 0;
    std::vector<Buffer> packets;  // Those that have not arrived are empty.
    std::size_t arrived = 0;
    bool has_last = false;
  };

  void drop_oldest();

  std::map<std::uint64_t, Bundle> bundles_;  // By the sequence of the first packet.
  std::size_t places_ = 0;                   // The sum of the lengths of their lists.
};

}  // namespace replicate::impl
