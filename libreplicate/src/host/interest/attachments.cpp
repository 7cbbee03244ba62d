#include "host/interest/attachments.h"

namespace replicate::impl {

Attachments::Attachments(const Schema& schema, Store& store, const Hierarchy& hierarchy, SpatialIndex& spatial_index,
                         bool y_is_up)
    : store_(&store),
      hierarchy_(&hierarchy),
      spatial_index_(&spatial_index),
      y_is_up_(y_is_up),
      in_use_(std::ranges::any_of(schema.objects, &Type::attached)) {}

Index Attachments::parent(const Type& type, const void* value) const {
  const Index found = type.attached ? store_->find_even_destroyed(parent_of(type, value)) : kNoIndex;
  return found != kNoIndex && may_be_parent(type, store_->type(found)) ? found : kNoIndex;
}

void Attachments::compose_present(Index object, void* value) const {
  compose(store_->type(object), value, [&](Index ancestor) { return store_->value(ancestor); });
}

// The hierarchy has the links of the last step. Any newer link is in an object that this step spawned or edited.
void Attachments::detach_from_destroyed() {
  if (!in_use_) return;
  moved_.assign(store_->spawned().begin(), store_->spawned().end());
  moved_.insert(moved_.end(), store_->edited().begin(), store_->edited().end());
  if (store_->destroyed().empty()) return;
  for (const Index object : store_->destroyed()) {
    moved_.insert(moved_.end(), hierarchy_->children(object).begin(), hierarchy_->children(object).end());
  }
  for (const Index object : moved_) {
    const Type& type = store_->type(object);
    const Index above = parent(type, store_->value(object));
    if (above == kNoIndex || store_->alive(above) || !store_->alive(object)) continue;
    compose_present(object, store_->value(object));
    const Variable& field = type.layout.variables[static_cast<std::size_t>(type.parent)];
    store(offset_by(store_->value(object), field.offset), rep_id{0});
    store_->mark_edited(object);
  }
}

void Attachments::place() {
  if (moved_.empty()) return;
  listed_.reserve(store_->capacity());
  const auto is_new = [&](Index object) {
    const bool wanted = store_->alive(object) && !listed_.test(object);
    if (wanted) listed_.set(object);
    return wanted;
  };
  std::erase_if(moved_, std::not_fn(is_new));
  for (std::size_t next = 0; next != moved_.size();) {
    for (const Index child : hierarchy_->children(moved_[next++])) {
      if (store_->type(child).attached && is_new(child)) moved_.push_back(child);
    }
  }
  for (const Index object : moved_) listed_.reset(object);
  std::erase_if(moved_, [&](Index object) { return !store_->type(object).attached; });

  for (const Index object : moved_) {
    const auto* present = static_cast<const std::uint8_t*>(store_->value(object));
    value_.assign(present, present + store_->type(object).layout.size);
    compose_present(object, value_.data());
    spatial_index_->move(object, value_.data(), moves_);
  }
  spatial_index_->finish_moves(moves_);
  spatial_index_->note_touched(moved_);
  moved_.clear();
}

}  // namespace replicate::impl
