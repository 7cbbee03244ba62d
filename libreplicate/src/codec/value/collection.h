// The storage behind a rep_collection, which is a list or a map of entries, and the keys by which a map orders them.
#pragma once

#include <memory>

#include <replicate/c/collection.h>

#include "codec/value/entry_tree.h"

// It is never empty. Writing to one that has several sharers copies it first, which leaves the entries shared.
struct rep_collection {
  rep_collection(std::shared_ptr<const replicate::impl::Type> of, bool by_key, const replicate::impl::EntryTree& tree)
      : type(std::move(of)), keyed(by_key), entries(tree) {}

  // Returns the entry's struct. The game may have written over its key, so that is put back first.
  void* value_of(replicate::impl::Entry& entry) const;
  // Returns the index of the entry with this key, or the size if there is none.
  std::size_t find(std::string_view key) const;

  // This keeps the schema alive, since the game's own structs may outlast its other handles.
  std::shared_ptr<const replicate::impl::Type> type;
  bool keyed;
  replicate::impl::EntryTree entries;
  std::uint32_t sharers = 1;
};

namespace replicate::impl {

inline rep_collection** collection_field(void* at) { return static_cast<rep_collection**>(at); }
inline const rep_collection* collection_at(const void* at) {
  return static_cast<const rep_collection*>(load<const void*>(at));
}

// A key is held as bytes whose order is that of the key's values. This makes one from the scalar or the text itself.
std::string make_key(const Type& type, std::string_view given);
std::string load_key(const Type& type, const void* value);
void store_key(const Type& type, std::string_view key, void* value);
// Whether the schema allows the entry's key. If not, the entry is never sent, since any other key might be taken.
bool has_valid_key(const Type& type, const void* value);

// These return the entry for writing. A new one starts at its defaults.
void* insert_entry(rep_collection** field, const Type& type, std::size_t index);
void* emplace_entry(rep_collection** field, const Type& type, std::string key);

// These two are for an entry that has arrived as the struct `value`. The first returns the index of the map's entry
// with its key, or else the map's size. The second puts it at this index of a list, or with its key in a map, in place
// of any that is there. It returns false if the index lies beyond the list's end, or the key is not valid.
std::size_t find_entry(const rep_collection* map, const Type& type, const void* value);
bool set_entry(rep_collection** field, const Variable& variable, std::size_t index, const void* value);

// Visits the entries that two states do not share. Either may be null.
void compare_entries(const rep_collection* earlier, const rep_collection* later, EntryTree::Compare visit);

}  // namespace replicate::impl
