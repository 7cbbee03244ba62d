#include "client/interpolation/object_timelines.h"

#include "base/trim.h"
#include "codec/value/pose.h"

namespace replicate::impl {
namespace {

// A lag is shared through at most so many ancestors, which also ends a loop of parents.
constexpr unsigned kMostSharingAncestors = 16;
constexpr std::size_t kMostPacketTicks = 256;
constexpr std::size_t kMostUneven = 1024;

double need_of(const ObjectTimeline& timeline, const RenderTime& render_time) {
  if (timeline.predicted) return 0;
  const double need = std::max<double>(timeline.buffer.needed_lag(), timeline.rate_lag);
  // An object that has stood still for a second needs none, and its other changes should not be late for ever.
  return need != 0 && render_time.shown - need < timeline.buffer.at_rest_since() + render_time.tick_rate ? need : 0;
}

bool leads_children(const ObjectTimeline& parent) { return parent.moved && !parent.predicted; }

// The host gets the time back from two floats. Their rounding must not carry it into another tick.
float lag_to_send(double time, const RenderTime& render_time) {
  constexpr double kMargin = 0.001;
  const double inside = std::clamp(time, std::floor(time) + kMargin, std::floor(time) + 1 - kMargin);
  return static_cast<float>(std::max(render_time.shown - inside, 0.0));
}

}  // namespace

ObjectTimeline& ObjectTimelines::add(rep_tick tick, const Update& update, bool is_new, const RenderTime& render_time) {
  receiving_ = true;
  bool reenters = false;
  ObjectTimeline& timeline = is_new ? enter(update, reenters) : in_slot(update.slot);
  tick = timeline.newest_tick = std::max(timeline.newest_tick, tick);
  const UpdateNotes* notes = update.notes.get();
  if (update.form == Update::Form::Destroyed || update.form == Update::Form::OutOfView) {
    by_slot_.remove(update.slot);
    return timeline;
  }
  if (update.form == Update::Form::Full) {
    const double interval = notes != nullptr ? notes->interval : 0;
    timeline.rate_lag = static_cast<float>(
        std::clamp(interval - render_time.send_interval, 0.0, Lag::kMostSeconds * render_time.tick_rate));
  }
  if (update.form == Update::Form::Full || (notes != nullptr && notes->group))
    set_group(timeline, notes != nullptr ? notes->group.value_or(0) : 0, render_time);
  if (update.state && update.type_codec->is_interpolated()) add_sample(timeline, tick, update, reenters, render_time);
  // An object that arrives on the move appears late enough for its next update to come in time.
  if (is_new && !reenters && notes != nullptr && notes->moving) timeline.lag.raise(timeline.rate_lag);
  return timeline;
}

// An object that comes back into view while its removal waits to be shown carries on with the same timeline.
ObjectTimeline& ObjectTimelines::enter(const Update& update, bool& reenters) {
  const auto [found, fresh] = by_id_.try_emplace(update.id);
  reenters = !fresh;
  if (fresh) {
    found->second = indices_.take();
    ObjectTimeline& timeline = timelines_.add(found->second);
    timeline.id = update.id;
    timeline.type_codec = update.type_codec;
    timeline.index = found->second;
    if (update.state) timeline.parent = parent_of(*update.type_codec->type, update.state.value());
    with_history_ += update.type_codec->type->history ? 1 : 0;
  }
  return timelines_[by_slot_.add(update.slot) = found->second];
}

void ObjectTimelines::erase(ObjectTimeline& timeline) {
  const std::uint32_t index = timeline.index;
  set_group(timeline, 0, {});
  list_lag(timeline, 0);
  with_history_ -= timeline.type_codec->type->history ? 1 : 0;
  by_id_.erase(timeline.id);
  trim_table(by_id_);
  timeline = {};
  timelines_.remove(index);
  indices_.give_back(index);
}

void ObjectTimelines::note_packet(rep_tick tick, const RenderTime& render_time) {
  packet_ticks_.push_back(tick);
  while (packet_ticks_.size() > kMostPacketTicks ||
         (packet_ticks_.size() > 1 && static_cast<double>(packet_ticks_[1]) <= render_time.shown))
    packet_ticks_.pop_front();
  while (!uneven_.empty() && static_cast<double>(uneven_.front().first) <= render_time.shown) uneven_.pop_front();
}

void ObjectTimelines::set_parent(ObjectTimeline& timeline, const ObjectState& state, const RenderTime& render_time) {
  const rep_id parent = parent_of(*timeline.type_codec->type, state.value());
  // The new lag must be listed before the game sends a message.
  if (std::exchange(timeline.parent, parent) != parent) lag_of(timeline, render_time, 0);
}

void ObjectTimelines::set_group(ObjectTimeline& timeline, std::uint32_t group, const RenderTime& render_time) {
  if (timeline.group == group) return;
  if (timeline.group != 0 && --groups_[timeline.group].members == 0) {
    groups_.erase(timeline.group);
    trim_table(groups_);
  }
  timeline.group = group;
  lag_dropped_ = true;
  if (group == 0 || groups_[group].members++ != 0) return;
  groups_[group].lag.advance(0, false, render_time);
  groups_[group].lag.set(timeline.lag.ticks());
}

void ObjectTimelines::add_sample(ObjectTimeline& timeline, rep_tick tick, const Update& update, bool reenters,
                                 const RenderTime& render_time) {
  InterpolationBuffer& buffer = timeline.buffer;
  // The lag is brought up to date before this update changes what it aims for.
  lag_of(timeline, render_time, 0);
  const std::optional<Buffer> before = buffer.drawn_beyond(timeline.drawn_at, render_time);
  const InterpolationBuffer::Motion motion = buffer.add(tick, update, reenters, timeline.shown_tick, render_time);
  if (motion.from_rest) timeline.drawn_at = std::min(timeline.drawn_at, *motion.from_rest);
  if (motion.moved && motion.from_rest && !motion.jumped) start_motion(timeline, tick, motion, render_time);
  timeline.moved = timeline.moved || motion.moved;
  if (before && !motion.jumped) {
    timeline.drawn_at = drawn_time(timeline, render_time);
    buffer.hide_jump(*before, timeline.drawn_at, render_time);
  }
  const double need = need_of(timeline, render_time);
  if (motion.moved) pass_on_need(timeline, need, render_time);
  const bool follows_on = packet_ticks_.size() > 1 && motion.from == static_cast<double>(packet_ticks_.end()[-2]);
  // A lag can begin in any frame, before the object has been asked for it.
  const bool may_lag =
      timeline.parent != 0 || timeline.group != 0 || need != 0 || timeline.lag.demand(render_time) != 0;
  if (!follows_on || (may_lag && timeline.listed_lag == 0)) note_uneven(timeline);
}

void ObjectTimelines::note_uneven(const ObjectTimeline& timeline) {
  if (timeline.type_codec->type->history && uneven_.size() < kMostUneven)
    uneven_.emplace_back(timeline.newest_tick, timeline.id);
}

// An object that sets off takes its lag at once, so that it neither hangs for its next update nor races to catch up.
// Its rate says how much it will need. Failing that, an update that took very long to come says how much it needed.
void ObjectTimelines::start_motion(ObjectTimeline& timeline, rep_tick tick, const InterpolationBuffer::Motion& motion,
                                   const RenderTime& render_time) {
  if (timeline.predicted) return;
  const bool slow = motion.goes_on && static_cast<double>(tick) - *motion.from_rest > 3 * render_time.send_interval;
  const double overdue = slow ? render_time.shown - *motion.from_rest : 0;
  const double lag = std::max({need_of(timeline, render_time), timeline.lag.demand(render_time), overdue});
  // Its earlier motion may still be on the screen, and that must not be drawn twice.
  const double at_most = render_time.shown - motion.still_since;
  const double most = std::min(at_most, Lag::kMostSeconds * render_time.tick_rate);
  timeline.lag.raise(std::min(lag, most));
  if (overdue > 0) pass_on_need(timeline, std::min(overdue, most), render_time);
}

void ObjectTimelines::pass_on_need(ObjectTimeline& timeline, double need, const RenderTime& render_time) {
  ObjectTimeline* sharer = &timeline;
  for (unsigned depth = 0; need != 0 && sharer != nullptr && depth <= kMostSharingAncestors; ++depth) {
    if (sharer->group != 0) groups_[sharer->group].lag.add_demand(need, render_time);
    if (depth != 0) sharer->lag.add_demand(need, render_time);
    if (depth != 0 && sharer->listed_lag == 0 && leads_children(*sharer)) note_uneven(*sharer);
    sharer = depth == 0 || leads_children(*sharer) ? find(sharer->parent) : nullptr;
  }
}

double ObjectTimelines::lag_of(ObjectTimeline& timeline, const RenderTime& render_time, unsigned depth) {
  Lag& lag = timeline.lag;
  ObjectTimeline* parent = timeline.parent != 0 && depth < kMostSharingAncestors ? find(timeline.parent) : nullptr;
  const double least = parent != nullptr ? lag_of(*parent, render_time, depth + 1) : 0;
  if (timeline.group != 0) {
    Lag& shared = groups_[timeline.group].lag;
    shared.advance(0, false, render_time);
    // The other members must wait for this one's parent too.
    if (least > shared.ticks()) {
      shared.add_demand(least, render_time);
      shared.raise_later(least);
    }
    lag.advance(0, true, render_time);
    lag.set(shared.ticks());
  } else {
    advance_own_lag(timeline, parent != nullptr && leads_children(*parent), render_time);
    lag.raise(least);
  }
  if (timeline.type_codec->type->history) list_lag(timeline, static_cast<float>(lag.ticks()));
  return lag.ticks();
}

void ObjectTimelines::advance_own_lag(ObjectTimeline& timeline, bool has_leader, const RenderTime& render_time) {
  Lag& lag = timeline.lag;
  const bool follows = has_leader || !leads_children(timeline);
  const double need = need_of(timeline, render_time);
  const double demand = lag.demand(render_time);
  // An object that has arrived on the move has its lag before any motion has been seen.
  const bool keeps_first_lag = !timeline.moved && need != 0;
  lag.advance(keeps_first_lag ? lag.ticks() : need, follows && !keeps_first_lag, render_time);
  const double time = render_time.shown - lag.ticks();
  if (!follows && demand > lag.ticks()) {
    // A parent takes its children's lag at once where that cannot be seen: before it appears, and while it stands
    // still.
    const double since = timeline.progress.shown == 0 ? -INFINITY : timeline.buffer.looks_still_since(time);
    lag.raise(std::min(demand, render_time.shown - since));
  }
  const bool idle = lag.ticks() != 0 && need == 0 && (!timeline.moved || demand == 0);
  if (idle && time > timeline.buffer.at_rest_since() + render_time.tick_rate) {
    lag.set(0);
    lag_dropped_ = true;
    note_uneven(timeline);
    timeline.buffer.forget_gaps();
  }
}

void ObjectTimelines::list_lag(ObjectTimeline& timeline, float lag) {
  const float listed = std::exchange(timeline.listed_lag, lag);
  if (listed == lag) return;
  if (listed > 0) lagging_.erase({listed, timeline.index});
  if (lag > 0) lagging_.emplace(lag, timeline.index);
}

// The smooth fields stop short of any update that has not been shown, so that they are never ahead of the others. And
// when the object's lag grows at once, as under a new parent, they wait where they were drawn and do not go back.
double ObjectTimelines::drawn_time(ObjectTimeline& timeline, const RenderTime& render_time) {
  // They do follow the shown time itself if that jumps back.
  const double earliest = timeline.drawn_at <= render_time.shown ? timeline.drawn_at : 0;
  const double due = time_of(timeline, render_time);
  const double time = std::max(due, earliest);
  // While packets are being read, what is due counts as shown, because it will be before the game draws.
  const double unshown = timeline.buffer.next_update(receiving_ ? due : static_cast<double>(timeline.shown_tick));
  return time < unshown ? time : std::nextafter(unshown, 0.0);
}

const void* ObjectTimelines::shown_value(ObjectTimeline& timeline, const ObjectState& state,
                                         const RenderTime& render_time, rep_client_stats& stats) {
  if (!timeline.type_codec->is_interpolated()) return state.value();
  timeline.drawn_at = drawn_time(timeline, render_time);
  return timeline.buffer.shown_value(state, timeline.drawn_at, render_time, stats);
}

std::vector<envelope::Lag> ObjectTimelines::lags(std::size_t most, bool blends, const RenderTime& render_time) {
  std::vector<std::uint32_t> listed;
  for (auto next = lagging_.begin(); next != lagging_.end() && listed.size() < most; ++next)
    listed.push_back(next->second);
  std::vector<envelope::Lag> lags;
  for (const std::uint32_t index : listed) {
    ObjectTimeline& timeline = timelines_[index];
    const double time = drawn_time(timeline, render_time);
    if (time >= render_time.shown) continue;
    lags.push_back(
        {timeline.id, lag_to_send(time, render_time), blends ? timeline.buffer.blend_at(time) : envelope::Blend()});
  }
  if (!blends || with_history_ == 0) return lags;
  const envelope::Blend common = common_blend(render_time);
  for (auto next = uneven_.begin(); next != uneven_.end() && lags.size() < most; ++next) {
    ObjectTimeline* timeline = find(next->second);
    if (timeline == nullptr || std::ranges::find(lags, timeline->id, &envelope::Lag::id) != lags.end()) continue;
    const double time = drawn_time(*timeline, render_time);
    const envelope::Blend blend = timeline->buffer.blend_at(time);
    const bool differs = blend.age != 0 && (blend.age != common.age || blend.span != common.span);
    if (time < render_time.shown || (time == render_time.shown && differs))
      lags.push_back({timeline->id, lag_to_send(time, render_time), blend});
  }
  if (common.span > 1) lags.push_back({0, 0, common});
  return lags;
}

// The two packets either side of the shown time, which are the updates of any object that is sent in every packet.
envelope::Blend ObjectTimelines::common_blend(const RenderTime& render_time) const {
  const auto is_past = [&](rep_tick tick) { return static_cast<double>(tick) <= render_time.shown; };
  const auto next = std::ranges::find_if_not(packet_ticks_, is_past);
  if (next == packet_ticks_.begin() || next == packet_ticks_.end() || *next - *std::prev(next) > UINT16_MAX) return {};
  const rep_tick from = *std::prev(next);
  return {static_cast<std::uint16_t>(static_cast<rep_tick>(render_time.shown) - from + 1),
          static_cast<std::uint16_t>(*next - from)};
}

}  // namespace replicate::impl
