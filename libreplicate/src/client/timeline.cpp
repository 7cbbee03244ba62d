#include "client/timeline.h"

#include <algorithm>

namespace replicate::impl {
namespace {

// Rising, each once.
std::vector<rep_id> references_of(const Image& image) {
  std::vector<rep_id> ids;
  if (!image) return ids;
  const Layout& layout = image.plan().type->layout;
  for (const std::uint32_t index : image.plan().references)
    collect_references(layout, layout.variables[index], image.value(), ids);
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

// A vector that did not change is the same one in both.
bool same_references(const Image& a, const Image& b) {
  return a && b && std::ranges::all_of(a.plan().references, [&](std::uint32_t index) {
           const Variable& variable = *a.plan().variables[index].variable;
           return std::memcmp(offset_by(a.value(), variable.offset), offset_by(b.value(), variable.offset),
                              variable.size) == 0;
         });
}

}  // namespace

void Timeline::add(rep_tick tick, Update update, const Moment& moment) {
  if (update.slot >= arriving_trails_.size()) {
    arriving_trails_.resize(update.slot + 1);
    shown_trails_.resize(update.slot + 1);
  }
  std::shared_ptr<Trail>& trail = arriving_trails_[update.slot];
  if (update.image && !update.plan->smooth.empty()) {
    if (!trail) trail = std::make_shared<Trail>();
    trail->add(tick, update, moment);
  } else {
    trail.reset();
  }
  const bool full = update.form == Update::Form::Full;
  waiting_.push_back({tick, std::move(update), full ? trail : nullptr});
}

void Timeline::advance(rep_tick tick, const std::function<void(const Update&, Trail*)>& appearing) {
  // However far ahead a host says that it is, what waits stays bounded.
  constexpr std::size_t kMostWaiting = 1U << 18U;
  for (; !waiting_.empty() && (waiting_.front().tick <= tick || waiting_.size() > kMostWaiting); waiting_.pop_front()) {
    Waiting& next = waiting_.front();
    if (auto* update = std::get_if<Update>(&next.what)) {
      if (update->form != Update::Form::Delta) shown_trails_[update->slot] = std::move(next.trail);
      if (appearing && !shelf_.holds(update->slot)) appearing(*update, trail(update->slot));
      show(next.tick, *update, update->form == Update::Form::Destroyed ? REP_VANISH_DESTROYED : REP_VANISH_OUT_OF_VIEW);
    } else {
      notices_->push(std::move(*std::get<std::unique_ptr<Notice>>(next.what)));
    }
  }
}

void Timeline::clear(rep_tick tick) {
  advance(UINT64_MAX, {});
  arriving_trails_.clear();
  shown_trails_.clear();
  referrers_.clear();
  for (std::uint32_t slot = 0; slot < shelf_.held().size(); ++slot) {
    Update removal{.form = Update::Form::OutOfView, .slot = slot};
    if (shelf_.holds(slot)) show(tick, removal, REP_VANISH_DISCONNECTED);
  }
}

void Timeline::show(rep_tick tick, Update& update, rep_vanish_cause cause) {
  const bool was_held = shelf_.holds(update.slot);
  const Plan* held_plan = was_held ? shelf_.held()[update.slot].plan : update.plan;
  if (held_plan == nullptr) return;
  const Plan& plan = *held_plan;
  const rep_id id = was_held ? shelf_.label(update.slot).id : update.id;
  Image before = was_held ? shelf_.held()[update.slot].image : Image();
  shelf_.apply(update);
  if (!plan.references.empty()) track_references(update.slot, before, update.image);

  Notice notice{.type = plan.type, .id = id, .tick = tick};
  const bool is_held = shelf_.holds(update.slot);
  notice.kind = !is_held   ? REP_CLIENT_NOTICE_VANISHED
                : was_held ? REP_CLIENT_NOTICE_CHANGED
                           : REP_CLIENT_NOTICE_APPEARED;
  notice.value = is_held ? std::move(update.image) : before;
  notice.before = std::move(before);
  notice.fields = std::move(update.fields);
  notice.cause = cause;
  notices_->push(std::move(notice));
  if (was_held != is_held) rebind(tick, id, is_held);
}

void Timeline::track_references(std::uint32_t slot, const Image& before, const Image& after) {
  if (same_references(before, after)) return;
  const std::vector<rep_id> old_ids = references_of(before);
  const std::vector<rep_id> new_ids = references_of(after);
  for (const rep_id id : old_ids) {
    const auto found = referrers_.find(id);
    if (found == referrers_.end() || std::ranges::binary_search(new_ids, id)) continue;
    found->second.erase(slot);
    if (found->second.empty()) referrers_.erase(found);
  }
  for (const rep_id id : new_ids) {
    if (!std::ranges::binary_search(old_ids, id)) referrers_[id].insert(slot);
  }
}

void Timeline::rebind(rep_tick tick, rep_id target, bool present) {
  const auto found = referrers_.find(target);
  if (found == referrers_.end()) return;
  for (const std::uint32_t slot : found->second) {
    const Held& holder = shelf_.held()[slot];
    if (shelf_.label(slot).id == target) continue;
    notices_->push({.kind = REP_CLIENT_NOTICE_REBOUND,
                    .type = holder.plan->type,
                    .id = shelf_.label(slot).id,
                    .tick = tick,
                    .value = holder.image,
                    .target = target,
                    .present = present});
  }
}

}  // namespace replicate::impl
