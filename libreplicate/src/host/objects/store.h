// The host's objects, and their ids. During a step the game spawns, edits and destroys objects here, and the store
// lists each of those. When the step ends, the world commits the lists, which brings each object's ChangeRecord up to
// date. Clients are only ever told of what has been committed.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/index_allocator.h"
#include "base/machine.h"
#include "base/trim.h"
#include "codec/state/sample_track.h"
#include "host/objects/object_pool.h"

namespace replicate::impl {

// The number of an object's entry in the store, which is the low half of its id. The high half is the entry's
// generation, which rises each time that the entry is reused.
using Index = std::uint32_t;
constexpr Index kNoIndex = UINT32_MAX;

constexpr Index index_of(rep_id id) { return static_cast<Index>(id); }

// Each object lies just before its record, in a pool of its type, and never moves. A destroyed object keeps its memory
// until the step ends.
class Store {
 public:
  // A projection's store names the world's as its `original`, and takes its indices and ids from that.
  explicit Store(const std::vector<TypeCodec>& type_codecs, const Store* original = nullptr);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  Index spawn(const Type& type, const void* value);
  // Spawns an object under the id that it had in another world. No object here may have that id's index.
  Index spawn_with_id(rep_id id, const Type& type, const void* value);
  // These two are for a store that has an original. The first makes every index of that valid here, and the second
  // spawns an object with its defaults, under the id that it has there.
  void match_capacity();
  void spawn_copy(Index index, const Type& type);
  void destroy(Index index);
  void mark_edited(Index index) {
    if (entry(index).edited) return;
    entry(index).edited = true;
    edited_[edited_count_++] = index;
  }

  // Returns kNoIndex unless the object is alive.
  Index find(rep_id id) const {
    const Index index = index_of(id);
    return index < capacity() && entry(index).generation == id >> 32U && alive(index) ? index : kNoIndex;
  }
  // Also finds an object that was there when the step began, and has been destroyed in it.
  Index find_even_destroyed(rep_id id) const {
    const Index index = index_of(id);
    return index < capacity() && this->id(index) == id && (alive(index) || committed(index)) ? index : kNoIndex;
  }
  rep_id id(Index index) const { return rep_id{entry(index).generation} << 32U | index; }
  // The key of the object's type, or 0 once it has been destroyed.
  rep_type key(Index index) const { return entry(index).key; }
  bool alive(Index index) const { return key(index) != 0; }
  // Whether the object was there when the last step ended.
  bool committed(Index index) const { return entry(index).committed; }
  const TypeCodec& type_codec(Index index) const { return *entry(index).type_codec; }
  const Type& type(Index index) const { return *type_codec(index).type; }
  // The object's type in the host's own schema. Its `max_rate` holds for clients of every schema.
  const Type& original_type(Index index) const { return (original_ != nullptr ? original_ : this)->type(index); }
  std::size_t type_index(Index index) const { return entry(index).type; }
  void* value(Index index) const { return offset_by(entry(index).record, 0) - type_codec(index).value_bytes; }
  // The record of an object that has been released must not be read.
  ChangeRecord record(Index index) const { return {type_codec(index), entry(index).record}; }
  // These two prefetch an object's entry, and its struct and record. The second reads the entry, so call the first
  // earlier.
  void prefetch_entry(Index index) const { prefetch_memory(&entry(index)); }
  void prefetch_all(Index index) const { prefetch_memory(value(index), 3 * kCacheLine); }
  // The tick of the last change to a public variable. It is kept apart from the record, so that looking for objects to
  // send touches little memory.
  Stamp changed(Index index) const { return page(index).changed[index % kPageSize]; }
  void prefetch_changed(Index index) const { prefetch_memory(&page(index).changed[index % kPageSize]); }

  // This is kept apart from the record too, since most deltas need nothing else.
  SampleTrack& track(Index index) const { return page(index).tracks[index % kPageSize]; }

  // The objects of a type. During a step the list only grows, at its end, and destroyed objects stay in it.
  const std::vector<Index>& members(std::size_t type) const { return types_[type].members; }
  // How many of a type's members were there when this step had spawned `spawned` objects. A loop over the objects stops
  // there, and so does not visit those that were spawned after it began.
  std::uint32_t members_before(std::size_t type, std::uint32_t spawned) const;
  std::size_t count(std::size_t type) const { return types_[type].alive; }
  std::size_t count() const { return alive_; }
  std::size_t type_count() const { return types_.size(); }
  std::size_t capacity() const { return pages_.size() * kPageSize; }
  // No object has an index as high as this.
  Index extent() const { return (original_ != nullptr ? original_->indices_ : indices_).extent(); }

