#include "client/interpolation/playout_queue.h"

#include "base/trim.h"
#include "codec/value/pose.h"

namespace replicate::impl {
namespace {

bool is_removal(const Update& update) {
  return update.form == Update::Form::Destroyed || update.form == Update::Form::OutOfView;
}

bool is_event(const Notice& notice) { return notice.message && notice.type->kind == Kind::Event; }

// Effects, the outcomes of requests and news of the link do not wait behind an event that is held up.
bool keeps_order(const Notice& notice) {
  return is_event(notice) || notice.kind == REP_CLIENT_NOTICE_READY ||
         (notice.kind == REP_CLIENT_NOTICE_OUTCOME && notice.type->kind == Kind::Command);
}

}  // namespace

void PlayoutQueue::add(rep_tick tick, Update&& update, bool is_new, const RenderTime& render_time) {
  ObjectTimeline& timeline = timelines_.add(tick, update, is_new, render_time);
  if (timeline.progress.arrived == 0 || timeline.progress.follows_parent) note_arrival(timeline, update);
  update.slot = timeline.index;
  entries_of(timeline.newest_tick).push_back({timeline.newest_tick, timeline.progress.arrived++, std::move(update)});
  ++update_count_;
  newest_tick_ = std::max(newest_tick_, tick);
}

// For an object's first update, and for each later one while the object is to appear after its parent.
void PlayoutQueue::note_arrival(ObjectTimeline& timeline, const Update& update) {
  PlayoutProgress& progress = timeline.progress;
  // A predicted spawn stands in for its object until that appears, so the object does not wait.
  const bool awaits = update.notes && update.notes->awaits_parent && update.hints.ticket == 0;
  if (progress.arrived == 0) {
    progress.awaits_parent = progress.follows_parent = awaits;
    progress.loading = !loaded_;
    loading_ += loaded_ ? 0 : 1;
  }
  progress.awaits_parent = progress.awaits_parent && timelines_.find(timeline.parent) == nullptr;
  if (is_removal(update) && progress.awaits_parent) progress.skipped = progress.arrived + 1;
  if (!update.state || parent_of(*timeline.type_codec->type, update.state.value()) != timeline.parent ||
      (update.form == Update::Form::Full && !awaits)) {
    progress.awaits_parent = progress.follows_parent = false;
  }
}

std::vector<PlayoutQueue::Entry>& PlayoutQueue::entries_of(rep_tick tick) {
  if (!ticks_.empty() && ticks_.rbegin()->first == tick) return ticks_.rbegin()->second;
  constexpr std::size_t kMostReserved = 1024;
  const auto [found, fresh] = ticks_.try_emplace(tick);
  if (fresh && tick > newest_tick_)
    found->second.reserve(std::min(last_tick_size_ + last_tick_size_ / 8, kMostReserved));
  return found->second;
}

void PlayoutQueue::add(Notice notice, std::vector<rep_id> names) {
  loaded_ = loaded_ || notice.kind == REP_CLIENT_NOTICE_READY;
  const rep_tick tick = notice.tick != 0 ? notice.tick : newest_tick_;
  messages_.push({tick, std::move(notice), std::move(names)});
}

void PlayoutQueue::advance(const RenderTime& render_time, bool interpolation) {
  render_time_ = render_time;
  interpolation_ = interpolation;
  recall_delayed();
  while (!ticks_.empty() && (is_past(ticks_.begin()->first) || overflows())) {
    auto next = ticks_.extract(ticks_.begin());
    last_tick_size_ = next.mapped().size();
    if (next.key() != 0) show_messages_and_removals(next.key() - 1);
    show_tick(next.key(), next.mapped());
  }
  show_messages_and_removals(UINT64_MAX);
}

// Puts the delayed updates whose time may have come back among those of their ticks.
void PlayoutQueue::recall_delayed() {
  const bool recalls_all = timelines_.begin_showing() || !interpolation_ || overflows();
  if (delayed_.empty()) return;
  std::erase_if(delayed_, [&](Delayed& delayed) {
    if (render_time_.shown < delayed.not_before && !recalls_all) return false;
    ObjectTimeline& timeline = timelines_[delayed.entry->update.slot];
    if (timeline.progress.awaits_parent && waits_for_parent(timeline) && timeline.progress.awaits_parent) return false;
    entries_of(delayed.entry->tick).push_back(std::move(*delayed.entry));
    return true;
  });
  trim(delayed_);
}

void PlayoutQueue::show_tick(rep_tick tick, std::vector<Entry>& entries) {
  const auto appears = [&](const Entry& entry) {
    return entry.update.form == Update::Form::Full && !table_.holds(entry.update.slot) &&
           entry.number == timelines_[entry.update.slot].progress.shown;
  };
  std::vector<bool> appearing(entries.size());
  for (std::uint32_t i = 0; i < entries.size(); ++i) {
    appearing[i] = appears(entries[i]);
    if (!appearing[i]) continue;
    ObjectTimeline& timeline = timelines_[entries[i].update.slot];
    timeline.progress.appearing = i + 1;
    // An object that comes back into view may have another parent than it left with.
    if (entries[i].update.state) timelines_.set_parent(timeline, entries[i].update.state, render_time_);
    timelines_.share_first_lag(timeline, render_time_);
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (appearing[i]) show_after_ancestors(entries[i], entries);
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (!appearing[i]) offer(entries[i]);
  }
  show_messages_and_removals(tick);
}

// Does nothing if the object has been offered already, as the ancestor of another.
void PlayoutQueue::show_after_ancestors(Entry& entry, std::vector<Entry>& entries) {
  boost::container::small_vector<Entry*, 8> chain;
  for (ObjectTimeline* next = &timelines_[entry.update.slot]; next != nullptr && next->progress.appearing != 0;) {
    chain.push_back(&entries[std::exchange(next->progress.appearing, 0) - 1]);
    next = next->parent != 0 ? timelines_.find(next->parent) : nullptr;
  }
  for (; !chain.empty(); chain.pop_back()) offer(*chain.back());
}

// The host's word is that the parents form no loop. Without it, the client must look for one itself.
bool PlayoutQueue::waits_for_parent(ObjectTimeline& timeline) {
  if (timeline.parent == 0 || timeline.progress.skipped != 0 || overflows()) return false;
  ObjectTimeline* ancestor = timelines_.find(timeline.parent);
  if (ancestor == nullptr) return timeline.progress.awaits_parent;
  timeline.progress.awaits_parent = false;
  if (table_.holds(ancestor->index)) return false;
  if (timeline.progress.follows_parent || !interpolation_) return timeline.progress.follows_parent;
  for (unsigned depth = 0; depth < kMostAttachedAncestors; ++depth) {
    ancestor = timelines_.find(ancestor->parent);
    if (ancestor == nullptr || table_.holds(ancestor->index)) return true;
  }
  return false;
}

// An attached object has no place in the world without its parent. If that has gone, or never came, and the object is
// known to get off it, then the object appears only when it does.
double PlayoutQueue::due_time(const Entry& entry, const ObjectTimeline& timeline) const {
  const auto tick = static_cast<double>(entry.tick);
  const bool has_no_place = timeline.type_codec->type->attached && !table_.holds(timeline.index) &&
                            timeline.parent != 0 && table_.find(timeline.parent) == kNotHeld;
  return has_no_place ? std::max(tick, timeline.buffer.next_reattachment(tick)) : tick;
}

void PlayoutQueue::offer(Entry& entry) {
  ObjectTimeline& timeline = timelines_[entry.update.slot];
  const double early =
      interpolation_ && !overflows() ? due_time(entry, timeline) - timelines_.time_of(timeline, render_time_) : 0;
  if (early > 0 || entry.number != timeline.progress.shown ||
      (entry.update.form == Update::Form::Full && !table_.holds(timeline.index) && waits_for_parent(timeline))) {
    // A lag shrinks only so fast, unless it is dropped. So the entry is looked at again after a tick at most.
    const double not_before = render_time_.shown + std::min(early / (1 + Lag::kFastestFall), 1.0);
    delayed_.push_back({not_before, std::make_unique<Entry>(std::move(entry))});
  } else if (is_removal(entry.update)) {
    // A destroyed object is shown as it was in its last tick, whereas one that left the view may have changed unseen.
    // But no more of it will come, so the events that its removal waits for must not wait for it.
    if (entry.update.form == Update::Form::Destroyed || (entry.update.notes && entry.update.notes->events))
      timeline.shown_tick = entry.tick;
    removals_.push_back(std::move(entry));
    if (overflows() && timeline.progress.arrived != timeline.progress.shown + 1) show_removals();
  } else {
    finish(entry);
  }
}

void PlayoutQueue::finish(Entry& entry) {
  Update& update = entry.update;
  ObjectTimeline& timeline = timelines_[update.slot];
  PlayoutProgress& progress = timeline.progress;
  --update_count_;
  ++progress.shown;
  if (std::exchange(progress.loading, false)) --loading_;
  if (progress.skipped != 0) {
    --progress.skipped;
  } else {
    if (update.hints.teleported != 0 && update.hints.teleported <= entry.tick - timeline.shown_tick) {
      timeline.teleported_at = render_time_.now;
      timeline.buffer.clear_offset();
    }
    if (!is_removal(update)) timeline.shown_tick = entry.tick;
    if (update.state) timelines_.set_parent(timeline, update.state, render_time_);
    progress.awaits_parent = progress.follows_parent = false;
    if (!table_.holds(update.slot)) on_appear_(timeline.id);
    show(entry.tick, update, update.form == Update::Form::Destroyed ? REP_VANISH_DESTROYED : REP_VANISH_OUT_OF_VIEW);
  }
  if (is_removal(update) && progress.shown == progress.arrived) timelines_.erase(timeline);
}

bool PlayoutQueue::waits(const Message& message) {
  if (size() > kMostQueued || (flushing_ && update_count_ == removals_.size())) return false;
  if (message.notice.kind == REP_CLIENT_NOTICE_READY) return loading_ != 0;
  return std::ranges::any_of(message.names, [&](rep_id id) {
    const ObjectTimeline* timeline = timelines_.find(id);
    return timeline != nullptr &&
           ((events_require_updates && timeline->shown_tick < message.tick) || !table_.holds(timeline->index));
  });
}

// Shows the messages up to this tick. A removal can let an event go, and an event a removal.
void PlayoutQueue::show_messages_and_removals(rep_tick tick) {
  const auto is_due = [&](const Message& message) {
    return (message.tick <= tick && is_past(message.tick)) || (tick == UINT64_MAX && overflows());
  };
  do {
    for (; !held_messages_.empty() && !waits(held_messages_.front()); held_messages_.pop())
      show_message(held_messages_.front());
    for (; !messages_.empty() && is_due(messages_.front()); messages_.pop()) {
      Message& message = messages_.front();
      if (keeps_order(message.notice) && (!held_messages_.empty() || waits(message))) {
        held_messages_.push(std::move(message));
      } else {
        show_message(message);
      }
    }
  } while (show_removals() && !held_messages_.empty());
}

void PlayoutQueue::show_message(Message& message) {
  events_shown_ += is_event(message.notice) ? 1 : 0;
  notices_->push(std::move(message.notice));
}

// Returns whether it showed any.
bool PlayoutQueue::show_removals() {
  const std::size_t shown = std::erase_if(removals_, [&](Entry& entry) {
    const std::optional<std::uint32_t> events = entry.update.notes ? entry.update.notes->events : std::nullopt;
    // An object that was passed over has no place in the order, and events or children may be waiting for it to go.
    const bool early = events && static_cast<std::int32_t>(*events - events_shown_) > 0;
    if (early && table_.holds(entry.update.slot) && !overflows()) return false;
    finish(entry);
    return true;
  });
  if (shown != 0) trim(removals_);
  return shown != 0;
}

void PlayoutQueue::flush() {
  advance(render_time_, false);
  flushing_ = true;
  while (size() != 0) advance(render_time_, false);
  flushing_ = false;
  loaded_ = false;
}

void PlayoutQueue::clear(rep_tick tick, rep_vanish_cause cause) {
  flush();
  references_ = {};
  for (const std::uint32_t slot : table_.slots()) {
    Update removal{.form = Update::Form::OutOfView, .slot = slot};
    show(tick, removal, cause);
  }
  timelines_ = {};
  events_shown_ = 0;
  newest_tick_ = 0;
}

void PlayoutQueue::show(rep_tick tick, Update& update, rep_vanish_cause cause) {
  const bool was_held = table_.holds(update.slot);
  const TypeCodec* held_codec = was_held ? table_.held()[update.slot].type_codec : update.type_codec;
  if (held_codec == nullptr) return;
  const TypeCodec& type_codec = *held_codec;
  const rep_id id = was_held ? table_.info(update.slot).id : update.id;
  ObjectState before = was_held ? table_.held()[update.slot].state : ObjectState();
  table_.apply(update);
  if (!type_codec.references.empty()) references_.update(update.slot, type_codec, before, update.state);

  Notice notice{.type = type_codec.type, .id = id, .tick = tick};
  const bool is_held = table_.holds(update.slot);
  notice.kind = !is_held   ? REP_CLIENT_NOTICE_VANISHED
                : was_held ? REP_CLIENT_NOTICE_CHANGED
                           : REP_CLIENT_NOTICE_APPEARED;
  notice.value = is_held ? std::move(update.state) : before;
  notice.before = std::move(before);
  notice.fields = std::move(update.fields);
  notice.cause = cause;
  notices_->push(std::move(notice));
  if (was_held != is_held) notify_referrers(tick, id, is_held);
}

void PlayoutQueue::notify_referrers(rep_tick tick, rep_id target, bool present) {
  references_.for_each(target, [&](std::uint32_t slot) {
    const SlotState& holder = table_.held()[slot];
    if (table_.info(slot).id == target) return;
    notices_->push({.kind = REP_CLIENT_NOTICE_REBOUND,
                    .type = holder.type_codec->type,
                    .id = table_.info(slot).id,
                    .tick = tick,
                    .value = holder.state,
                    .target = target,
                    .present = present});
  });
}

}  // namespace replicate::impl
