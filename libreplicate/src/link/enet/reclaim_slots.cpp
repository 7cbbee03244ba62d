// ENet gives a slot to any request to connect, would keep it for half a minute without an event, and ignores requests
// when it has none left. This part of EnetLink takes slots back.
#include <algorithm>

#include "link/enet/enet_link.h"

namespace replicate::impl {

void EnetLink::reclaim_slots() {
  std::size_t unused = slots_.size() - slots_in_use().size();
  half_open_.clear();
  for (PeerSlot& slot : slots_in_use()) {
    if (slot.state == State::Free || slot.state == State::HalfOpen) note_half_open(slot);
    if (slot.state == State::Free) ++unused;
    if (slot.state != State::HalfOpen && slot.state != State::Closing) continue;
    // A peer that stalls in a later handshake is closed, and then stalls the close.
    half_open_.push_back(
        {slot.enet->incomingPeerID, slot.enet->address.host, slot.sequence, slot.since, slot.state == State::Closing});
  }

  const std::size_t shared = unused + half_open_.size();
  select_to_evict(half_open_, limits_, shared - std::min(reserve_, shared / 2), now_);
  for (const HalfOpen& evicted : half_open_) {
    PeerSlot& slot = slots_[evicted.id];
    if (slot.state == State::Closing) {
      end_now(slot, slot.code);
    } else {
      release(slot);
      ++counts_.over_half_open;
    }
  }
}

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
