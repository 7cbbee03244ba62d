// The entries of a collection, as a persistent tree. A copy of the tree shares all its nodes, and a change copies only
// the path to one entry. So the host can keep the last state of a map and a client its recent ones, and either finds
// what differs between two states without looking at the rest.
//
// The tree is weight-balanced. Each node counts the entries below it, which serves both to balance it and to find an
// entry by its index.
#pragma once

#include <string>
#include <string_view>

#include "base/function_ref.h"
#include "schema/model.h"

namespace replicate::impl {

// One element's struct follows this header in memory.
struct alignas(kMostAlignment) Entry {
  // The entry starts as a copy of `from`, whose contents it shares.
  static Entry* make(const Layout& layout, const void* from, std::string key);
  static void release(const Layout& layout, Entry* entry);
  void* value() { return this + 1; }

  std::string key;  // Empty in a list. In a map, the entries are in the order of these bytes.
  std::uint32_t sharers = 1;
};

class EntryTree {
 public:
  // Either entry is null if it is not there. The index is that of `after`, or else that of `before`.
  using Compare = FunctionRef<void(std::size_t index, Entry* before, Entry* after)>;

  explicit EntryTree(const Layout& layout) : layout_(&layout) {}
  EntryTree(const EntryTree& other);
  EntryTree& operator=(const EntryTree&) = delete;
  ~EntryTree();

  std::size_t size() const;
  Entry& at(std::size_t index) const;
  // The index of the first entry whose key is not below this one.
  std::size_t lower_bound(std::string_view key) const;
  // Visits the entries in order, until `visit` returns false.
  void for_each(FunctionRef<bool(Entry&)> visit) const;

  // Returns the entry once this tree alone has it, so that it may be written.
  Entry& edit(std::size_t index);
  // The tree takes over the caller's share of the entry.
  void insert(std::size_t index, Entry* entry);
  void erase(std::size_t index);

  // Visits the entries that the trees do not share, matched by key or else by index. Either tree may be null.
  static void compare(const EntryTree* earlier, const EntryTree* later, bool keyed, Compare visit);

  struct Node;

 private:
  const Layout* layout_;
  Node* root_ = nullptr;
};

}  // namespace replicate::impl
