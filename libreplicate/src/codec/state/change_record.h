// What the host keeps of an object in order to send it: its wire value, and the tick at which each part last changed.
// No past value is kept.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/machine.h"
#include "codec/state/type_codec.h"
#include "codec/value/vector.h"

namespace replicate::impl {

// A tick, counted so that it fits 31 bits. 0 is "never".
using Stamp = std::uint32_t;

// Variables whose values did not fit the schema.
using ClampedFields = std::vector<const Variable*>;

// A bound on how far a track has moved lately, in wire steps.
class TravelBound {
 public:
  void start(Stamp now) { *this = TravelBound(now); }
  void add_move(Stamp now, Word distance);
  // At least the distance covered after tick `since`; UINT32_MAX if that is not known.
  std::uint32_t travel(Stamp since) const {
    if (since >= last_moved_) return 0;
    const Stamp from = std::max(since, first_moved_ - 1);
    if (since < known_since_ || period(from + 1) + 1 < period(last_moved_)) return UINT32_MAX;
    return std::max(longest_, longest_before_) * (last_moved_ - from);
  }

 private:
  explicit TravelBound(Stamp now) : last_moved_(now), first_moved_(now + 1), known_since_(now) {}
  static Stamp period(Stamp stamp) { return stamp / 32; }

  Stamp last_moved_;                  // The last change.
  Stamp first_moved_;                 // Nothing changed after `floor_` and before this.
  Stamp known_since_;                 // Nothing is known of earlier ticks.
  std::uint16_t longest_ = 0;         // The longest step in the period of `moved_`,
  std::uint16_t longest_before_ = 0;  // and in the period before.
};

class VectorRecord {
 public:
  // True if anything changed.
  bool update(const Variable& variable, void* value, Stamp now, ClampedFields& clamped);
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

struct RecordHead {
  Stamp changed_for(FieldAccess access) const { return changed[static_cast<std::size_t>(access)]; }

  std::array<Stamp, 3> changed;  // For each sight, the last change to anything that it sees.
  Stamp woke;                    // Public variables changed in every tick from this one to the last change,
  Stamp rested;                  // and in none after this one and before that.
  Stamp teleported;              // 0 for never.
};

struct Changes {
  std::uint64_t mask = 0;                  // Of the first 64 public variables.
  std::uint16_t type = 0;                  // The index.
  bool moved = false;                      // A smooth variable changed.
  bool woke = false;                       // A public one did, and none in the tick before.
  bool needs_post_commit = false;          // The type has a parent or a history.
  FieldAccess access = FieldAccess::Host;  // The least that sees a difference; Host if there is none.
};

// A view of one object's record, which lies in memory as: head, wire words, stamps, motions, pointer to vectors, and a
// copy of the struct as it was last quantised. Up to 15 bytes beyond the struct must be readable.
class ChangeRecord {
 public:
  static constexpr std::uint32_t kWordsAt = sizeof(RecordHead) / sizeof(Word);

  ChangeRecord(const TypeCodec& type_codec, Word* data) : type_codec_(&type_codec), data_(data) {}

  void create(void* value, Stamp now, ClampedFields& clamped);
  void destroy();
  // Quantises `value`, and stamps what differs.
  void update(void* value, Stamp now, ClampedFields& clamped, Changes& result) {
    update(value, now, clamped, result, 0);
  }
  // Moves all history to tick 1, when the stamps are about to run out.
  void restart_stamps();
  // Writes the wire values of a field's variables into a struct, leaving a vector alone.
  void dequantise_field(const Field& field, void* value) const;

  void prefetch() const { prefetch_memory(data_, 3 * kCacheLine); }
  const TypeCodec& type_codec() const { return *type_codec_; }
  RecordHead& head() const { return *reinterpret_cast<RecordHead*>(data_); }
  Word* words() const { return data_ + kWordsAt; }
  Stamp* stamps() const { return data_ + type_codec_->stamps_at; }
  TravelBound& travel_bound(std::uint32_t delta_group) const {
    return reinterpret_cast<TravelBound*>(data_ + type_codec_->travel_bounds_at)[delta_group];
  }
  VectorRecord& vector(std::uint32_t variable) const;

 private:
  VectorRecord* vectors() const { return load<VectorRecord*>(data_ + type_codec_->vectors_at); }
  bool update_general(const VariableCodec& variable_codec, void* value, Stamp now, ClampedFields& clamped);
  void update(void* value, Stamp now, ClampedFields& clamped, Changes& result, std::uint64_t forced);
  void set_stamps(Stamp stamp);

  const TypeCodec* type_codec_;
  Word* data_;
};

}  // namespace replicate::impl
