// Writes the frames that frame.h describes. A Recorder gives it the objects of a host as each step is committed, and a
// clip gives it those that it has picked from another recording.
//
// For each frame, tell it what became of the objects, and then call the `write` functions in the order in which they
// are declared. Each of the last three lists must be ended with `end_list`.
#pragma once

#include "base/bit_set.h"
#include "base/index_allocator.h"
#include "codec/state/change_record.h"
#include "recording/frame.h"

namespace replicate::impl {

class FrameWriter {
 public:
  explicit FrameWriter(const std::vector<TypeCodec>& type_codecs) : types_(make_recorded_types(type_codecs)) {}

  // Returns the object's slot. Its record must last until the frame that removes it has been written.
  std::uint32_t add(rep_id id, ChangeRecord record);
  void note_change(std::uint32_t slot) { changed_.set(slot); }
  void remove(std::uint32_t slot, bool destroyed) { removed_.emplace_back(slot, destroyed); }
  void set_rules(std::uint32_t slot, const RecordedRules& rules);
  const RecordedRules& rules(std::uint32_t slot) const { return details_[slot].rules; }
  // Every slot in use is below this.
  std::uint32_t extent() const { return slots_.extent(); }

  // `now` is the stamp that the records have for this tick.
  void write_objects(BitWriter& out, rep_tick tick, Stamp now);
  void write_rules(BitWriter& out);
  // Takes the place of those two in a key frame that repeats the tick that was last written.
  void write_key(BitWriter& out, rep_tick tick) const;
  static void write_message(BitWriter& out, const RecordedMessage& message);
  // `player` is null for one that has left.
  static void write_player(BitWriter& out, rep_connection connection, const RecordedPlayer* player);
  // `last` is the connection of the frame's last sight, and starts as 0.
  static void write_sight(BitWriter& out, rep_connection& last, rep_connection connection, std::uint32_t slot,
                          bool entered);
  static void end_list(BitWriter& out) { out.put_bit(false); }

 private:
  // What a change needs. The rest is kept apart, so that changes touch little memory.
  struct Object {
    ChangeRecord record() const { return {*type->type_codec, data}; }

    const RecordedType* type = nullptr;  // Null if the slot is free.
    Word* data = nullptr;
    RecordedMotion motion;
  };
  struct Detail {
    rep_id id = 0;
    RecordedRules rules;
  };

  void write_change(BitWriter& out, Object& object, rep_tick tick, Stamp now);
  void write_spawn(BitWriter& out, std::uint32_t slot, rep_tick tick) const;

  std::vector<RecordedType> types_;
  IndexAllocator slots_;
  std::vector<Object> objects_;
  std::vector<Detail> details_;
  // These four are for the next frame.
  SparseBitSet changed_;
  std::vector<std::pair<std::uint32_t, bool>> removed_;
  std::vector<std::uint32_t> added_;
  SparseBitSet ruled_;
  std::vector<Word> residuals_;  // Scratch.
};

}  // namespace replicate::impl
