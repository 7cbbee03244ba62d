#include "client/interpolation/playout_queue.h"

namespace replicate::impl {

InterpolationBuffer* PlayoutQueue::buffer(std::uint32_t slot,
                                          std::shared_ptr<InterpolationBuffer> SlotBuffers::*which) const {
  const SlotBuffers* buffers = buffers_.find(slot);
  return buffers != nullptr ? (buffers->*which).get() : nullptr;
}

void PlayoutQueue::set_buffer(std::uint32_t slot, std::shared_ptr<InterpolationBuffer> SlotBuffers::*which,
                              std::shared_ptr<InterpolationBuffer> buffer) {
  const SlotBuffers* found = buffers_.find(slot);
  const bool in_use = found != nullptr && (found->arriving || found->shown);
  if (!in_use && !buffer) return;
  SlotBuffers& buffers = in_use ? buffers_[slot] : buffers_.add(slot);
  buffers.*which = std::move(buffer);
  if (!buffers.shown) index_lag(slot, 0);
  if (!buffers.arriving && !buffers.shown) buffers_.remove(slot);
}

void PlayoutQueue::index_lag(std::uint32_t slot, float lag) {
  const float indexed = std::exchange(buffers_[slot].indexed_lag, lag);
  if (indexed == lag) return;
  if (indexed > 0) lagging_.erase({indexed, slot});
  if (lag > 0) lagging_.emplace(lag, slot);
}

void PlayoutQueue::refresh_lag(std::uint32_t slot) {
  const InterpolationBuffer* shown = buffer(slot, &SlotBuffers::shown);
  if (shown != nullptr)
    index_lag(slot, table_.held()[slot].type_codec->type->history ? static_cast<float>(shown->lag()) : 0);
}

std::vector<envelope::Lag> PlayoutQueue::lags(std::size_t most) const {
  std::vector<envelope::Lag> lags;
  for (const auto& [lag, slot] : lagging_) {
    if (lags.size() == most) break;
    lags.push_back({table_.info(slot).id, lag});
  }
  return lags;
}

const void* PlayoutQueue::shown_value(std::uint32_t slot, const RenderTime& render_time, rep_client_stats& stats) {
  const auto& [type_codec, state] = table_.held()[slot];
  InterpolationBuffer* shown = buffer(slot, &SlotBuffers::shown);
  if (shown == nullptr) return state.value();
  const void* value = shown->shown_value(state, render_time, stats);
  if (type_codec->type->history) refresh_lag(slot);
  return value;
}

void PlayoutQueue::add(rep_tick tick, Update&& update, const RenderTime& render_time) {
  const std::uint32_t slot = update.slot;
  std::shared_ptr<InterpolationBuffer> to_show;
  if (update.state && !update.type_codec->smooth.empty()) {
    if (buffer(slot, &SlotBuffers::arriving) == nullptr)
      set_buffer(slot, &SlotBuffers::arriving, std::make_shared<InterpolationBuffer>());
    const std::shared_ptr<InterpolationBuffer>& arriving = buffers_[slot].arriving;
    arriving->add(tick, update, render_time);
    if (update.type_codec->type->history) refresh_lag(slot);
    if (update.form == Update::Form::Full) to_show = arriving;
  } else {
    set_buffer(slot, &SlotBuffers::arriving, nullptr);
  }
  queue_.push({tick, std::move(update), std::move(to_show)});
}

void PlayoutQueue::advance(rep_tick tick, const std::function<void(const Update&, InterpolationBuffer*)>& on_appear) {
  for (; !queue_.empty() && (queue_.front().tick <= tick || queue_.size() > kMostQueued); queue_.pop()) {
    Entry& next = queue_.front();
    if (auto* update = std::get_if<Update>(&next.what)) {
      const std::uint32_t slot = update->slot;
      if (update->form != Update::Form::Delta) set_buffer(slot, &SlotBuffers::shown, std::move(next.buffer));
      if (on_appear && !table_.holds(slot)) on_appear(*update, buffer(slot, &SlotBuffers::shown));
      show(next.tick, *update, update->form == Update::Form::Destroyed ? REP_VANISH_DESTROYED : REP_VANISH_OUT_OF_VIEW);
      if (update->form == Update::Form::Full) refresh_lag(slot);
    } else {
      notices_->push(std::move(*std::get<std::unique_ptr<Notice>>(next.what)));
    }
  }
}

void PlayoutQueue::clear(rep_tick tick) {
  advance(UINT64_MAX, {});
  buffers_ = {};
  lagging_.clear();
  references_ = {};
  for (const std::uint32_t slot : table_.slots()) {
    Update removal{.form = Update::Form::OutOfView, .slot = slot};
    show(tick, removal, REP_VANISH_DISCONNECTED);
  }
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
