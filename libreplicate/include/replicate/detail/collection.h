// What Sequence, Map and Indirect share: owning a rep_collection, and reading its entries. T may be incomplete until a
// member function is used, so that a table can hold itself.
#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

#include <replicate/c/collection.h>
#include <replicate/schema.h>
#include <replicate/text.h>
#include <replicate/traits.h>

namespace replicate {

// One difference between two states of a Map or a Sequence. It points into those states, and lasts as long as they do.
template <class Key, class T>
struct EntryChange {
  // In a Sequence this is the entry's index: in the later state, or in the earlier one if the entry was removed.
  Key key;
  const T* before;  // Null if the entry was added.
  const T* after;   // Null if the entry was removed.

  bool added() const { return before == nullptr; }
  bool removed() const { return after == nullptr; }
  bool changed() const { return !added() && !removed(); }
};

namespace detail {

// The layout from which the library makes a new entry. It needs none for a string.
template <class T>
const rep_layout* entry_layout() {
  if constexpr (std::is_same_v<T, String<>>) {
    return nullptr;
  } else {
    static const rep_layout* const layout = [] {
      const auto type = Traits<T>::schema().find(Traits<T>::type);
      if (!type) rep_fatal("the schema does not have the type of this collection's entries");
      return type->layout;
    }();
    return layout;
  }
}

// It points to the field and not to the collection, so it stays valid when an entry is edited.
template <class T>
class EntryIterator {
 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = T;
  using difference_type = std::ptrdiff_t;
  using pointer = const T*;
  using reference = const T&;

  EntryIterator() = default;
  EntryIterator(rep_collection* const* field, difference_type index) : field_(field), index_(index) {}

  const T* operator->() const {
    return static_cast<const T*>(rep_collection_at(*field_, static_cast<std::size_t>(index_)));
  }
  const T& operator*() const { return *operator->(); }
  const T& operator[](difference_type count) const { return *(*this + count); }

  EntryIterator& operator+=(difference_type count) { return *this = *this + count; }
  EntryIterator& operator-=(difference_type count) { return *this += -count; }
  EntryIterator& operator++() { return *this += 1; }
  EntryIterator& operator--() { return *this -= 1; }
  EntryIterator operator++(int) { return std::exchange(*this, *this + 1); }
  EntryIterator operator--(int) { return std::exchange(*this, *this - 1); }
  friend EntryIterator operator+(EntryIterator at, difference_type count) { return {at.field_, at.index_ + count}; }
  friend EntryIterator operator+(difference_type count, EntryIterator at) { return at + count; }
  friend EntryIterator operator-(EntryIterator at, difference_type count) { return at + -count; }
  friend difference_type operator-(EntryIterator a, EntryIterator b) { return a.index_ - b.index_; }
  friend bool operator==(EntryIterator a, EntryIterator b) { return a.index_ == b.index_; }
  friend std::strong_ordering operator<=>(EntryIterator a, EntryIterator b) { return a.index_ <=> b.index_; }

 private:
  rep_collection* const* field_ = nullptr;
  difference_type index_ = 0;
};

// Goes through the entries once, and gives each for writing.
template <class T>
class EditRange {
 public:
  explicit EditRange(rep_collection** field) : field_(field) {}

  EditRange begin() const { return *this; }
  std::default_sentinel_t end() const { return {}; }
  T& operator*() const { return *static_cast<T*>(rep_collection_edit(field_, index_)); }
  void operator++() { ++index_; }
  bool operator==(std::default_sentinel_t /*end*/) const { return index_ >= rep_collection_size(*field_); }

 private:
  rep_collection** field_;
  std::size_t index_ = 0;
};

template <class T>
class Collection {
 public:
  using value_type = T;
  using const_iterator = EntryIterator<T>;

  Collection() = default;
  Collection(const Collection& other) noexcept { rep_collection_assign(&handle_, other.handle_); }
  Collection(Collection&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Collection& operator=(const Collection& other) noexcept {
    if (this != &other) rep_collection_assign(&handle_, other.handle_);
    return *this;
  }
  // `other` may lie inside this collection, so it is emptied before the old entries are freed.
  Collection& operator=(Collection&& other) noexcept {
    Collection taken(std::move(other));
    std::swap(handle_, taken.handle_);
    return *this;
  }
  ~Collection() { clear(); }

  std::size_t size() const { return handle_ != nullptr ? rep_collection_size(handle_) : 0; }
  bool empty() const { return size() == 0; }
  const_iterator begin() const { return {&handle_, 0}; }
  const_iterator end() const { return {&handle_, static_cast<std::ptrdiff_t>(size())}; }
  void clear() {
    if (handle_ != nullptr) rep_collection_assign(&handle_, nullptr);
  }
  // For `for (Item& item : items.edit_all())`. Only the fields that the loop really changes are sent.
  EditRange<T> edit_all() { return EditRange<T>(&handle_); }
  // Erases each entry for which `erases(entry)` is true, and returns how many there were.
  template <class Predicate>
  std::size_t erase_if(Predicate erases) {
    const std::size_t before = size();
    for (std::size_t index = 0; index < size();) {
      if (erases(entry(index))) {
        rep_collection_erase(&handle_, index);
      } else {
        ++index;
      }
    }
    return before - size();
  }

 protected:
  rep_collection** field() { return &handle_; }
  const rep_collection* handle() const { return handle_; }
  const T& entry(std::size_t index) const { return *static_cast<const T*>(rep_collection_at(handle_, index)); }
  T& edit_entry(std::size_t index) { return *static_cast<T*>(rep_collection_edit(&handle_, index)); }
  T& insert_entry(std::size_t index, T&& value) {
    return *static_cast<T*>(rep_collection_insert(&handle_, entry_layout<T>(), index)) = std::move(value);
  }
  bool equals(const Collection& other) const { return std::equal(begin(), end(), other.begin(), other.end()); }

  // Lists what differs from `earlier`. `key_of` is given an entry's index and the entry.
  template <class Key, Key (*key_of)(std::size_t, const T&)>
  std::vector<EntryChange<Key, T>> compare(const Collection& earlier) const {
    using Changes = std::vector<EntryChange<Key, T>>;
    const auto add = [](void* user, std::size_t index, const void* old_entry, const void* new_entry) {
      const auto* before = static_cast<const T*>(old_entry);
      const auto* after = static_cast<const T*>(new_entry);
      static_cast<Changes*>(user)->push_back({key_of(index, after != nullptr ? *after : *before), before, after});
    };
    Changes found;
    rep_collection_compare(earlier.handle_, handle_, add, &found);
    return found;
  }

 private:
  rep_collection* handle_ = nullptr;
};

}  // namespace detail
}  // namespace replicate
