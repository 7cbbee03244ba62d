#include "codec/value/entry_tree.h"

#include <array>
#include <new>
#include <utility>

#include <boost/container/small_vector.hpp>

#include "codec/value/operations.h"

namespace replicate::impl {

struct EntryTree::Node {
  explicit Node(Entry* own_entry) : entry(own_entry) {}

  Entry* entry;
  std::array<Node*, 2> children{};
  std::uint32_t count = 1;
  std::uint32_t sharers = 1;
};

namespace {

using Node = EntryTree::Node;

std::size_t count_of(const Node* node) { return node != nullptr ? node->count : 0; }

void release_node(const Layout& layout, Node* node) {
  if (node == nullptr || --node->sharers != 0) return;
  for (Node* child : node->children) release_node(layout, child);
  Entry::release(layout, node->entry);
  delete node;
}

// Replaces a node that is shared with a copy, which may be written.
Node& own(Node*& node) {
  if (node->sharers == 1) return *node;
  --node->sharers;
  node = new Node(*node);
  node->sharers = 1;
  ++node->entry->sharers;
  for (Node* child : node->children) {
    if (child != nullptr) ++child->sharers;
  }
  return *node;
}

void recount(Node& node) {
  node.count = static_cast<std::uint32_t>(1 + count_of(node.children[0]) + count_of(node.children[1]));
}

// Makes the child on this side the root of the subtree.
void rotate(Node*& root, std::size_t side) {
  Node& lowered = own(root);
  Node& raised = own(lowered.children[side]);
  lowered.children[side] = std::exchange(raised.children[1 - side], &lowered);
  recount(lowered);
  recount(raised);
  root = &raised;
}

// A subtree's weight is its count plus one. No node has one side more than 3 times as heavy as the other. With the
// threshold of 2 for a double rotation, one pass restores that after any single insertion or removal.
void rebalance(Node*& root) {
  recount(*root);
  for (const std::size_t side : {0, 1}) {
    const Node* heavy = root->children[side];
    if (count_of(heavy) + 1 <= 3 * (count_of(root->children[1 - side]) + 1)) continue;
    if (count_of(heavy->children[1 - side]) + 1 >= 2 * (count_of(heavy->children[side]) + 1)) {
      rotate(root->children[side], 1 - side);
    }
    return rotate(root, side);
  }
}

void insert_into(Node*& root, std::size_t index, Entry* entry) {
  if (root == nullptr) {
    root = new Node(entry);
    return;
  }
  Node& node = own(root);
  const std::size_t left = count_of(node.children[0]);
  insert_into(node.children[index > left ? 1 : 0], index > left ? index - left - 1 : index, entry);
  rebalance(root);
}

// Returns the entry, with the tree's share of it.
Entry* take_from(Node*& root, std::size_t index) {
  Node& node = own(root);
  const std::size_t left = count_of(node.children[0]);
  Entry* taken = node.entry;
  if (index != left) {
    taken = take_from(node.children[index > left ? 1 : 0], index > left ? index - left - 1 : index);
  } else if (node.children[1] != nullptr) {
    node.entry = take_from(node.children[1], 0);
  } else {
    delete std::exchange(root, node.children[0]);
    return taken;
  }
  rebalance(root);
  return taken;
}

bool visit_in_order(const Node* node, FunctionRef<bool(Entry&)> visit) {
  return node == nullptr ||
         (visit_in_order(node->children[0], visit) && visit(*node->entry) && visit_in_order(node->children[1], visit));
}

// What is left of a tree that is being compared: whole subtrees and single entries, with the first on top.
class Cursor {
 public:
  explicit Cursor(const Node* root) { push_subtree(root); }

  bool done() const { return stack_.empty(); }
  std::size_t index() const { return index_; }
  // At most one of these two is not null.
  const Node* subtree() const { return !done() && stack_.back().whole ? stack_.back().node : nullptr; }
  Entry* entry() const { return !done() && !stack_.back().whole ? stack_.back().node->entry : nullptr; }

