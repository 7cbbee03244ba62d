// The host's change detection. An object's record holds its wire value, and the tick in which each variable last
// changed. When a step ends, the store updates the record of every object that the game edited. When the tick is
// flushed, a StateWriter reads the records to encode updates.
//
// Nothing is kept for a client. The variables that any client lacks are simply those whose stamps are later than some
// tick, so one record serves all clients, however far behind they are.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/machine.h"
#include "codec/state/type_codec.h"
#include "codec/value/vector.h"

namespace replicate::impl {

// A tick, counted so that it fits 31 bits. A stamp of 0 means "never".
using Stamp = std::uint32_t;

// The variables whose values did not fit the schema. The host warns about them.
using ClampedFields = std::vector<const Variable*>;

// An upper bound on how far the numbers of one delta group have moved since any recent tick, in wire units. The packed
// encoding uses it to decide how many low bits to send.
//
// It keeps only the longest move in a tick, for the latest two periods of 32 ticks. The bound is that move times the
// number of ticks in which the group may have moved.
class TravelBound {
 public:
  void start(Stamp now) { *this = TravelBound(now); }
  // Records that one of the group's numbers has moved this far in this tick.
  void add_move(Stamp now, Word distance);
  // Returns at least the distance that any one number has covered after tick `since`, or UINT32_MAX if that is not
  // known.
  std::uint32_t travel(Stamp since) const {
    if (since >= last_moved_) return 0;
    const Stamp from = std::max(since, first_moved_ - 1);
    if (since < known_since_ || period(from + 1) + 1 < period(last_moved_)) return UINT32_MAX;
    return std::max(longest_, longest_before_) * (last_moved_ - from);
  }

 private:
  explicit TravelBound(Stamp now) : last_moved_(now), first_moved_(now + 1), known_since_(now) {}
  static Stamp period(Stamp stamp) { return stamp / 32; }

  Stamp last_moved_;                  // The tick of the last change.
  Stamp first_moved_;                 // Nothing changed after `known_since_` and before this tick.
  Stamp known_since_;                 // There is no bound from any tick before this one.
  std::uint16_t longest_ = 0;         // The longest move in the period that holds `last_moved_`.
  std::uint16_t longest_before_ = 0;  // The longest move in the period before that.
};

// The record of one vector: the wire value of each element, and the tick in which it last changed.
class VectorRecord {
 public:
  // Quantises the elements that the game has edited in the struct `value`. Returns whether anything changed.
  bool update(const Variable& variable, void* value, Stamp now, ClampedFields& clamped);
  // Sets `runs` to the elements that changed after this tick, in rising order.
  void changed_since(Stamp since, std::vector<Range>& runs) const;
  void restart_stamps();

  std::uint32_t size() const { return static_cast<std::uint32_t>(stamps_.size()); }
  const Word* element(const Layout& layout, std::size_t index) const { return words_.data() + index * layout.words; }

 private:
  static constexpr std::uint32_t kBlock = 64;

  void resize(const Layout& layout, std::uint32_t length);
  void set_stamp(std::uint32_t index, Stamp now);
  void find_changes(std::size_t level, std::uint32_t block, Stamp since, std::vector<Range>& runs) const;
  bool update_element(const Layout& layout, const void* value, std::uint32_t index, ClampedFields& clamped);

  std::vector<Word> words_;
  std::vector<Stamp> stamps_;
  // A tree over the stamps, so that a search skips what has not changed. Each level has the newest stamp in each block
  // of the level below, and the last level is a single block. A vector of one block has no levels.
  std::vector<std::vector<Stamp>> levels_;
};

// The stamps that concern an object as a whole. A run of changes is a series of ticks, without a gap, in each of which
// a public variable changed.
struct RecordHead {
  Stamp changed_for(FieldAccess access) const { return changed[static_cast<std::size_t>(access)]; }

