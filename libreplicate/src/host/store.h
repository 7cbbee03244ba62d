#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/index_allocator.h"
#include "base/machine.h"
#include "base/trim.h"
#include "codec/record.h"
#include "host/pool.h"

namespace replicate::impl {

// An object's place in the store: the low half of its id. The high half is the place's generation.
using Index = std::uint32_t;
constexpr Index kNoIndex = UINT32_MAX;

constexpr Index index_of(rep_id id) { return static_cast<Index>(id); }

// The host's objects. Each lies beside its record in a chunk of its type, and never moves. Spawns, edits and destroys
// are listed for the end of the step, and only then does memory come free.
class Store {
 public:
  explicit Store(const std::vector<Plan>& plans);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  Index spawn(const Type& type, const void* value);
  void destroy(Index index);
  void mark_edited(Index index) {
    if (places_[index].edited) return;
    places_[index].edited = true;
    edited_[edited_count_++] = index;
  }

  // kNoIndex unless the object is alive.
  Index find(rep_id id) const {
    const Index index = index_of(id);
    return index < places_.size() && places_[index].generation == id >> 32U && alive(index) ? index : kNoIndex;
  }
  rep_id id(Index index) const { return rep_id{places_[index].generation} << 32U | index; }
  // 0 once destroyed.
  rep_type key(Index index) const { return places_[index].key; }
  bool alive(Index index) const { return key(index) != 0; }
  // Whether it was there when the last step ended, which is the world that clients are told of.
  bool committed(Index index) const { return places_[index].committed; }
  const Plan& plan(Index index) const { return *places_[index].plan; }
  const Type& type(Index index) const { return *plan(index).type; }
  std::size_t type_index(Index index) const { return places_[index].type; }
  void* value(Index index) const { return offset_by(places_[index].record, 0) - plan(index).value_bytes; }
  // For an object that has been released it must not be read.
  Record record(Index index) const { return {plan(index), places_[index].record}; }
  // Hints that an object will be needed soon. The first helps the others.
  void preload_place(Index index) const { preload(&places_[index]); }
  void preload_all(Index index) const { preload(value(index), 3 * kCacheLine); }
  // The last change to a public variable, apart from the record so that looking for work touches little memory.
  Stamp changed(Index index) const { return changed_[index]; }

  // In order of spawning between the ends of steps, with the destroyed still in.
  const std::vector<Index>& members(std::size_t type) const { return types_[type].members; }
  // How many of those were there when the step had spawned so many objects.
  std::uint32_t members_before(std::size_t type, std::uint32_t spawned) const;
  std::size_t count(std::size_t type) const { return types_[type].alive; }
  std::size_t count() const { return alive_; }
  std::size_t type_count() const { return types_.size(); }
  std::size_t capacity() const { return places_.size(); }
  // No object has an index as high as this.
  Index extent() const { return indices_.extent(); }

  // The end of a step: take each list in this order, and call its function for every entry.
  const std::vector<Index>& spawned() const { return spawned_; }
  void commit_spawn(Index index, Stamp now, Misfits& misfits);
  void forget_spawned();
  // This one is emptied by the call, and lasts until the next edit or spawn.
  std::span<const Index> take_edited() { return std::span(edited_).first(std::exchange(edited_count_, 0)); }
  void commit_edit(Index index, Stamp now, Misfits& misfits, Changes& changes) {
    places_[index].edited = false;
    record(index).update(value(index), now, misfits, changes);
    if (changes.sight == Sight::Public) changed_[index] = now;
  }
  // Counts the object as changed in a tick in which it was not, so that an update goes.
  void stir(Index index, Stamp now);
  std::vector<Index>& destroyed() { return destroyed_; }
  const std::vector<Index>& destroyed() const { return destroyed_; }
  void release(Index index);

  void restart_stamps();
  void trim() { trim_scratch(spawned_, destroyed_); }

 private:
  struct Place {
    const Plan* plan = nullptr;
    Word* record = nullptr;  // Null once released.
    std::uint32_t generation = 1;
    rep_type key = 0;
    std::uint32_t member = 0;
    std::uint16_t type = 0;
    bool edited = false;
    bool committed = false;
  };

  struct OfType {
    Pool pool;
    std::size_t alive = 0;
    std::vector<Index> members = {};
    std::vector<std::uint32_t> spawned_at = {};  // For the members of this step, their places in `spawned_`.
  };

  const std::vector<Plan>* plans_;
  std::vector<OfType> types_;
  std::vector<Place> places_;  // It never shrinks, since each place remembers its generation.
  std::vector<Stamp> changed_;
  IndexAllocator indices_;
  std::size_t alive_ = 0;
  std::vector<Index> spawned_;
  std::vector<Index> edited_;  // With room for every object, so that an edit calls nothing.
  std::size_t edited_count_ = 0;
  std::vector<Index> destroyed_;
};

}  // namespace replicate::impl
