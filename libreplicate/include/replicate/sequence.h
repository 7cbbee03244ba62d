// The type of the fields that are lists in generated structs: a vector of tables that have no `key`, of unions, or of
// strings that have no `max_item_length`. Objects and messages alike own theirs.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <utility>
#include <vector>

#include <replicate/detail/collection.h>

namespace replicate {

// Entries in the game's own order. Copying a Sequence copies them. It notes which entries were written, so `[]` and the
// iterators give constant entries, and writing goes through `edit` or `set`. It also has `size`, `empty`, `begin`,
// `end`, `edit_all`, `erase_if` and `clear`.
//
// Reaching, inserting or erasing an entry takes time in proportion to the logarithm of the size. A reference to an
// entry lasts until that entry is erased or next edited, or until the step ends. An index out of range is fatal.
template <class T>
class Sequence : public detail::Collection<T> {
 public:
  Sequence() = default;
  Sequence(std::initializer_list<T> entries) : Sequence(entries.begin(), entries.end()) {}
  template <std::input_iterator Iterator>
  Sequence(Iterator first, Iterator last) {
    for (; first != last; ++first) push_back(*first);
  }

  const T& operator[](std::size_t index) const { return this->entry(index); }
  const T& front() const { return this->entry(0); }
  const T& back() const { return this->entry(this->size() - 1); }

  // These four return the entry, for writing.
  T& edit(std::size_t index) { return this->edit_entry(index); }
  T& set(std::size_t index, T value) { return edit(index) = std::move(value); }
  T& insert(std::size_t index, T value) { return this->insert_entry(index, std::move(value)); }
  T& push_back(T value) { return this->insert_entry(this->size(), std::move(value)); }

  void erase(std::size_t index) { rep_collection_erase(this->field(), index); }
  void pop_back() { erase(this->size() - 1); }
  // Erases entries from the end, or adds entries that have their defaults.
  void resize(std::size_t count) {
    while (this->size() > count) pop_back();
    while (this->size() < count) push_back({});
  }

  friend bool operator==(const Sequence& a, const Sequence& b) { return a.equals(b); }

  template <class U>
  friend std::vector<EntryChange<std::size_t, U>> changes(const Sequence<U>& before, const Sequence<U>& after);

 private:
  static std::size_t index_of(std::size_t index, const T& /*entry*/) { return index; }
};

// Lists the entries that were added, changed or removed, in order. For the two states in a Changed notice, at any
// depth, the time follows the number of differences and not the size.
template <class T>
std::vector<EntryChange<std::size_t, T>> changes(const Sequence<T>& before, const Sequence<T>& after) {
  return after.template compare<std::size_t, &Sequence<T>::index_of>(before);
}

}  // namespace replicate
