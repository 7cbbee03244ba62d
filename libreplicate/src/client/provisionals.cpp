#include "client/provisionals.h"

#include "codec/vector.h"

namespace replicate::impl {

rep_id Provisionals::add(rep_ticket ticket, const Plan& plan, const void* value, Time now) {
  Image image = pool_->make(plan);
  if (value != nullptr) copy_object(plan.type->layout, value, image.value());
  last_id_ = std::max(last_id_ + 1, 1U);
  objects_.push_back({{last_id_, pool_->copy(image), image}, ticket, 0, INT64_MAX, now});
  notices_->push({.kind = REP_CLIENT_NOTICE_APPEARED, .type = plan.type, .id = last_id_, .value = image});
  return last_id_;
}

void Provisionals::begin_step() {
  for (Object& object : objects_) object.previous = pool_->copy(object.present);
}

void Provisionals::claim(const Update& update) {
  if (update.marks.ticket == 0 || predecessor_of(update.id) != nullptr) return;
  for (Object& object : objects_) {
    if (object.successor != 0 || static_cast<std::uint32_t>(object.ticket) != update.marks.ticket ||
        &object.present.plan() != update.plan)
      continue;
    object.successor = update.id;
    return;
  }
}

void Provisionals::expire_at(rep_ticket ticket, Time time) {
  for (Object& object : objects_) {
    if (object.ticket == ticket) object.expires_at = time;
  }
}

void Provisionals::expire(Time now) {
  for (std::size_t i = objects_.size(); i > 0; --i) {
    if (objects_[i - 1].successor == 0 && now >= objects_[i - 1].expires_at)
      remove(objects_[i - 1], REP_VANISH_UNMATCHED);
  }
}

void Provisionals::clear() {
  while (!objects_.empty()) remove(objects_.back(), REP_VANISH_DISCONNECTED);
}

void Provisionals::remove(Object& object, rep_vanish_cause cause) {
  notices_->push({.kind = REP_CLIENT_NOTICE_VANISHED,
                  .type = object.present.plan().type,
                  .id = object.id,
                  .value = object.present,
                  .cause = cause,
                  .target = cause == REP_VANISH_MATCHED ? object.successor : 0});
  objects_.erase(objects_.begin() + (&object - objects_.data()));
}

Provisionals::Object* Provisionals::find(rep_id id) {
  const auto found = std::ranges::find(objects_, id, &Object::id);
  return found != objects_.end() ? &*found : nullptr;
}

Provisionals::Object* Provisionals::predecessor_of(rep_id id) {
  const auto found = std::ranges::find(objects_, id, &Object::successor);
  return found != objects_.end() ? &*found : nullptr;
}

}  // namespace replicate::impl
