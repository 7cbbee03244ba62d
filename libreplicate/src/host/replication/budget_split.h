// How one send's bytes are divided between a client's messages, its updates and its fragments. These functions are
// pure, and SendPass and StateSender call them once for each client in each send.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "codec/message/pieces.h"

namespace replicate::impl {

// Messages go twice in a send: before state, within this share, and after it, with whatever state has left.
struct MessageShare {
  std::size_t bytes = 0;
  // MessageRouter may save unused bytes up for a piece of a message. The send that spends them exceeds its budget, so
  // this is allowed only when no send's share would hold a piece.
  bool may_save = false;
  bool events_first = false;  // Events and the outcomes of requests take turns to go first.
};

// `room` is the bytes that this send may use, and `least_for_state` the fewest that the client's encoding can use.
// `unpaid` is the bytes that were sent outside the budget and come out of the share. `send` counts the client's sends.
//
// Messages get half. Where half would be too little for state, or for a piece of a message, the two take turns instead.
constexpr MessageShare share_for_messages(std::size_t room, std::size_t least_for_state, std::size_t unpaid,
                                          std::uint64_t send) {
  const bool messages_turn = send % 2 == 0;
  std::size_t bytes = room >= 2 * least_for_state ? room / 2 : messages_turn ? room : 0;
  if (messages_turn && room >= Outbox::kLeastPiece) bytes = std::max(bytes, Outbox::kLeastPiece);
  const bool may_save = room < Outbox::kLeastPiece || (unpaid != 0 && bytes < unpaid + Outbox::kLeastPiece);
  return {bytes, may_save, send % 4 < 2};
}

// How much of state's `room` goes to ordinary updates while the fragments of a large one are waiting. The fragments get
// the rest, and whatever the updates leave. Each gets half, or where half is too little to use, all of every other
// packet.
constexpr std::size_t share_beside_fragments(std::size_t room, std::size_t least_for_state, std::uint64_t packet) {
  return room >= 2 * least_for_state ? room / 2 : packet % 2 != 0 ? room : 0;
}

// The part of `room` that updates may have in any case, because the `waiting` bytes of fragments do not need it.
constexpr std::size_t spared_by_fragments(std::size_t room, std::size_t least_for_state, std::size_t waiting) {
  const std::size_t needed = waiting + waiting / 8 + least_for_state;
  return room >= needed + least_for_state ? room - needed : 0;
}

// A codebook usually goes in the room that updates leave. This is how much of their `room` is set aside for one of
// which `due` bytes are waiting, while they would leave none.
constexpr std::size_t share_for_codebook(std::size_t room, std::size_t least_for_state, std::size_t due) {
  constexpr std::size_t kOverhead = 8;
  return due != 0 && room >= 2 * least_for_state ? std::min(due + kOverhead, room / 4) : 0;
}

}  // namespace replicate::impl
