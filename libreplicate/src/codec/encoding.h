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
struct Part {
  std::uint32_t lane = 0;
  std::uint32_t age = 0;  // Ticks since that packet was made.
  std::uint32_t total = 0;
  std::uint32_t offset = 0;
  Bytes bytes;
};

// Which update of an object to write. With base 0 it is a full update; with only confirmed 0, a delta that a client can
// read without holding the object.
struct Recipe {
  Stamp base = 0;       // Variables stamped later are sent.
  Stamp confirmed = 0;  // The client surely holds everything up to here.
  Sight sight = Sight::Public;
  std::uint32_t ticket = 0;  // For Marks.
};

// What a client needs to know beyond the values, since silence may mean rest, a wait or a loss. Update in protocol.fbs
// describes each.
struct Marks {
  bool rests = false;
  std::uint32_t woke = 0;
  std::uint32_t teleported = 0;
  std::uint32_t ticket = 0;

  bool any() const { return rests || (woke | teleported | ticket) != 0; }
};

inline Marks marks_of(const Record& record, const Recipe& recipe, Stamp now) {
  // A client that is not known to hold the object has no use for news of an older jump.
  constexpr Stamp kRecent = 64;
  const RecordHead& head = record.head();
  Marks marks{.ticket = recipe.ticket};
  if (head.teleported > recipe.confirmed && (recipe.confirmed != 0 || now - head.teleported < kRecent)) {
    marks.teleported = now - head.teleported + 1;
  }
  Stamp moved = 0;
  for (std::uint32_t i = 0; i < record.plan().visible_to(recipe.sight) && moved != now; ++i) {
    if (record.plan().variables[i].smooth) moved = std::max(moved, record.stamps()[i]);
  }
  if (recipe.base == 0 || moved <= recipe.base) return marks;
  // The host tells of a stop only after two ticks of motion, so one tick's is not to be carried on.
  marks.rests = moved < now || head.woke == now;
  if (head.woke > std::max(recipe.confirmed, head.rested) && recipe.base >= head.rested)
    marks.woke = now - head.woke + 1;
  return marks;
}

// One update, encoded apart from any packet so that clients can share it.
struct Code {
  static constexpr std::uint32_t kUnusual = UINT32_MAX;

  std::uint64_t bits = 0;  // The code itself if it has at most kMaxBits, else where it starts in the writer's store.
  std::uint32_t size = 0;  // In bits.
  std::uint32_t usual_of = kUnusual;  // The type whose usual mask it relies on.
};

struct Entry {
  Code code;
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
  virtual void start_tick(Stamp now, std::span<const std::uint64_t> usual) = 0;
  // The id is for a full update only.
  virtual Code encode(const Record& record, rep_id id, const Recipe& recipe) = 0;
  virtual Code encode_removal(bool destroyed) = 0;

  virtual std::size_t packet_overhead() const = 0;
  // For `count` entries among `slots` slots, beyond their codes.
  virtual std::size_t run_overhead(std::size_t count, std::size_t slots) const = 0;
  // Paid once in a packet by the first code that relies on a type's usual mask.
  virtual std::size_t usual_overhead(std::uint32_t /*type*/) const { return 0; }
  virtual std::size_t part_overhead(const Part& part) const = 0;

  virtual void begin(const StateHeader& header) = 0;
  // Adds entries, which are in rising order of slot, while the finished packet stays within `limit`. Returns how many.
  virtual std::size_t add_run(std::span<const Entry> entries, std::size_t limit) = 0;
  virtual void add_part(const Part& part) = 0;
  // The size of the packet's update number `index`, which was made from `code`, without what it shares with others.
  // Appends the fields that it carries. The plan is null for a removal.
  virtual std::size_t measure(std::size_t index, const Code& code, const Plan* plan,
                              std::vector<FieldSize>& fields) const = 0;
  // What the packet would come to if it were finished now, at most.
  virtual std::size_t size() const = 0;
  // Lasts until the next begin.
  virtual Bytes finish() = 0;
};

struct Update {
  enum class Form : std::uint8_t { Full, Delta, Destroyed, OutOfView, Unheld };

  Form form = Form::Delta;  // Unheld: a delta for a slot in which the client holds nothing.
  Sight sight = Sight::Public;
  std::uint32_t slot = 0;
  rep_id id = 0;
  const Plan* plan = nullptr;
  Marks marks = {};
  Image image = {};                        // The state after this update. None when reading in place,
  std::vector<std::uint64_t> fields = {};  // and then these say which fields a delta touched.
};

struct StateBody {
  std::vector<Update> updates;
  std::vector<Part> parts;  // These borrow the packet's bytes.
};

// What the client holds in a slot.
struct Held {
  const Plan* plan = nullptr;  // Null for nothing.
  Image image;
};

constexpr std::uint32_t kSlotsInPage = 64;
using HeldSlots = PagedArray<Held, kSlotsInPage>;

// For any slot, in use or not.
inline const Held& held_in(const HeldSlots& slots, std::uint32_t slot) {
  static const Held nothing;
  const Held* held = slots.find(slot);
  return held != nullptr ? *held : nothing;
}

// Reading changes no replica, so a packet that fails half way leaves no trace.
class StateReader {
 public:
  virtual ~StateReader() = default;

  // The packet must last until its body has been read.
  virtual Error open(Bytes packet, StateHeader& header) = 0;
  // Only for a packet that is not older than those applied, since its deltas build on `held`.
  virtual Error read_body(const HeldSlots& held, StateBody& body) = 0;
};

// The inputs of one step: for each steered object, its id in two words, its input type's index, and the wire value.
using Frame = std::vector<Word>;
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
inline Word* append_input(Frame& frame, rep_id id, const Type& type) {
  const std::size_t at = frame.size();
  frame.resize(at + kInputHeadWords + type.layout.words);
  store(&frame[at], id);
  frame[at + 2] = type.index;
  return frame.data() + at + kInputHeadWords;
}

struct Reply {
  std::uint16_t sequence = 0;  // The newest state packet applied.
  std::uint32_t ack_words = 0;
  std::array<std::uint32_t, kMaxAckWords> applied{};  // Bit i is for `sequence` - i.
  std::vector<std::uint32_t> resync;
  std::uint32_t first_frame = 0;
  std::uint32_t frame_count = 0;
  std::array<Frame, kMaxFrames> frames;
};

class ReplyCodec {
 public:
  virtual ~ReplyCodec() = default;

  // Lasts until the next call.
  virtual Bytes write(const Reply& reply) = 0;
  virtual Error read(Bytes packet, Reply& reply) = 0;
  // The bits that one input takes in a reply. It ends the life of what `write` returned.
  virtual std::size_t measure(rep_id id, const Type& type, const Word* words) = 0;
};

// The schema, plans and pool must outlive what these return.
std::unique_ptr<StateWriter> make_state_writer(rep_encoding encoding, const std::vector<Plan>& plans);
std::unique_ptr<StateReader> make_state_reader(rep_encoding encoding, const std::vector<Plan>& plans, ImagePool& pool);
std::unique_ptr<ReplyCodec> make_reply_codec(rep_encoding encoding, const Schema& schema);

}  // namespace replicate::impl
