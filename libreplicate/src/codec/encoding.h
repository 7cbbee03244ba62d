// State packets and the client's replies to them, in terms that every encoding shares.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <replicate/c/client.h>

#include "base/error.h"
#include "base/paged_array.h"
#include "codec/bits.h"
#include "codec/state/change_record.h"
#include "codec/state/object_state.h"

namespace replicate::impl {

constexpr std::uint32_t kMaxSlots = 1U << 21U;
constexpr std::uint32_t kLanes = 4;
constexpr std::uint32_t kMaxAckWords = 8;
constexpr std::uint32_t kMaxResyncs = 32;
constexpr std::uint32_t kMaxFrames = 63;
// How far back a client can replay.
constexpr std::uint32_t kRememberedFrames = 255;
constexpr std::uint32_t kMaxInputs = 31;

inline Error malformed(std::string what) { return {REP_BAD_PACKET, std::move(what)}; }

struct StateHeader {
  std::uint16_t sequence = 0;
  std::uint16_t tick = 0;
  bool has_input = false;
  std::uint16_t input_consumed = 0;  // The low bits of a frame number.
  std::uint32_t input_waiting = 0;   // At most kMaxFrames.
  std::uint32_t round_trip = 0;      // Milliseconds, below 4,096; 0 when not given.
};

// Some bytes of a state packet that is too large to go at once.
struct StateFragment {
  std::uint32_t lane = 0;
  std::uint32_t age = 0;  // Ticks since that packet was made.
  std::uint32_t total = 0;
  std::uint32_t offset = 0;
  Bytes bytes;
};

// Which update of an object to write. With base 0 it is a full update; with only confirmed 0, a delta that a client can
// read without holding the object.
struct DeltaSpec {
  Stamp base = 0;       // Variables stamped later are sent.
  Stamp confirmed = 0;  // The client surely holds everything up to here.
  FieldAccess access = FieldAccess::Public;
  std::uint32_t ticket = 0;  // For InterpolationHints.
};

// What a client needs to know beyond the values, since silence may mean rest, a wait or a loss. Update in protocol.fbs
// describes each.
struct InterpolationHints {
  bool rests = false;
  std::uint32_t woke = 0;
  std::uint32_t teleported = 0;
  std::uint32_t ticket = 0;

  bool any() const { return rests || (woke | teleported | ticket) != 0; }
};

inline InterpolationHints hints_of(const ChangeRecord& record, const DeltaSpec& spec, Stamp now) {
  // A client that is not known to hold the object has no use for news of an older jump.
  constexpr Stamp kRecent = 64;
  const RecordHead& head = record.head();
  InterpolationHints hints{.ticket = spec.ticket};
  if (head.teleported > spec.confirmed && (spec.confirmed != 0 || now - head.teleported < kRecent)) {
    hints.teleported = now - head.teleported + 1;
  }
  Stamp moved = 0;
  for (std::uint32_t i = 0; i < record.type_codec().visible_to(spec.access) && moved != now; ++i) {
    if (record.type_codec().variables[i].smooth) moved = std::max(moved, record.stamps()[i]);
  }
  if (spec.base == 0 || moved <= spec.base) return hints;
  // The host tells of a stop only after two ticks of motion, so one tick's is not to be carried on.
  hints.rests = moved < now || head.woke == now;
  if (head.woke > std::max(spec.confirmed, head.rested) && spec.base >= head.rested) hints.woke = now - head.woke + 1;
  return hints;
}

// One update, encoded apart from any packet so that clients can share it.
struct EncodedUpdate {
  static constexpr std::uint32_t kUnusual = UINT32_MAX;

  std::uint64_t bits = 0;  // The code itself if it has at most kMaxBits, else where it starts in the writer's store.
  std::uint32_t size = 0;  // In bits.
  std::uint32_t usual_of = kUnusual;  // The type whose usual mask it relies on.
};

struct ScheduledUpdate {
  EncodedUpdate encoded;
  std::uint32_t slot = 0;
  Stamp base = 0;  // Of its recipe, for the sender to remember.
};

// What one field's values take in an update.
struct FieldSize {
  std::uint32_t field = 0;  // Index in Type::fields.
  std::size_t bits = 0;
};

// Builds one packet at a time. All sizes are in bits, and those named overhead are upper bounds.
class StateWriter {
 public:
  virtual ~StateWriter() = default;

  // Forgets every code. `usual` is, by type, the set of variables that most often change together.
  virtual void start_tick(Stamp now, std::span<const std::uint64_t> common_mask) = 0;
  // The id is for a full update only.
  virtual EncodedUpdate encode(const ChangeRecord& record, rep_id id, const DeltaSpec& spec) = 0;
  virtual EncodedUpdate encode_removal(bool destroyed) = 0;

  virtual std::size_t packet_overhead() const = 0;
  // For `count` entries among `slots` slots, beyond their codes.
  virtual std::size_t run_overhead(std::size_t count, std::size_t slots) const = 0;
  // Paid once in a packet by the first code that relies on a type's usual mask.
  virtual std::size_t usual_overhead(std::uint32_t /*type*/) const { return 0; }
  virtual std::size_t fragment_overhead(const StateFragment& fragment) const = 0;

