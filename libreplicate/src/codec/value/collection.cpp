// The operations on a collection, and the functions of c/collection.h.
#include "codec/value/collection.h"

#include "base/error.h"
#include "codec/value/operations.h"

std::size_t rep_collection::find(std::string_view key) const {
  const std::size_t index = entries.lower_bound(key);
  return index < entries.size() && entries.at(index).key == key ? index : entries.size();
}

namespace replicate::impl {
namespace {

// Returns storage that this field alone uses. The field must not be empty.
rep_collection& writable_collection(rep_collection** field) {
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): callers have checked an index against the size.
  if (rep_collection& shared = **field; shared.sharers > 1) {
    --shared.sharers;
    *field = new rep_collection{shared.type, shared.keyed, shared.entries};
  }
  return **field;
}

// The same for a field that is about to gain an entry.
rep_collection& writable_collection(rep_collection** field, const Type& type, bool keyed) {
  if (*field == nullptr) {
    std::shared_ptr<const Schema> schema = type.schema != nullptr ? type.schema->shared_from_this() : nullptr;
    *field = new rep_collection{{std::move(schema), &type}, keyed, EntryTree(type.layout)};
  }
  if ((*field)->keyed != keyed || (*field)->type->layout.size != type.layout.size) {
    fatal("an entry was added to a collection of another type");
  }
  return writable_collection(field);
}

rep_collection* deep_copy(const rep_collection* from) {
  if (from == nullptr) return nullptr;
  const Layout& layout = from->type->layout;
  auto* copy = new rep_collection{from->type, from->keyed, EntryTree(layout)};
  from->entries.for_each([&](Entry& entry) {
    Entry* made = Entry::make(layout, layout.defaults.data(), entry.key);
    release_struct(layout, made->value());
    copy_struct(layout, from->value_of(entry), made->value());
    copy->entries.insert(copy->entries.size(), made);
    return true;
  });
  return copy;
}

void release_collection(rep_collection* collection) {
  if (collection != nullptr && --collection->sharers == 0) delete collection;
}

void check_index(const rep_collection* collection, std::size_t index) {
  if (index >= rep_collection_size(collection)) fatal("a collection's index is out of range");
}

// The entries of a list of dynamic strings, for a caller that has no schema at hand.
const Type& string_entry_type() {
  static const Type& type = *[] {
    auto* made = new Type();
    made->layout.size = sizeof(void*);
    made->layout.defaults.resize(sizeof(void*));
    made->layout.owning.push_back(0);
    made->layout.variables.emplace_back().coding = Coding::DynamicString;
    made->layout.variables.back().size = sizeof(void*);
    return made;
  }();
  return type;
}

const Type& entry_type(const rep_layout* element) {
  return element != nullptr ? *reinterpret_cast<const Layout*>(element)->type : string_entry_type();
}

class CollectionOperations final : public Operations {
 public:
  void share(void* at) const override {
    if (*collection_field(at) != nullptr) ++(*collection_field(at))->sharers;
  }
  void duplicate(void* at) const override { *collection_field(at) = deep_copy(collection_at(at)); }
  void release(void* at) const override { release_collection(std::exchange(*collection_field(at), nullptr)); }
  bool equal(const Variable& variable, const void* a, const void* b) const override {
    bool same = count(a) == count(b);
    if (!same) return false;
    compare(variable, a, b, [&](std::size_t, const void* before, const void* after) {
      same = same && before != nullptr && after != nullptr && same_struct(*variable.element, before, after);
    });
    return same;
  }
  void round(const Variable& variable, void* at, unsigned depth) const override {
    const std::size_t sent = sent_count(variable, at, depth);
    for (std::size_t i = 0; i < count(at);) {
      if (i < sent && (!variable.keyed || has_valid_key(*variable.entry, element(variable, at, i)))) {
        round_struct(*variable.element, edit(at, i++), depth + 1);
      } else {
        rep_collection_erase(collection_field(at), i);
      }
    }
  }

  std::size_t count(const void* at) const override { return rep_collection_size(collection_at(at)); }
  const void* element(const Variable& /*variable*/, const void* at, std::size_t index) const override {
    return rep_collection_at(collection_at(at), index);
  }
  void* edit(void* at, std::size_t index) const override { return rep_collection_edit(collection_field(at), index); }
  std::size_t sent_count(const Variable& variable, const void* at, unsigned depth) const override {
    if (depth >= kMostDepth) return 0;
    std::size_t sent = Operations::sent_count(variable, at, depth);
    if (variable.keyed) for_each_sent(variable, at, std::exchange(sent, 0), [&](const void*) { ++sent; });
    return sent;
  }
  void for_each_sent(const Variable& variable, const void* at, std::size_t sent, Visit visit) const override {
    if (sent == 0) return;
    const rep_collection& collection = *collection_at(at);
    collection.entries.for_each([&](Entry& entry) {
      const void* value = collection.value_of(entry);
      if (variable.keyed && !has_valid_key(*variable.entry, value)) return true;
      visit(value);
      return --sent != 0;
    });
  }
  bool fill(const Variable& variable, void* at, std::size_t count, Arena* /*arena*/, Fill fill) const override {
    const Layout& layout = *variable.element;
    for (std::size_t i = 0; i < count; ++i) {
      Entry* entry = Entry::make(layout, layout.defaults.data(), {});
      bool filled = fill(entry->value());
      if (variable.keyed) entry->key = load_key(*variable.entry, entry->value());
      filled = filled && (!variable.keyed || i == 0 || collection_at(at)->find(entry->key) == i);
      if (!filled) {
        Entry::release(layout, entry);
        return false;
      }
      EntryTree& entries = writable_collection(collection_field(at), *variable.entry, variable.keyed).entries;
      entries.insert(variable.keyed ? entries.lower_bound(entry->key) : i, entry);
    }
    return true;
  }
  void compare(const Variable& /*variable*/, const void* a, const void* b, Compare visit) const override {
    compare_entries(collection_at(a), collection_at(b), [&](std::size_t index, Entry* before, Entry* after) {
      visit(index, before != nullptr ? collection_at(a)->value_of(*before) : nullptr,
            after != nullptr ? collection_at(b)->value_of(*after) : nullptr);
    });
  }
};

}  // namespace

