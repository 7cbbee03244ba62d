// The type of the fields that are maps in generated structs: a vector of tables that have a `key`. Objects and messages
// alike own theirs.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <replicate/detail/collection.h>

namespace replicate {

// Tables of type T, in the order of their key fields. Key is that field's type, or std::string_view if it is a string.
// Copying a Map copies its entries. It notes which entries were written, so `find`, `at` and the iterators give
// constant entries, and writing goes through `[]`, `edit` or `set`. It also has `size`, `empty`, `begin`, `end`,
// `edit_all`, `erase_if` and `clear`.
//
// Any call for one entry takes time in proportion to the logarithm of the size. A reference to an entry lasts until
// that entry is erased or next edited, or until the step ends. To change an entry's key, erase it and add it again.
template <class Key, class T>
class Map : public detail::Collection<T> {
 public:
  using key_type = Key;

  Map() = default;
  // Of two entries with the same key, the later one is kept.
  Map(std::initializer_list<T> entries) : Map(entries.begin(), entries.end()) {}
  template <std::input_iterator Iterator>
  Map(Iterator first, Iterator last) {
    for (; first != last; ++first) set(*first);
  }

  bool contains(Key key) const { return index_of(key) < this->size(); }
  // Returns null if there is no entry with this key.
  const T* find(Key key) const {
    const std::size_t index = index_of(key);
    return index < this->size() ? &this->entry(index) : nullptr;
  }
  // A key that is not in the map is fatal.
  const T& at(Key key) const {
    const T* found = find(key);
    if (found == nullptr) rep_fatal("a map has no entry with this key");
    return *found;
  }

  // Both return the entry with this key, for writing. If there is none, they add one that has its defaults.
  T& edit(Key key) {
    const auto [data, size] = bytes_of(key);
    return *static_cast<T*>(rep_collection_emplace(this->field(), detail::entry_layout<T>(), data, size));
  }
  T& operator[](Key key) { return edit(key); }
  // Adds the entry, or replaces the one that has its key. Returns it for writing.
  T& set(T value) {
    T& target = edit(value.*Traits<T>::key);
    return target = std::move(value);
  }
  // Returns whether there was an entry with this key.
  bool erase(Key key) {
    const std::size_t index = index_of(key);
    if (index == this->size()) return false;
    rep_collection_erase(this->field(), index);
    return true;
  }

  friend bool operator==(const Map& a, const Map& b) { return a.equals(b); }

  template <class K, class U>
  friend std::vector<EntryChange<K, U>> changes(const Map<K, U>& before, const Map<K, U>& after);

 private:
  static std::pair<const void*, std::size_t> bytes_of(const Key& key) {
    if constexpr (std::is_same_v<Key, std::string_view>) {
      return {key.data(), key.size()};
    } else {
      return {&key, sizeof(key)};
    }
  }
  static Key key_of(std::size_t /*index*/, const T& value) { return value.*Traits<T>::key; }

  std::size_t index_of(Key key) const {
    const auto [data, size] = bytes_of(key);
    return rep_collection_find(this->handle(), data, size);
  }
};

// Lists the entries that were added, changed or removed, in the order of their keys. For the two states in a Changed
// notice, at any depth, the time follows the number of differences and not the size.
template <class Key, class T>
std::vector<EntryChange<Key, T>> changes(const Map<Key, T>& before, const Map<Key, T>& after) {
  return after.template compare<Key, &Map<Key, T>::key_of>(before);
}

}  // namespace replicate
