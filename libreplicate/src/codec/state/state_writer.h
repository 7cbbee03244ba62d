// The host's side of a state encoding. When the host flushes a tick, it has the writer encode the updates that are due,
// chooses among them by their sizes, and has the writer put the chosen ones into each client's packets.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "codec/state/sample_track.h"
#include "codec/state/state_packet.h"
#include "codec/state/update_notes.h"
#include "codec/state/update_run.h"

namespace replicate::impl {

class Recipient;

// The samples of an object that the host knows a client to hold. Only the predictive encoding uses them.
struct HeldSamples {
  Stamp newest = 0;
  // Bit i is set if the client holds the sample of tick `newest` - i. With no bit, nothing may be predicted.
  std::uint16_t ticks = 0;
};

// The ticks that can make a difference to a delta whose codebook looks for these `ages`, if the client holds `held`.
// They are those ages, the one below each that is missing, and all up to the last sample before the newest.
constexpr std::uint16_t relevant_ticks(std::uint32_t held, std::uint32_t ages) {
  const std::uint32_t older = held & ~1U;
  return static_cast<std::uint16_t>(ages | (ages & ~held) >> 1U | (older ^ (older - 1)));
}

constexpr std::uint16_t relevant_samples(std::uint32_t held, std::uint32_t ages) {
  return static_cast<std::uint16_t>(held & relevant_ticks(held, ages));
}

// Asks for the public delta of an object whose track is steady, and takes the answer.
struct SteadyRequest {
  const SampleTrack* track = nullptr;
  HeldSamples held;
  std::uint64_t bits = 0;  // These two are as in SteadyDelta. The size is 0 if the delta needs StateWriter::encode.
  std::uint32_t size = 0;
  std::uint32_t object = 0;  // For the caller.
};

// Says which update of an object to encode, in terms of what the client already has.
//
// With a `base` of 0 it is a full update. With a `base` and no `confirmed`, it is a delta that a client can read past
// even if the full update before it was lost.
struct DeltaSpec {
  Stamp base = 0;       // The variables that changed after this tick are sent.
  Stamp confirmed = 0;  // The client has acknowledged the object as it was at this tick.
  FieldAccess access = FieldAccess::Public;
  std::uint32_t ticket = 0;  // The request for which the client may have predicted this object's spawn.
  HeldSamples held = {};
  const SampleTrack* track = nullptr;  // The object's. Only an encoding that predicts needs it.
  bool may_hold = false;               // The client may hold the object already, although nothing is confirmed.
};

// Works out whether the update must tell of a teleport, of the start of a movement, or of its end.
inline InterpolationHints hints_of(const ChangeRecord& record, const DeltaSpec& spec, Stamp now) {
  // A client that is not known to hold the object has no use for news of a teleport that is older than this.
  constexpr Stamp kRecent = 64;
  const RecordHead& head = record.head();
  InterpolationHints hints{.ticket = spec.ticket};
  if (head.teleported > spec.confirmed && (spec.confirmed != 0 || spec.may_hold || now - head.teleported < kRecent)) {
    hints.teleported = now - head.teleported + 1;
  }
  Stamp moved = 0;
  for (std::uint32_t i = 0; i < record.type_codec().visible_to(spec.access) && moved != now; ++i) {
    if (record.type_codec().variables[i].smooth()) moved = std::max(moved, record.stamps()[i]);
  }
  if (spec.base == 0 || moved <= spec.base) return hints;
  // The host announces a stop only after two ticks of motion. So a movement that began in this tick counts as resting,
  // or the client would extrapolate a single step for ever.
  hints.rests = moved < now || head.woke == now;
  if (head.woke > std::max(spec.confirmed, head.rested) && spec.base >= head.rested) hints.woke = now - head.woke + 1;
  return hints;
}

// A packet of a bundle may take this many bits more than StateWriter::packet_overhead.
constexpr std::size_t kBundleMarkBits = 7;

// How many bits one field's values take in an update.
struct FieldSize {
  std::uint32_t field = 0;  // Index in Type::fields.
  std::size_t bits = 0;
};

// Encodes updates, and builds one packet at a time from them. All sizes are in bits. Each overhead is an upper bound,
// so whatever fits by those figures also fits the packet.
class StateWriter {
 public:
  virtual ~StateWriter() = default;

  // Ends the life of every update that was encoded before.
  virtual void start_tick(Stamp now) = 0;
  // Names the client for which the calls that follow are made. It is null unless the encoding predicts.
  virtual void select(Recipient* /*recipient*/) {}
  // Only a full update uses the id.
  virtual EncodedUpdate encode(const ChangeRecord& record, rep_id id, const DeltaSpec& spec) = 0;
  // Only an encoding that predicts is given any. It is much quicker for many at a time.
  virtual void encode_steady(std::span<SteadyRequest> /*requests*/) {}
  virtual EncodedUpdate encode_removal(bool destroyed) = 0;
  // The encodings of wire level 1 are never asked for these two.
  //
  // Encodes the removal of an object that was destroyed in the tick `destroyed`, with the variables that changed after
  // `spec.base`. A client can read past it if it lacks the object.
  virtual EncodedUpdate encode_last(const ChangeRecord& /*record*/, const DeltaSpec& /*spec*/, Stamp /*destroyed*/) {
    return encode_removal(true);
  }
  // Returns the update with notes for one client. `input` is the type of their inputs, if they have any.
  virtual EncodedUpdate annotate(const EncodedUpdate& update, const UpdateNotes& /*notes*/, const Type* /*input*/) {
    return update;
  }

  virtual std::size_t packet_overhead() const = 0;
  // A run is a list of updates in rising order of slot. This is what one of `count` updates takes besides the updates
  // themselves, in a view of `slots` slots.
  virtual std::size_t run_overhead(std::size_t count, std::size_t slots) const = 0;
  virtual std::size_t fragment_overhead(const StateFragment& fragment) const = 0;
  // Preambles are numbered from 0. An encoding that has none need not override these three.
  virtual std::uint32_t preamble_count() const { return 0; }
  virtual std::size_t preamble_overhead(std::uint32_t /*preamble*/) const { return 0; }
  virtual std::size_t most_preamble_overhead() const { return 0; }

  virtual void begin(const StateHeader& header) = 0;
  // Begins a packet that will travel in fragments. Its updates must have been encoded with no samples held.
  virtual void begin_inner(const StateHeader& header) { begin(header); }
  // Adds as many of the run's updates as keep the finished packet within `limit`, from the lowest slot on, and returns
  // those. They must last until the packet is finished. Only one of a packet's runs may have steady deltas.
  virtual UpdateRun add_run(const UpdateRun& run, std::size_t limit) = 0;
  virtual void add_fragment(const StateFragment& fragment) = 0;
  // Marks the packet as the last of its bundle. The encodings of wire level 1 are never given a bundle.
  virtual void end_bundle() {}
  // Adds as much as fits of a codebook that the recipient is due. Returns whether it added any.
  virtual bool add_codebook(std::size_t /*limit*/) { return false; }
  // For the bandwidth profiler. Returns the size of the packet's update number `index`, which was made from `encoded`,
  // without what it shares with others. Appends the size of each field in it. `type_codec` is null for a removal.
  virtual std::size_t measure(std::size_t index, const EncodedUpdate& encoded, const TypeCodec* type_codec,
                              std::vector<FieldSize>& fields) const = 0;
  // The most that the packet would take if it were finished now.
  virtual std::size_t size() const = 0;
  // The bytes last until the next `begin`.
  virtual Bytes finish() = 0;
};

}  // namespace replicate::impl