  std::array<Stamp, 3> changed;  // For each FieldAccess but Host, the last change to anything that it sees.
  Stamp woke;                    // The first tick of the latest run of changes.
  Stamp rested;                  // The last tick of the run before that.
  Stamp teleported;              // The tick of the last teleport, or 0 if there has been none.
  Stamp marked;                  // The tick of the last stop or teleport, which a client must hear of in time, or 0.
};

// What one update of a record found.
struct Changes {
  bool has(ChangeKind kind) const { return (kinds & kind) != 0; }

  std::uint64_t mask = 0;                  // Which of the first 64 public variables changed.
  std::uint16_t type = 0;                  // The type's index.
  std::uint8_t kinds = 0;                  // The ChangeKinds.
  bool woke = false;                       // A run of changes began in this tick.
  bool needs_post_commit = false;          // The type has a parent or a history.
  FieldAccess access = FieldAccess::Host;  // The lowest access that sees a change, or Host if none does.
};

// A view of one object's record, whose memory belongs to the store. The record holds, in this order: the RecordHead,
// the wire value, a stamp for each variable, a TravelBound for each delta group, a pointer to the VectorRecords, a
// copy of the game's struct as it was last quantised, and the resting sample with its stamp.
//
// The struct is compared 16 bytes at a time, so up to 15 bytes beyond its end must be readable.
class ChangeRecord {
 public:
  static constexpr std::uint32_t kWordsAt = sizeof(RecordHead) / sizeof(Word);

  ChangeRecord(const TypeCodec& type_codec, Word* data) : type_codec_(&type_codec), data_(data) {}

  // Fills raw memory with the record of a new object, in which everything counts as changed in this tick.
  void create(void* value, Stamp now, ClampedFields& clamped);
  void destroy();
  // Quantises the game's struct, and stamps each variable whose wire value has changed. Without `bound_travel`
  // it leaves the TravelBounds alone. They then hold again for every tick from the next call that has it.
  void update(void* value, Stamp now, bool bound_travel, ClampedFields& clamped, Changes& result) {
    update(value, now, bound_travel, clamped, result, 0);
  }
  // Moves all history to tick 1, when the stamps are about to run out.
  void restart_stamps();
  // Copies the record to raw memory, where it outlives its object. The copy takes over the vectors' records.
  ChangeRecord move_to(Word* data);
  // Writes the wire values of a field's variables into a struct, leaving a vector alone.
  void dequantise_field(const Field& field, void* value) const;

  void prefetch() const { prefetch_memory(data_, 3 * kCacheLine); }
  const TypeCodec& type_codec() const { return *type_codec_; }
  RecordHead& head() const { return *reinterpret_cast<RecordHead*>(data_); }
  Word* words() const { return data_ + kWordsAt; }
  // The game's struct as it was last quantised. Only the variables that are sent are there.
  void* committed_value() const { return data_ + type_codec_->copy_at; }
  Stamp* stamps() const { return data_ + type_codec_->stamps_at; }
  TravelBound& travel_bound(std::uint32_t delta_group) const {
    return reinterpret_cast<TravelBound*>(data_ + type_codec_->travel_bounds_at)[delta_group];
  }
  // The resting sample, which sample_track.h explains, and the first tick in which the object had it.
  SampleBlock* resting_sample() const { return reinterpret_cast<SampleBlock*>(data_ + type_codec_->resting_at + 1); }
  Stamp& resting_since() const { return data_[type_codec_->resting_at]; }
  // `variable` is the index of a variable that is a vector.
  VectorRecord& vector(std::uint32_t variable) const;

 private:
  VectorRecord* vectors() const { return load<VectorRecord*>(data_ + type_codec_->vectors_at); }
  bool update_general(const VariableCodec& variable_codec, void* value, Stamp now, ClampedFields& clamped);
  void update(void* value, Stamp now, bool bound_travel, ClampedFields& clamped, Changes& result, std::uint64_t forced);
  void set_stamps(Stamp stamp);

  const TypeCodec* type_codec_;
  Word* data_;
};

}  // namespace replicate::impl