const Operations& collection_operations() {
  static constexpr CollectionOperations kOperations;
  return kOperations;
}

void* insert_entry(rep_collection** field, const Type& type, std::size_t index) {
  Entry* entry = Entry::make(type.layout, type.layout.defaults.data(), {});
  writable_collection(field, type, false).entries.insert(index, entry);
  return entry->value();
}

void* emplace_entry(rep_collection** field, const Type& type, std::string key) {
  rep_collection& map = writable_collection(field, type, true);
  const std::size_t index = map.entries.lower_bound(key);
  if (index == map.entries.size() || map.entries.at(index).key != key) {
    map.entries.insert(index, Entry::make(type.layout, type.layout.defaults.data(), std::move(key)));
  }
  return map.value_of(map.entries.edit(index));
}

std::size_t find_entry(const rep_collection* map, const Type& type, const void* value) {
  return map != nullptr ? map->find(load_key(type, value)) : 0;
}

bool set_entry(rep_collection** field, const Variable& variable, std::size_t index, const void* value) {
  const Type& type = *variable.entry;
  const std::size_t size = rep_collection_size(*field);
  if (variable.keyed ? !has_valid_key(type, value) : index > size) return false;
  void* entry = variable.keyed  ? emplace_entry(field, type, load_key(type, value))
                : index == size ? insert_entry(field, type, index)
                                : rep_collection_edit(field, index);
  release_struct(type.layout, entry);
  share_struct(type.layout, value, entry);
  return true;
}

void compare_entries(const rep_collection* earlier, const rep_collection* later, EntryTree::Compare visit) {
  if (earlier == later) return;
  EntryTree::compare(earlier != nullptr ? &earlier->entries : nullptr, later != nullptr ? &later->entries : nullptr,
                     (earlier != nullptr ? earlier : later)->keyed, visit);
}

}  // namespace replicate::impl

using namespace replicate::impl;

size_t rep_collection_size(const rep_collection* collection) noexcept {
  return collection != nullptr ? collection->entries.size() : 0;
}

const void* rep_collection_at(const rep_collection* collection, size_t index) noexcept {
  check_index(collection, index);
  return collection->value_of(collection->entries.at(index));
}

size_t rep_collection_find(const rep_collection* map, const void* key, size_t key_size) noexcept {
  if (map == nullptr) return 0;
  if (!map->keyed) fatal("a list has no keys to find");
  return map->find(make_key(*map->type, {static_cast<const char*>(key), key_size}));
}

void* rep_collection_edit(rep_collection** field, size_t index) noexcept {
  check_index(*field, index);
  rep_collection& collection = writable_collection(field);
  return collection.value_of(collection.entries.edit(index));
}

void* rep_collection_insert(rep_collection** field, const rep_layout* element, size_t index) noexcept {
  if (index != 0) check_index(*field, index - 1);
  return insert_entry(field, entry_type(element), index);
}

void* rep_collection_emplace(rep_collection** field, const rep_layout* element, const void* key,
                             size_t key_size) noexcept {
  const Type& type = entry_type(element);
  if (type.key_field < 0) fatal("the entries of a map must be of a table that has a key");
  return emplace_entry(field, type, make_key(type, {static_cast<const char*>(key), key_size}));
}

void rep_collection_erase(rep_collection** field, size_t index) noexcept {
  check_index(*field, index);
  if (rep_collection_size(*field) == 1) return rep_collection_assign(field, nullptr);
  writable_collection(field).entries.erase(index);
}

void rep_collection_assign(rep_collection** field, const rep_collection* from) noexcept {
  if (*field != from) release_collection(std::exchange(*field, deep_copy(from)));
}

void rep_collection_compare(const rep_collection* earlier, const rep_collection* later,
                            void (*visit)(void* user, size_t index, const void* before, const void* after),
                            void* user) noexcept {
  compare_entries(earlier, later, [&](std::size_t index, Entry* before, Entry* after) {
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): a null collection has no entries.
    const void* from = before != nullptr ? earlier->value_of(*before) : nullptr;
    const void* to = after != nullptr ? later->value_of(*after) : nullptr;
    if (from == nullptr || to == nullptr || !same_struct(later->type->layout, from, to)) visit(user, index, from, to);
  });
}
