#include "client/prediction/predicted_spawns.h"

#include "codec/value/vector.h"

namespace replicate::impl {

rep_id PredictedSpawns::add(rep_ticket ticket, const TypeCodec& type_codec, const void* value, Time now) {
  ObjectState state = pool_->make(type_codec);
  if (value != nullptr) {
    release_struct(type_codec.type->layout, state.value());
    copy_struct(type_codec.type->layout, value, state.value());
  }
  last_id_ = std::max(last_id_ + 1, 1U);
  const std::uint32_t earlier = counts_[{ticket, type_codec.type->index}]++;
  unmatched_.insert(key_of(objects_.add({{last_id_, pool_->copy(state), state}, ticket, earlier, 0, INT64_MAX, now})));
  notices_->push({.kind = REP_CLIENT_NOTICE_APPEARED, .type = type_codec.type, .id = last_id_, .value = state});
  return last_id_;
}

void PredictedSpawns::begin_step() {
  for (Object& object : objects()) {
    object.previous = pool_->copy(object.present);
    object.teleported = false;
  }
}

PredictedSpawns::Key PredictedSpawns::key_of(const Object& object) {
  return {static_cast<std::uint32_t>(object.ticket), object.present.type_codec().type->index, object.spawn_index,
          object.id};
}

void PredictedSpawns::match(const Update& update, bool numbered) {
  if (update.hints.ticket == 0 || find_matched(update.id) != nullptr) return;
  const std::uint32_t wanted = update.notes ? update.notes->spawn_index : 0;
  const auto oldest = unmatched_.lower_bound({update.hints.ticket, update.type_codec->type->index, wanted, 0});
  if (oldest == unmatched_.end()) return;
  const auto [ticket, type, spawn_index, id] = *oldest;
  if (ticket != update.hints.ticket || type != update.type_codec->type->index || (numbered && spawn_index != wanted))
    return;
  find(id)->match_id = update.id;
  by_match_id_.emplace(update.id, id);
  unmatched_.erase(oldest);
}

void PredictedSpawns::expire_at(rep_ticket ticket, Time time) {
  counts_.erase(counts_.lower_bound({ticket, 0}), counts_.upper_bound({ticket, UINT32_MAX}));
  const auto low_half = static_cast<std::uint32_t>(ticket);
  for (auto next = unmatched_.lower_bound({low_half, 0, 0, 0}); next != unmatched_.end(); ++next) {
    if (std::get<0>(*next) != low_half) break;
    Object& object = *find(std::get<rep_id>(*next));
    if (object.ticket == ticket) object.expires_at = time;
  }
}

void PredictedSpawns::expire(Time now) {
  for (std::size_t i = objects().size(); i > 0; --i) {
    Object& object = objects()[i - 1];
    if (object.id != 0 && object.match_id == 0 && now >= object.expires_at) remove(object, REP_VANISH_UNMATCHED);
  }
  objects_.close_gaps();
}

void PredictedSpawns::clear(rep_vanish_cause cause) {
  for (std::size_t i = objects().size(); i > 0; --i) {
    if (objects()[i - 1].id != 0) remove(objects()[i - 1], cause);
  }
  objects_.close_gaps();
}

void PredictedSpawns::remove(Object& object, rep_vanish_cause cause) {
  notices_->push({.kind = REP_CLIENT_NOTICE_VANISHED,
                  .type = object.present.type_codec().type,
                  .id = object.id,
                  .value = object.present,
                  .cause = cause,
                  .target = cause == REP_VANISH_MATCHED ? object.match_id : 0});
  unmatched_.erase(key_of(object));
  by_match_id_.erase(object.match_id);
  trim_table(by_match_id_);
  objects_.remove(object);
}

PredictedSpawns::Object* PredictedSpawns::find_matched(rep_id id) {
  const auto found = by_match_id_.find(id);
  return found != by_match_id_.end() ? find(found->second) : nullptr;
}

}  // namespace replicate::impl
