#include "client/timeline.h"

namespace replicate::impl {

Trail* Timeline::trail(std::uint32_t slot, std::shared_ptr<Trail> Trails::*which) const {
  const Trails* trails = trails_.find(slot);
  return trails != nullptr ? (trails->*which).get() : nullptr;
}

void Timeline::set_trail(std::uint32_t slot, std::shared_ptr<Trail> Trails::*which, std::shared_ptr<Trail> trail) {
  const Trails* found = trails_.find(slot);
  const bool in_use = found != nullptr && (found->arriving || found->shown);
  if (!in_use && !trail) return;
  Trails& trails = in_use ? trails_[slot] : trails_.add(slot);
  trails.*which = std::move(trail);
  if (!trails.shown) list_lag(slot, 0);
  if (!trails.arriving && !trails.shown) trails_.remove(slot);
}

void Timeline::list_lag(std::uint32_t slot, float lag) {
  const float listed = std::exchange(trails_[slot].listed_lag, lag);
  if (listed == lag) return;
  if (listed > 0) lagging_.erase({listed, slot});
  if (lag > 0) lagging_.emplace(lag, slot);
}

void Timeline::note_lag(std::uint32_t slot) {
  const Trail* shown = trail(slot, &Trails::shown);
  if (shown != nullptr)
    list_lag(slot, shelf_.held()[slot].type_codec->type->history ? static_cast<float>(shown->lag()) : 0);
}

std::vector<envelope::Lag> Timeline::lags(std::size_t most) const {
  std::vector<envelope::Lag> lags;
  for (const auto& [lag, slot] : lagging_) {
    if (lags.size() == most) break;
    lags.push_back({shelf_.label(slot).id, lag});
  }
  return lags;
}

const void* Timeline::draw(std::uint32_t slot, const Moment& moment, rep_client_stats& stats) {
  const auto& [type_codec, state] = shelf_.held()[slot];
  Trail* shown = trail(slot, &Trails::shown);
  if (shown == nullptr) return state.value();
  const void* value = shown->draw(state, moment, stats);
  if (type_codec->type->history) note_lag(slot);
  return value;
}

void Timeline::add(rep_tick tick, Update&& update, const Moment& moment) {
  const std::uint32_t slot = update.slot;
  std::shared_ptr<Trail> to_show;
  if (update.state && !update.type_codec->smooth.empty()) {
    if (trail(slot, &Trails::arriving) == nullptr) set_trail(slot, &Trails::arriving, std::make_shared<Trail>());
    const std::shared_ptr<Trail>& arriving = trails_[slot].arriving;
    arriving->add(tick, update, moment);
    if (update.type_codec->type->history) note_lag(slot);
    if (update.form == Update::Form::Full) to_show = arriving;
  } else {
    set_trail(slot, &Trails::arriving, nullptr);
  }
  waiting_.push({tick, std::move(update), std::move(to_show)});
}

void Timeline::advance(rep_tick tick, const std::function<void(const Update&, Trail*)>& appearing) {
  // However far ahead a host says that it is, what waits stays bounded.
  constexpr std::size_t kMostWaiting = 1U << 18U;
  for (; !waiting_.empty() && (waiting_.front().tick <= tick || waiting_.size() > kMostWaiting); waiting_.pop()) {
    Waiting& next = waiting_.front();
    if (auto* update = std::get_if<Update>(&next.what)) {
      const std::uint32_t slot = update->slot;
      if (update->form != Update::Form::Delta) set_trail(slot, &Trails::shown, std::move(next.trail));
      if (appearing && !shelf_.holds(slot)) appearing(*update, trail(slot, &Trails::shown));
      show(next.tick, *update, update->form == Update::Form::Destroyed ? REP_VANISH_DESTROYED : REP_VANISH_OUT_OF_VIEW);
      if (update->form == Update::Form::Full) note_lag(slot);
    } else {
      notices_->push(std::move(*std::get<std::unique_ptr<Notice>>(next.what)));
    }
  }
}

void Timeline::clear(rep_tick tick) {
  advance(UINT64_MAX, {});
  trails_ = {};
  lagging_.clear();
  referrers_ = {};
  for (const std::uint32_t slot : shelf_.slots()) {
    Update removal{.form = Update::Form::OutOfView, .slot = slot};
    show(tick, removal, REP_VANISH_DISCONNECTED);
  }
}

void Timeline::show(rep_tick tick, Update& update, rep_vanish_cause cause) {
  const bool was_held = shelf_.holds(update.slot);
  const TypeCodec* held_plan = was_held ? shelf_.held()[update.slot].type_codec : update.type_codec;
  if (held_plan == nullptr) return;
  const TypeCodec& type_codec = *held_plan;
  const rep_id id = was_held ? shelf_.label(update.slot).id : update.id;
  ObjectState before = was_held ? shelf_.held()[update.slot].state : ObjectState();
  shelf_.apply(update);
  if (!type_codec.references.empty()) referrers_.update(update.slot, type_codec, before, update.state);

  Notice notice{.type = type_codec.type, .id = id, .tick = tick};
  const bool is_held = shelf_.holds(update.slot);
  notice.kind = !is_held   ? REP_CLIENT_NOTICE_VANISHED
                : was_held ? REP_CLIENT_NOTICE_CHANGED
                           : REP_CLIENT_NOTICE_APPEARED;
  notice.value = is_held ? std::move(update.state) : before;
  notice.before = std::move(before);
  notice.fields = std::move(update.fields);
  notice.cause = cause;
  notices_->push(std::move(notice));
  if (was_held != is_held) rebind(tick, id, is_held);
}

void Timeline::rebind(rep_tick tick, rep_id target, bool present) {
  referrers_.for_each(target, [&](std::uint32_t slot) {
    const SlotState& holder = shelf_.held()[slot];
    if (shelf_.label(slot).id == target) return;
    notices_->push({.kind = REP_CLIENT_NOTICE_REBOUND,
                    .type = holder.type_codec->type,
                    .id = shelf_.label(slot).id,
                    .tick = tick,
                    .value = holder.state,
                    .target = target,
                    .present = present});
  });
}

}  // namespace replicate::impl