  void skip() {
    index_ += stack_.back().whole ? stack_.back().node->count : 1;
    stack_.pop_back();
  }
  void open() {
    const Node* node = stack_.back().node;
    stack_.pop_back();
    push_subtree(node->children[1]);
    stack_.push_back({node, false});
    push_subtree(node->children[0]);
  }

 private:
  struct Item {
    const Node* node;
    bool whole;
  };

  void push_subtree(const Node* node) {
    if (node != nullptr) stack_.push_back({node, true});
  }

  boost::container::small_vector<Item, 32> stack_;
  std::size_t index_ = 0;
};

// Both cursors are at an entry or at their end, and one is at an entry.
void compare_next(Cursor& from, Cursor& to, bool keyed, EntryTree::Compare visit) {
  Entry* before = from.entry();
  Entry* after = to.entry();
  const int order = keyed && before != nullptr && after != nullptr ? before->key.compare(after->key) : 0;
  if (order < 0) after = nullptr;
  if (order > 0) before = nullptr;
  if (before != after) visit(after != nullptr ? to.index() : from.index(), before, after);
  if (before != nullptr) from.skip();
  if (after != nullptr) to.skip();
}

}  // namespace

Entry* Entry::make(const Layout& layout, const void* from, std::string key) {
  auto* entry = new (::operator new(sizeof(Entry) + layout.size)) Entry;
  entry->key = std::move(key);
  share_struct(layout, from, entry->value());
  return entry;
}

void Entry::release(const Layout& layout, Entry* entry) {
  if (--entry->sharers != 0) return;
  release_struct(layout, entry->value());
  entry->~Entry();
  ::operator delete(entry);
}

EntryTree::EntryTree(const EntryTree& other) : layout_(other.layout_), root_(other.root_) {
  if (root_ != nullptr) ++root_->sharers;
}

EntryTree::~EntryTree() { release_node(*layout_, root_); }

std::size_t EntryTree::size() const { return count_of(root_); }

Entry& EntryTree::at(std::size_t index) const {
  for (const Node* node = root_;;) {
    const std::size_t left = count_of(node->children[0]);
    if (index == left) return *node->entry;
    node = node->children[index > left ? 1 : 0];
    if (index > left) index -= left + 1;
  }
}

std::size_t EntryTree::lower_bound(std::string_view key) const {
  std::size_t index = 0;
  for (const Node* node = root_; node != nullptr;) {
    const bool below = node->entry->key < key;
    if (below) index += count_of(node->children[0]) + 1;
    node = node->children[below ? 1 : 0];
  }
  return index;
}

void EntryTree::for_each(FunctionRef<bool(Entry&)> visit) const { visit_in_order(root_, visit); }

Entry& EntryTree::edit(std::size_t index) {
  Node* node = &own(root_);
  for (std::size_t left = count_of(node->children[0]); index != left; left = count_of(node->children[0])) {
    node = &own(node->children[index > left ? 1 : 0]);
    if (index > left) index -= left + 1;
  }
  if (node->entry->sharers > 1) {
    --node->entry->sharers;
    node->entry = Entry::make(*layout_, node->entry->value(), node->entry->key);
  }
  return *node->entry;
}

void EntryTree::insert(std::size_t index, Entry* entry) { insert_into(root_, index, entry); }

void EntryTree::erase(std::size_t index) { Entry::release(*layout_, take_from(root_, index)); }

// Wherever both trees are about to give the same subtree, it is skipped. Otherwise the larger is opened, since the
// smaller may be a part of it.
void EntryTree::compare(const EntryTree* earlier, const EntryTree* later, bool keyed, Compare visit) {
  Cursor from(earlier != nullptr ? earlier->root_ : nullptr);
  Cursor to(later != nullptr ? later->root_ : nullptr);
  while (!from.done() || !to.done()) {
    if (from.subtree() != to.subtree()) {
      (count_of(from.subtree()) >= count_of(to.subtree()) ? from : to).open();
    } else if (from.subtree() != nullptr) {
      from.skip();
      to.skip();
    } else {
      compare_next(from, to, keyed, visit);
    }
  }
}

}  // namespace replicate::impl
