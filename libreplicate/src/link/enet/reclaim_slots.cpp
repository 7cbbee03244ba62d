// The part of EnetLink that takes slots back from peers that stall. A listener runs it in each sweep, and between
// batches of datagrams when its last slots are in use.
//
// ENet gives a slot to any request to connect, and would keep it for half a minute without reporting an event. When it
// has no slot left it ignores requests, so a flood of them would shut real players out.
#include <algorithm>

#include "link/enet/enet_link.h"

namespace replicate::impl {

// The slots that no open peer holds are shared by the half-open and closing peers, less a reserve for the next batch.
// select_to_evict chooses which of those peers must go.
void EnetLink::reclaim_slots() {
  std::size_t unused = slots_.size() - slots_in_use().size();
  half_open_.clear();
  for (PeerSlot& slot : slots_in_use()) {
    if (slot.state == State::Free || slot.state == State::HalfOpen) note_half_open(slot);
    if (slot.state == State::Free) ++unused;
    if (slot.state != State::HalfOpen && slot.state != State::Closing) continue;
    // Closing peers count too. A peer that stalls in a later handshake is closed, and then stalls the close as well.
    half_open_.push_back(
        {slot.enet->incomingPeerID, slot.enet->address.host, slot.sequence, slot.since, slot.state == State::Closing});
  }

  const std::size_t shared = unused + half_open_.size();
  select_to_evict(half_open_, limits_, shared - std::min(reserve_, shared / 2), now_);
  for (const HalfOpen& evicted : half_open_) {
    PeerSlot& slot = slots_[static_cast<std::size_t>(evicted.id)];
    if (slot.state == State::Closing) {
      end_now(slot, slot.code);
    } else {
      release(slot);
      ++counts_.over_half_open;
    }
  }
}

// ENet reports no event for a handshake that is under way. So this reads ENet's state to learn of a new one, and ends
// one that is overdue.
void EnetLink::note_half_open(PeerSlot& slot) {
  if (slot.enet->state != ENET_PEER_STATE_ACKNOWLEDGING_CONNECT) {
    slot.state = State::Free;
  } else if (slot.state == State::Free || slot.progress != slot.enet->connectID) {
    slot.state = State::HalfOpen;
    slot.resends.start(*slot.enet);
    slot.progress = slot.enet->connectID;
    slot.since = now_;
    slot.sequence = ++last_sequence_;
  } else if (now_ - slot.since >= limits_.timeout) {
    release(slot);
    ++counts_.over_handshake_time;
  }
}

}  // namespace replicate::impl
