#include "host/objects/store.h"

namespace replicate::impl {

Store::Store(const std::vector<TypeCodec>& type_codecs) : type_codecs_(&type_codecs) {
  for (Place& each : vacant_->places) each.type_codec = type_codecs.data();
  types_.reserve(type_codecs.size());
  for (const TypeCodec& type_codec : type_codecs) {
    types_.push_back({ObjectPool(round_up(type_codec.value_bytes + type_codec.record_words * sizeof(Word),
                                          std::max<std::size_t>(type_codec.type->layout.alignment, sizeof(Word))))});
  }
}

Store::~Store() {
  for (Index index = 0; index < capacity(); ++index) {
    if (place(index).record != nullptr) release(index);
  }
}

void Store::use_place(Index index) {
  if (index == capacity()) {
    pages_.push_back(vacant_.get());
    page_uses_.emplace_back();
  }
  PageUse& use = page_uses_[index / kPageSize];
  if (!use.page) {
    edited_.resize(edited_.size() + kPageSize);
    use.page = std::make_unique<Page>(*vacant_);
    for (Place& each : use.page->places) each.generation = use.first_generation;
    pages_[index / kPageSize] = use.page.get();
  }
  ++use.used;
}

void Store::trim() {
  for (std::size_t i = 0; i < pages_.size(); ++i) {
    PageUse& use = page_uses_[i];
    if (use.used != 0 || !use.page) continue;
    use.first_generation = std::ranges::max(use.page->places, {}, &Place::generation).generation;
    use.page.reset();
    pages_[i] = vacant_.get();
    edited_.resize(edited_.size() - kPageSize);
  }
  trim_scratch(spawned_, edited_, destroyed_);
}

Index Store::spawn(const Type& type, const void* value) {
  const Index index = indices_.take();
  use_place(index);
  OfType& of_type = types_[type.index];
  Place& place = this->place(index);
  // Counted as edited, so that it is not also listed as such.
  const TypeCodec& type_codec = (*type_codecs_)[type.index];
  place = {&type_codec,
           reinterpret_cast<Word*>(of_type.pool.allocate() + type_codec.value_bytes),
           place.generation,
           type.key,
           static_cast<std::uint32_t>(of_type.members.size()),
           type.index,
           true};
  of_type.members.push_back(index);
  copy_object(type.layout, value != nullptr ? value : type.layout.defaults.data(), this->value(index));
  of_type.spawned_at.push_back(static_cast<std::uint32_t>(spawned_.size()));
  spawned_.push_back(index);
  ++of_type.alive;
  ++alive_;
  return index;
}

// Members are only appended during a step, so those spawned since are the last ones.
std::uint32_t Store::members_before(std::size_t type, std::uint32_t spawned) const {
  const OfType& of_type = types_[type];
  const auto later = of_type.spawned_at.end() - std::ranges::lower_bound(of_type.spawned_at, spawned);
  return static_cast<std::uint32_t>(std::ssize(of_type.members) - later);
}

void Store::forget_spawned() {
  for (const Index index : spawned_) {
    std::vector<std::uint32_t>& spawned_at = types_[place(index).type].spawned_at;
    spawned_at.clear();
    impl::trim(spawned_at, kKeptScratchBytes);
  }
  spawned_.clear();
}

void Store::destroy(Index index) {
  place(index).key = 0;
  --types_[place(index).type].alive;
  --alive_;
  destroyed_.push_back(index);
}

void Store::commit_spawn(Index index, Stamp now, ClampedFields& clamped) {
  record(index).create(value(index), now, clamped);
  place(index).edited = false;
  place(index).committed = true;
  page(index).changed[index % kPageSize] = now;
}

void Store::force_dirty(Index index, Stamp now) {
  record(index).head().changed.fill(now);
  page(index).changed[index % kPageSize] = now;
}

void Store::release(Index index) {
  Place& place = this->place(index);
  OfType& of_type = types_[place.type];
  if (place.committed) record(index).destroy();
  free_vectors(type(index).layout, value(index));
  of_type.pool.free(offset_by(value(index), 0));
  this->place(of_type.members.back()).member = place.member;
  of_type.members[place.member] = of_type.members.back();
  of_type.members.pop_back();
  impl::trim(of_type.members);
  place = {place.type_codec, nullptr, place.generation + 1};
  // A place whose generations are used up is retired, so that no id comes round again.
  if (place.generation == 0) return;
  indices_.give_back(index);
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