  virtual void begin(const StateHeader& header) = 0;
  // Adds entries, which are in rising order of slot, while the finished packet stays within `limit`. Returns how many.
  virtual std::size_t add_run(std::span<const ScheduledUpdate> entries, std::size_t limit) = 0;
  virtual void add_fragment(const StateFragment& fragment) = 0;
  // The size of the packet's update number `index`, which was made from `code`, without what it shares with others.
  // Appends the fields that it carries. The plan is null for a removal.
  virtual std::size_t measure(std::size_t index, const EncodedUpdate& encoded, const TypeCodec* type_codec,
                              std::vector<FieldSize>& fields) const = 0;
  // What the packet would come to if it were finished now, at most.
  virtual std::size_t size() const = 0;
  // Lasts until the next begin.
  virtual Bytes finish() = 0;
};

struct Update {
  enum class Form : std::uint8_t { Full, Delta, Destroyed, OutOfView, Unheld };

  Form form = Form::Delta;  // Unheld: a delta for a slot in which the client holds nothing.
  FieldAccess access = FieldAccess::Public;
  std::uint32_t slot = 0;
  rep_id id = 0;
  const TypeCodec* type_codec = nullptr;
  InterpolationHints hints = {};
  ObjectState state = {};                  // The state after this update. None when reading in place,
  std::vector<std::uint64_t> fields = {};  // and then these say which fields a delta touched.
};

struct StateBody {
  std::vector<Update> updates;
  std::vector<StateFragment> fragments;  // These borrow the packet's bytes.
};

// What the client holds in a slot.
struct SlotState {
  const TypeCodec* type_codec = nullptr;  // Null for nothing.
  ObjectState state;
};

constexpr std::uint32_t kSlotsInPage = 64;
using SlotStates = PagedArray<SlotState, kSlotsInPage>;

// For any slot, in use or not.
inline const SlotState& state_in(const SlotStates& slots, std::uint32_t slot) {
  static const SlotState nothing;
  const SlotState* held = slots.find(slot);
  return held != nullptr ? *held : nothing;
}

// Reading changes no replica, so a packet that fails half way leaves no trace.
class StateReader {
 public:
  virtual ~StateReader() = default;

  // The packet must last until its body has been read.
  virtual Error open(Bytes packet, StateHeader& header) = 0;
  // Only for a packet that is not older than those applied, since its deltas build on `held`.
  virtual Error read_body(const SlotStates& held, StateBody& body) = 0;
};

// The inputs of one step: for each steered object, its id in two words, its input type's index, and the wire value.
using InputFrame = std::vector<Word>;
constexpr std::size_t kInputHeadWords = 3;

// Calls visit(id, type, words) for each input of a well-formed frame.
template <class FrameType, class Visit>
void for_each_input(const Schema& schema, FrameType& frame, Visit visit) {
  for (std::size_t at = 0; at < frame.size();) {
    const Type& type = *schema.inputs[frame[at + 2]];
    visit(load<rep_id>(&frame[at]), type, frame.data() + at + kInputHeadWords);
    at += kInputHeadWords + type.layout.words;
  }
}

// Returns the new input's words, which are zero.
inline Word* append_input(InputFrame& frame, rep_id id, const Type& type) {
  const std::size_t at = frame.size();
  frame.resize(at + kInputHeadWords + type.layout.words);
  store(&frame[at], id);
  frame[at + 2] = type.index;
  return frame.data() + at + kInputHeadWords;
}

struct AckPacket {
  std::uint16_t sequence = 0;  // The newest state packet applied.
  std::uint32_t ack_words = 0;
  std::array<std::uint32_t, kMaxAckWords> applied{};  // Bit i is for `sequence` - i.
  std::vector<std::uint32_t> resync;
  std::uint32_t first_frame = 0;
  std::uint32_t frame_count = 0;
  std::array<InputFrame, kMaxFrames> frames;
};

class AckCodec {
 public:
  virtual ~AckCodec() = default;

  // Lasts until the next call.
  virtual Bytes write(const AckPacket& ack) = 0;
  virtual Error read(Bytes packet, AckPacket& ack) = 0;
  // The bits that one input takes in a reply. It ends the life of what `write` returned.
  virtual std::size_t measure(rep_id id, const Type& type, const Word* words) = 0;
};

// The schema, plans and pool must outlive what these return.
std::unique_ptr<StateWriter> make_state_writer(rep_encoding encoding, const std::vector<TypeCodec>& type_codecs);
std::unique_ptr<StateReader> make_state_reader(rep_encoding encoding, const std::vector<TypeCodec>& type_codecs,
                                               ObjectStatePool& pool);
std::unique_ptr<AckCodec> make_ack_codec(rep_encoding encoding, const Schema& schema);

}  // namespace replicate::impl
