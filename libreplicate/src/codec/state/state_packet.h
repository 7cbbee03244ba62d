// What a state packet holds in every encoding, apart from the updates themselves. The host sends state packets when it
// flushes a tick, and a client reads them at the start of a frame.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/bytes.h"
#include "base/time.h"

namespace replicate::impl {

// The wire names an object by a slot, a small number that the host gives it while it is in one client's view.
constexpr std::uint32_t kMaxSlots = 1U << 21U;
// So many updates that are too large for a packet can be on their way to one client at once.
constexpr std::uint32_t kLanes = 4096;
constexpr std::uint32_t kLevelOneLanes = 4;
// The most that those which a client has begun to receive, and not finished, may take in all.
constexpr std::uint64_t most_reassembly_bytes(std::uint64_t max_size) {
  return std::max(4 * max_size, std::uint64_t{8} << 20U);
}
// A bundle is some consecutive state packets of one tick, which a client applies together or not at all.
constexpr std::uint32_t kMostBundledPackets = 64;
// A side with nothing to say still sends a packet this often, so that the other side knows that it is there.
constexpr Time kHeartbeat = 200 * kMillisecond;

struct StateHeader {
  std::uint16_t sequence = 0;        // The low bits of the packet's number.
  std::uint16_t tick = 0;            // The low bits of the tick whose state it holds.
  bool has_input = false;            // The client is sending inputs, so the next two members are given.
  std::uint16_t input_consumed = 0;  // The low bits of the number of the last input frame that a step has used.
  std::uint32_t input_waiting = 0;   // How many later frames the host holds; at most kMaxFrames.
  std::uint32_t round_trip = 0;      // In milliseconds, below 4,096. It is 0 when this packet does not give it.
  std::uint32_t bundle_place = 0;    // Its place in a bundle, counting from 1, or 0 for an ordinary packet.
  bool ends_bundle = false;          // A writer ignores this, and is told by `end_bundle` instead.
};

// What the host knows of a state packet once it stops waiting for news of it.
enum class Fate : std::uint8_t {
  Delivered,
  Lost,     // The client has said that it did not apply the packet, and it never will.
  Unknown,  // The acknowledgements that would have told were lost, or came too late.
};

// Some bytes of an inner state packet, which holds an update or a group that is too large to send at once. The
// protocol calls it a Part. From wire level 2, one with a `total` of 0 cancels whatever its lane was carrying.
struct StateFragment {
  std::uint32_t lane = 0;
  std::uint32_t age = 0;     // Ticks since the inner packet was made.
  std::uint32_t total = 0;   // The size of the inner packet, in bytes.
  std::uint32_t offset = 0;  // Where in the inner packet these bytes belong.
  Bytes bytes;
};

// What a client needs, beyond an update's values, to draw the object's motion rightly. A gap between updates may mean
// that the object stood still, that it waited for the budget, or that a packet was lost, and the client cannot tell
// which. The table Update in protocol.fbs describes each member.
struct InterpolationHints {
  bool rests = false;
  std::uint32_t woke = 0;
  std::uint32_t teleported = 0;
  std::uint32_t ticket = 0;

  bool any() const { return rests || (woke | teleported | ticket) != 0; }
};

}  // namespace replicate::impl
