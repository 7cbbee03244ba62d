// The time at which each object is shown. It is the shown time, less the object's lag, and it holds for all the
// object's fields and notices alike. An object's timeline lasts from the arrival of its full update until its removal
// is shown.
//
// Objects that belong together share one lag, which is the greatest that any of them needs. Those are the members of a
// group, and a parent that moves with its descendants. A parent that has never moved, such as a room, has no motion to
// keep its children in step with, and so they do not hold each other back.
//
// PlayoutQueue calls `add` for each update as it arrives, and asks for an object's time before it shows an update.
#pragma once

#include <deque>
#include <set>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/index_allocator.h"
#include "client/interpolation/interpolation_buffer.h"
#include "client/interpolation/lag.h"

namespace replicate::impl {

// How far PlayoutQueue has got with one object. It numbers the object's updates from 0, and shows them in that order.
struct PlayoutProgress {
  std::uint32_t arrived = 0;
  std::uint32_t shown = 0;
  std::uint32_t skipped = 0;  // So many more are passed over, because the object left before it could appear.
  std::uint32_t appearing =
      0;  // While a tick is being shown: one more than its full update's place in that tick's list.
  bool awaits_parent = false;   // The host has said that the parent is on its way, and it has not arrived.
  bool follows_parent = false;  // The host has said so, whether or not the parent has arrived since.
  bool loading = false;         // The notice Ready waits for it to appear.
};

struct ObjectTimeline {
  rep_id id = 0;
  const TypeCodec* type_codec = nullptr;
  std::uint32_t index = 0;  // Among the timelines. It is also the object's slot in the shown table.
  std::uint32_t group = 0;
  rep_id parent = 0;               // As shown, or as it will first be shown.
  rep_tick newest_tick = 0;        // Of the last update that has arrived.
  rep_tick shown_tick = 0;         // Of the last update that has been shown.
  bool moved = false;              // A smooth field has changed since the object arrived.
  bool predicted = false;          // The host sends it in every tick, whatever its rate.
  float rate_lag = 0;              // The lag that its `max_rate` calls for.
  float listed_lag = 0;            // Its key among the lagging objects, or 0 if it is not among them.
  double drawn_at = 0;             // The time of its smooth fields when it was last drawn.
  Time teleported_at = INT64_MIN;  // The frame that last showed a teleport.
  PlayoutProgress progress = {};
  Lag lag = {};
  InterpolationBuffer buffer = {};  // Empty for a type without smooth fields.
};

class ObjectTimelines {
 public:
  // Takes an update, and returns its object's timeline. `is_new` says that its slot was empty.
  ObjectTimeline& add(rep_tick tick, const Update& update, bool is_new, const RenderTime& render_time);
  void erase(ObjectTimeline& timeline);
  // Gives the object the parent that this state names.
  void set_parent(ObjectTimeline& timeline, const ObjectState& state, const RenderTime& render_time);
  // Call this before an object appears, and before its ancestors do if they appear with it.
  void share_first_lag(ObjectTimeline& timeline, const RenderTime& render_time) {
    if (timeline.rate_lag != 0 && timeline.lag.ticks() != 0) pass_on_need(timeline, timeline.rate_lag, render_time);
  }
  // A state packet of this tick has arrived.
  void note_packet(rep_tick tick, const RenderTime& render_time);
  // The updates that are due are about to be shown. Returns whether any lag has fallen at once since the last call.
  bool begin_showing() {
    receiving_ = false;
    return std::exchange(lag_dropped_, false);
  }

  ObjectTimeline& operator[](std::uint32_t index) { return timelines_[index]; }
  // Takes a slot of the host's that holds an object.
  ObjectTimeline& in_slot(std::uint32_t slot) { return timelines_[by_slot_[slot]]; }
  ObjectTimeline* find(rep_id id) {
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? &timelines_[found->second] : nullptr;
  }

  // The object's time. It never goes back before an update that has been shown.
  double time_of(ObjectTimeline& timeline, const RenderTime& render_time) {
    return std::max(render_time.shown - lag_of(timeline, render_time, 0), static_cast<double>(timeline.shown_tick));
  }
  // Returns the interpolated struct of an object whose last shown state is `state`. It lasts until the next frame.
  const void* shown_value(ObjectTimeline& timeline, const ObjectState& state, const RenderTime& render_time,
                          rep_client_stats& stats);
  // Lists the objects that the host keeps a history of and that are shown later than the rest. Requests and commands
  // carry the list, so that the host can rewind each object to where the player saw it. At most `most` are listed, from
  // the least lag up. With `blends`, each says which updates it is drawn from, and an entry with the id 0 may say that
  // of all other objects.
  std::vector<envelope::Lag> lags(std::size_t most, bool blends, const RenderTime& render_time);

 private:
  struct Group {
    Lag lag;
    std::uint32_t members = 0;
  };

  ObjectTimeline& enter(const Update& update, bool& reenters);
  void set_group(ObjectTimeline& timeline, std::uint32_t group, const RenderTime& render_time);
  void add_sample(ObjectTimeline& timeline, rep_tick tick, const Update& update, bool reenters,
                  const RenderTime& render_time);
  void start_motion(ObjectTimeline& timeline, rep_tick tick, const InterpolationBuffer::Motion& motion,
                    const RenderTime& render_time);
  void pass_on_need(ObjectTimeline& timeline, double need, const RenderTime& render_time);
  double lag_of(ObjectTimeline& timeline, const RenderTime& render_time, unsigned depth);
  void advance_own_lag(ObjectTimeline& timeline, bool has_leader, const RenderTime& render_time);
  void note_uneven(const ObjectTimeline& timeline);
  void list_lag(ObjectTimeline& timeline, float lag);
  double drawn_time(ObjectTimeline& timeline, const RenderTime& render_time);
  envelope::Blend common_blend(const RenderTime& render_time) const;

  IndexAllocator indices_;
  PagedArray<ObjectTimeline, kSlotsInPage> timelines_;
  PagedArray<std::uint32_t, kSlotsInPage> by_slot_;  // The index for each of the host's slots that holds an object.
  boost::unordered_flat_map<rep_id, std::uint32_t> by_id_;
  boost::unordered_flat_map<std::uint32_t, Group> groups_;
  std::set<std::pair<float, std::uint32_t>> lagging_;  // The lag and index of each object that `lags` may list.
  std::size_t with_history_ = 0;                       // How many objects the host can rewind.
  // The tick and id of each coming update whose object may not be drawn from the two packets around the shown time.
  std::deque<std::pair<rep_tick, rep_id>> uneven_;
  std::deque<rep_tick> packet_ticks_;  // Those of the packets that have arrived, from the last that is past.
  bool receiving_ = false;             // Updates have arrived in this frame, and none has been shown yet.
  bool lag_dropped_ = false;
};

}  // namespace replicate::impl
