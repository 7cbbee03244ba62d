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
#include "codec/state/variable_record.h"
#include "codec/value/vector.h"

namespace replicate::impl {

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
// the wire value, a stamp for each variable, a TravelBound for each delta group, a pointer to the VariableRecords,
// a copy of the game's struct as it was last quantised, and the resting sample with its stamp.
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
  // Whether `update` would take or give up a share of some storage. The game may have moved that from another object,
  // whose record shares it too. So two such updates must not run at once.
  bool changes_shares(const void* value) const {
    return std::ranges::any_of(type_codec_->movable, [&](std::uint32_t offset) {
      return load<void*>(offset_by(value, offset)) != load<void*>(offset_by(committed_value(), offset));
    });
  }
  // Moves all history to tick 1, when the stamps are about to run out.
  void restart_stamps();
  // Copies the record to raw memory, where it outlives its object. The copy takes over the VariableRecords.
  ChangeRecord move_to(Word* data);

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
  StampedStruct stamped() const {
    return {&type_codec_->type->layout, committed_value(), stamps(),
            type_codec_->indirect.empty() ? nullptr : records()};
  }

 private:
  using Records = std::unique_ptr<VariableRecord>*;

  Records records() const { return load<Records>(data_ + type_codec_->records_at); }
  // Returns the least access that sees a change, or Host if none does.
  FieldAccess update_general(const VariableCodec& variable_codec, void* value, Stamp now, ClampedFields& clamped);
  void update(void* value, Stamp now, bool bound_travel, ClampedFields& clamped, Changes& result, std::uint64_t forced);
  void set_stamps(Stamp stamp);

  const TypeCodec* type_codec_;
  Word* data_;
};

}  // namespace replicate::impl
