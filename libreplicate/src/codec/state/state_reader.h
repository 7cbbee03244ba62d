// The client's side of a state encoding. At the start of a frame, the client has the reader turn each state packet that
// has arrived into new states of its replicas.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/error.h"
#include "base/paged_array.h"
#include "codec/state/object_state.h"
#include "codec/state/state_packet.h"
#include "codec/state/update_notes.h"

namespace replicate::impl {

// One decoded update.
struct Update {
  enum class Form : std::uint8_t {
    Full,
    Delta,
    Destroyed,
    OutOfView,
    Unheld,    // A delta for a slot in which the client holds nothing, because the full update was lost.
    Unusable,  // A delta that builds on an update that was lost. The host will send its changes again.
  };

  Form form = Form::Delta;
  FieldAccess access = FieldAccess::Public;
  std::uint32_t slot = 0;
  std::uint32_t base_age = 0;  // For a partial delta: how many ticks older the update is that it builds on.
  rep_id id = 0;               // Only a full update has one.
  const TypeCodec* type_codec = nullptr;
  InterpolationHints hints = {};
  // The whole object after this update. It is empty for a client that reads in place, and in a removal unless that
  // gives a destroyed object's last values.
  ObjectState state = {};
  // For a client that reads in place, a bit for each field that a delta touched.
  std::vector<std::uint64_t> fields = {};
  std::unique_ptr<UpdateNotes> notes = {};  // Null if there are none.
};

struct StateBody {
  std::vector<Update> updates;
  std::vector<StateFragment> fragments;  // These point into the packet's bytes.
};

// The newest state that the client holds in a slot. The slot's next delta is applied to it.
struct SlotState {
  const TypeCodec* type_codec = nullptr;  // Null if the slot is empty.
  ObjectState state;
};

constexpr std::uint32_t kSlotsInPage = 64;
using SlotStates = PagedArray<SlotState, kSlotsInPage>;

// Takes any slot number, whether or not it is in use.
inline const SlotState& state_in(const SlotStates& slots, std::uint32_t slot) {
  static const SlotState nothing;
  const SlotState* held = slots.find(slot);
  return held != nullptr ? *held : nothing;
}

// Where a packet stands among its connection's packets, in whole numbers.
struct PacketPlace {
  std::uint64_t sequence = 0;  // It is 0 for an inner packet, which came in fragments.
  rep_tick tick = 0;
};

// Reading changes no replica, so a packet that fails half way leaves the game's view as it was. A reader may remember
// what it has read. So a packet whose body is read must be applied and acknowledged, unless the connection ends.
class StateReader {
 public:
  virtual ~StateReader() = default;

  // Reads the header. The packet must last until its body has been read.
  virtual Error open(Bytes packet, StateHeader& header) = 0;
  // The deltas build on `held`, so the packet must not be older than any that has been applied.
  virtual Error read_body(const SlotStates& held, PacketPlace place, StateBody& body) = 0;
};

}  // namespace replicate::impl