  // A save keeps these two, so that a loaded world gives out the ids that this one would have. The first has, for each
  // index, the generation of its object or else of its next one.
  std::vector<std::uint32_t> generations() const;
  std::vector<Index> free_indices() const { return indices_.free_indices(); }
  // Gives them to a store that has never had an object. Each other index below `extent` must then be passed to
  // `spawn_restored`, unless its generation is 0.
  void restore_ids(std::span<const std::uint32_t> generations, Index extent, std::span<const Index> free);
  void spawn_restored(Index index, const Type& type);

  // The rest is for the end of a step. Take the spawned, edited and destroyed objects in that order, and call
  // `commit_spawn`, `commit_edit` or `release` for each.
  const std::vector<Index>& spawned() const { return spawned_; }
  void commit_spawn(Index index, Stamp now, ClampedFields& clamped);
  void forget_spawned();
  std::span<const Index> edited() const { return std::span(edited_).first(edited_count_); }
  // Empties the list. The result lasts until the next edit or spawn.
  std::span<const Index> take_edited() { return std::span(edited_).first(std::exchange(edited_count_, 0)); }
  void commit_edit(Index index, Stamp now, bool bound_travel, ClampedFields& clamped, Changes& changes) {
    Page& its_page = page(index);
    record(index).update(value(index), now, bound_travel, clamped, changes);
    its_page.entries[index % kPageSize].edited = false;
    if (changes.access == FieldAccess::Public) its_page.changed[index % kPageSize] = now;
  }
  // Counts the object as changed in a tick in which it was not, so that an update tells of its stop.
  void force_dirty(Index index, Stamp now);
  std::vector<Index>& destroyed() { return destroyed_; }
  const std::vector<Index>& destroyed() const { return destroyed_; }
  void release(Index index);

  void restart_stamps();
  void trim();

 private:
  struct Entry {
    const TypeCodec* type_codec = nullptr;
    Word* record = nullptr;        // Null while the entry is not in use.
    std::uint32_t generation = 0;  // No id has generation 0.
    rep_type key = 0;
    std::uint32_t member = 0;  // The object's index in its type's `members`.
    std::uint16_t type = 0;
    bool edited = false;
    bool committed = false;
  };

  static constexpr Index kPageSize = 512;

  struct Page {
    std::array<Entry, kPageSize> entries;
    std::array<Stamp, kPageSize> changed{};
    std::array<SampleTrack, kPageSize> tracks;
  };

  // A page in which no entry is in use is freed by `trim`. All that is kept of it is a generation that none of its ids
  // has had.
  struct PageUse {
    std::unique_ptr<Page> page;
    std::uint32_t used = 0;
    std::uint32_t first_generation = 1;
  };

  struct TypeObjects {
    ObjectPool pool;
    std::size_t alive = 0;
    std::vector<Index> members = {};
    std::vector<std::uint32_t> spawned_at = {};  // For each member that this step spawned, its index in `spawned_`.
  };

  Page& page(Index index) const { return *pages_[index / kPageSize]; }
  Entry& entry(Index index) const { return page(index).entries[index % kPageSize]; }
  void add_page();
  void use_entry(Index index);
  void fill_entry(Index index, const Type& type, const void* value);

  const std::vector<TypeCodec>* type_codecs_;
  const Store* original_;
  std::vector<TypeObjects> types_;
  std::vector<Page*> pages_;
  std::vector<PageUse> page_uses_;
  // This stands in for each page that has been freed, since lists elsewhere may still name the objects that were there.
  std::unique_ptr<Page> empty_page_ = std::make_unique<Page>();
  IndexAllocator indices_;
  std::size_t alive_ = 0;
  std::vector<Index> spawned_;
  // It has room for every object, so that `mark_edited` never allocates.
  std::vector<Index> edited_;
  std::size_t edited_count_ = 0;
  std::vector<Index> destroyed_;
};

}  // namespace replicate::impl
