#include "host/objects/store.h"

#include "codec/value/operations.h"

namespace replicate::impl {

Store::Store(const std::vector<TypeCodec>& type_codecs, const Store* original)
    : type_codecs_(&type_codecs), original_(original) {
  for (Entry& each : empty_page_->entries) each.type_codec = type_codecs.data();
  types_.reserve(type_codecs.size());
  for (const TypeCodec& type_codec : type_codecs) {
    types_.push_back({ObjectPool(round_up(type_codec.value_bytes + type_codec.record_words * sizeof(Word),
                                          std::max<std::size_t>(type_codec.type->layout.alignment, sizeof(Word))))});
  }
}

Store::~Store() {
  for (Index index = 0; index < capacity(); ++index) {
    if (entry(index).record != nullptr) release(index);
  }
}

void Store::add_page() {
  pages_.push_back(empty_page_.get());
  page_uses_.emplace_back();
}

void Store::match_capacity() {
  while (capacity() < original_->capacity()) add_page();
}

// Makes sure that the entry's page is there, and counts the entry as in use.
void Store::use_entry(Index index) {
  if (index == capacity()) add_page();
  PageUse& use = page_uses_[index / kPageSize];
  if (!use.page) {
    edited_.resize(edited_.size() + kPageSize);
    use.page = std::make_unique<Page>(*empty_page_);
    for (Entry& each : use.page->entries) each.generation = use.first_generation;
    pages_[index / kPageSize] = use.page.get();
  }
  ++use.used;
}

void Store::trim() {
  for (std::size_t i = 0; i < pages_.size(); ++i) {
    PageUse& use = page_uses_[i];
    if (use.used != 0 || !use.page) continue;
    use.first_generation = std::ranges::max(use.page->entries, {}, &Entry::generation).generation;
    use.page.reset();
    pages_[i] = empty_page_.get();
    edited_.resize(edited_.size() - kPageSize);
  }
  trim_scratch(spawned_, edited_, destroyed_);
}

Index Store::spawn(const Type& type, const void* value) {
  const Index index = indices_.take();
  use_entry(index);
  fill_entry(index, type, value);
  return index;
}

Index Store::spawn_with_id(rep_id id, const Type& type, const void* value) {
  const Index index = index_of(id);
  indices_.take(index);
  while (capacity() <= index) add_page();
  use_entry(index);
  entry(index).generation = static_cast<std::uint32_t>(id >> 32U);
  fill_entry(index, type, value);
  return index;
}

std::vector<std::uint32_t> Store::generations() const {
  std::vector<std::uint32_t> all(capacity());
  for (std::size_t i = 0; i < page_uses_.size(); ++i) {
    const PageUse& use = page_uses_[i];
    for (Index j = 0; j < kPageSize; ++j)
      all[i * kPageSize + j] = use.page ? use.page->entries[j].generation : use.first_generation;
  }
  return all;
}

// A page whose entries all have one generation needs no memory until it is used.
void Store::restore_ids(std::span<const std::uint32_t> generations, Index extent, std::span<const Index> free) {
  indices_.restore(extent, free);
  for (Index index = 0; index < generations.size(); ++index) {
    const std::uint32_t generation = generations[index];
    if (index == capacity()) {
      add_page();
      if (generations.size() - index >= kPageSize) page_uses_.back().first_generation = std::max(generation, 1U);
    }
    if (generation == page_uses_.back().first_generation) continue;
    use_entry(index);
    entry(index).generation = generation;
    // An entry whose generations are used up counts as in use for ever.
    if (generation != 0) --page_uses_.back().used;
  }
}

void Store::spawn_restored(Index index, const Type& type) {
  use_entry(index);
  fill_entry(index, type, nullptr);
}

void Store::spawn_copy(Index index, const Type& type) {
  use_entry(index);
  entry(index).generation = original_->entry(index).generation;
  fill_entry(index, type, nullptr);
}

void Store::fill_entry(Index index, const Type& type, const void* value) {
  TypeObjects& objects = types_[type.index];
  Entry& entry = this->entry(index);
  // A new object starts out marked as edited, so that an edit in this step does not add it to that list as well.
  const TypeCodec& type_codec = (*type_codecs_)[type.index];
  entry = {&type_codec,
           reinterpret_cast<Word*>(objects.pool.allocate() + type_codec.value_bytes),
           entry.generation,
           type.key,
           static_cast<std::uint32_t>(objects.members.size()),
           type.index,
           true};
  objects.members.push_back(index);
  copy_struct(type.layout, value != nullptr ? value : type.layout.defaults.data(), this->value(index));
  objects.spawned_at.push_back(static_cast<std::uint32_t>(spawned_.size()));
  spawned_.push_back(index);
  ++objects.alive;
  ++alive_;
}

// Members are only appended during a step, so those that were spawned later are the last ones.
std::uint32_t Store::members_before(std::size_t type, std::uint32_t spawned) const {
  const TypeObjects& objects = types_[type];
  const auto later = objects.spawned_at.end() - std::ranges::lower_bound(objects.spawned_at, spawned);
  return static_cast<std::uint32_t>(std::ssize(objects.members) - later);
}

void Store::forget_spawned() {
  for (const Index index : spawned_) {
    std::vector<std::uint32_t>& spawned_at = types_[entry(index).type].spawned_at;
    spawned_at.clear();
    impl::trim(spawned_at, kKeptScratchBytes);
  }
  spawned_.clear();
}

void Store::destroy(Index index) {
  entry(index).key = 0;
  --types_[entry(index).type].alive;
  --alive_;
  destroyed_.push_back(index);
}

void Store::commit_spawn(Index index, Stamp now, ClampedFields& clamped) {
  record(index).create(value(index), now, clamped);
  entry(index).edited = false;
  entry(index).committed = true;
  page(index).changed[index % kPageSize] = now;
}

void Store::force_dirty(Index index, Stamp now) {
  record(index).head().changed.fill(now);
  record(index).head().marked = now;
  page(index).changed[index % kPageSize] = now;
}

void Store::release(Index index) {
  Entry& entry = this->entry(index);
  TypeObjects& objects = types_[entry.type];
  if (entry.committed) record(index).destroy();
  release_struct(type(index).layout, value(index));
  objects.pool.free(offset_by(value(index), 0));
  this->entry(objects.members.back()).member = entry.member;
  objects.members[entry.member] = objects.members.back();
  objects.members.pop_back();
  impl::trim(objects.members);
  entry = {entry.type_codec, nullptr, entry.generation + 1};
  track(index) = {};
  // An entry whose generations are used up is never used again, so that no id is repeated.
  if (entry.generation == 0) return;
  if (original_ == nullptr) indices_.give_back(index);
  --page_uses_[index / kPageSize].used;
}

void Store::restart_stamps() {
  for (Index index = 0; index < capacity(); ++index) {
    if (!committed(index)) continue;
    record(index).restart_stamps();
    page(index).changed[index % kPageSize] = 1;
  }
}

}  // namespace replicate::impl
