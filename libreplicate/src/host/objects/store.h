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
#include "codec/state/change_record.h"
#include "host/objects/object_pool.h"

namespace replicate::impl {

// An object's place in the store: the low half of its id. The high half is the place's generation.
using Index = std::uint32_t;
constexpr Index kNoIndex = UINT32_MAX;

constexpr Index index_of(rep_id id) { return static_cast<Index>(id); }

// The host's objects. Each lies beside its record in a chunk of its type, and never moves. Spawns, edits and destroys
// are listed for the end of the step, and only then does memory come free.
class Store {
 public:
  explicit Store(const std::vector<TypeCodec>& type_codecs);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  Index spawn(const Type& type, const void* value);
  void destroy(Index index);
  void mark_edited(Index index) {
    if (entry(index).edited) return;
    entry(index).edited = true;
    edited_[edited_count_++] = index;
  }

  // kNoIndex unless the object is alive.
  Index find(rep_id id) const {
    const Index index = index_of(id);
    return index < capacity() && entry(index).generation == id >> 32U && alive(index) ? index : kNoIndex;
  }
  rep_id id(Index index) const { return rep_id{entry(index).generation} << 32U | index; }
  // 0 once destroyed.
  rep_type key(Index index) const { return entry(index).key; }
  bool alive(Index index) const { return key(index) != 0; }
  // Whether it was there when the last step ended, which is the world that clients are told of.
  bool committed(Index index) const { return entry(index).committed; }
  const TypeCodec& type_codec(Index index) const { return *entry(index).type_codec; }
  const Type& type(Index index) const { return *type_codec(index).type; }
  std::size_t type_index(Index index) const { return entry(index).type; }
  void* value(Index index) const { return offset_by(entry(index).record, 0) - type_codec(index).value_bytes; }
  // For an object that has been released it must not be read.
  ChangeRecord record(Index index) const { return {type_codec(index), entry(index).record}; }
  // Hints that an object will be needed soon. The first helps the others.
  void prefetch_place(Index index) const { prefetch_memory(&entry(index)); }
  void prefetch_all(Index index) const { prefetch_memory(value(index), 3 * kCacheLine); }
  // The last change to a public variable, apart from the record so that looking for work touches little memory.
  Stamp changed(Index index) const { return page(index).changed[index % kPageSize]; }
  void prefetch_changed(Index index) const { prefetch_memory(&page(index).changed[index % kPageSize]); }

  // In order of spawning between the ends of steps, with the destroyed still in.
  const std::vector<Index>& members(std::size_t type) const { return types_[type].members; }
  // How many of those were there when the step had spawned so many objects.
  std::uint32_t members_before(std::size_t type, std::uint32_t spawned) const;
  std::size_t count(std::size_t type) const { return types_[type].alive; }
  std::size_t count() const { return alive_; }
  std::size_t type_count() const { return types_.size(); }
  std::size_t capacity() const { return pages_.size() * kPageSize; }
  // No object has an index as high as this.
  Index extent() const { return indices_.extent(); }

  // The end of a step: take each list in this order, and call its function for every entry.
  const std::vector<Index>& spawned() const { return spawned_; }
  void commit_spawn(Index index, Stamp now, ClampedFields& clamped);
  void forget_spawned();
  // This one is emptied by the call, and lasts until the next edit or spawn.
  std::span<const Index> take_edited() { return std::span(edited_).first(std::exchange(edited_count_, 0)); }
  void commit_edit(Index index, Stamp now, ClampedFields& clamped, Changes& changes) {
    entry(index).edited = false;
    record(index).update(value(index), now, clamped, changes);
    if (changes.access == FieldAccess::Public) page(index).changed[index % kPageSize] = now;
  }
  // Counts the object as changed in a tick in which it was not, so that an update goes.
  void force_dirty(Index index, Stamp now);
  std::vector<Index>& destroyed() { return destroyed_; }
  const std::vector<Index>& destroyed() const { return destroyed_; }
  void release(Index index);

  void restart_stamps();
  void trim();

 private:
  struct Entry {
    const TypeCodec* type_codec = nullptr;
    Word* record = nullptr;        // Null once released.
    std::uint32_t generation = 0;  // No id has this one.
    rep_type key = 0;
    std::uint32_t member = 0;
    std::uint16_t type = 0;
    bool edited = false;
    bool committed = false;
  };

  static constexpr Index kPageSize = 512;

  struct Page {
    std::array<Entry, kPageSize> entries;
    std::array<Stamp, kPageSize> changed{};
  };

  // A page in which no place is in use is given back. Only a generation that none of its ids has had is kept.
  struct PageUse {
    std::unique_ptr<Page> page;
    std::uint32_t used = 0;
    std::uint32_t first_generation = 1;
  };

  struct TypeObjects {
    ObjectPool pool;
    std::size_t alive = 0;
    std::vector<Index> members = {};
    std::vector<std::uint32_t> spawned_at = {};  // For the members of this step, their places in `spawned_`.
  };

  Page& page(Index index) const { return *pages_[index / kPageSize]; }
  Entry& entry(Index index) const { return page(index).entries[index % kPageSize]; }
  void use_entry(Index index);

  const std::vector<TypeCodec>* type_codecs_;
  std::vector<TypeObjects> types_;
  std::vector<Page*> pages_;
  std::vector<PageUse> page_uses_;
  // It stands for each page that was given back, since lists elsewhere may still name the objects that were there.
  std::unique_ptr<Page> empty_page_ = std::make_unique<Page>();
  IndexAllocator indices_;
  std::size_t alive_ = 0;
  std::vector<Index> spawned_;
  std::vector<Index> edited_;  // With room for every object, so that an edit calls nothing.
  std::size_t edited_count_ = 0;
  std::vector<Index> destroyed_;
};

}  // namespace replicate::impl
