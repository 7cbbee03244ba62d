// The shown timeline. Updates, events and outcomes wait here until their time comes. Only then do they change the shown
// replicas and become notices. So the game hears of an explosion in the frame in which it draws the rocket arriving,
// and not an interpolation delay earlier.
//
// Things arrive in any order, and are shown in the host's. Within a tick that is: objects that appear, with parents
// before their children, then changes, then messages, then removals. Four things can hold an entry beyond its tick:
//
//   - An update waits for its object's own time, which is later if the object has a lag.
//   - A child waits for a parent that is on its way.
//   - An event waits until the objects that it names are shown as of its tick. Later events wait behind it.
//   - A removal waits for the events that the host sent before it.
//
// While the client receives, `add` is called for each update and notice, and then `advance` once.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "client/interpolation/object_timelines.h"
#include "client/notices/notice_queue.h"
#include "client/notices/trimmed_queue.h"
#include "client/replicas/reference_index.h"
#include "client/replicas/replica_table.h"

namespace replicate::impl {

class PlayoutQueue {
 public:
  // `on_appear` is called with an object's id just before the object appears.
  PlayoutQueue(std::size_t types, NoticeQueue& notices, std::function<void(rep_id)> on_appear)
      : table_(types), notices_(&notices), on_appear_(std::move(on_appear)) {}

  // `is_new` says that the update's slot was empty.
  void add(rep_tick tick, Update&& update, bool is_new, const RenderTime& render_time);
  // `names` lists the objects that an event waits for. A notice whose tick is 0 takes that of the newest entry.
  void add(Notice notice, std::vector<rep_id> names = {});

  // One packet can hold thousands of tiny events. So once the queue is full, the client leaves further packets for its
  // next frame.
  bool is_full() const { return size() > 2 * kMostQueued; }

  // Shows what is due. Without `interpolation`, nothing waits for its time.
  void advance(const RenderTime& render_time, bool interpolation);
  // Shows everything that is waiting. The next Ready then waits for the objects that arrive before it, as the first
  // does.
  void flush();
  // Shows everything that is waiting, and then removes every replica with a Vanished notice.
  void clear(rep_tick tick, rep_vanish_cause cause);

  // Its slots are the indices of the objects' timelines.
  const ReplicaTable& table() const { return table_; }
  ObjectTimelines& timelines() { return timelines_; }

  // Whether the host sends an update of each object that an event names, as it does from wire level 2. If not, an event
  // waits only for those objects to appear.
  bool events_require_updates = false;

 private:
  // Beyond this length, entries are shown early and out of order. So a host that sends ticks far in the future, or
  // never sends what an entry waits for, cannot use up the memory.
  static constexpr std::size_t kMostQueued = 1U << 18U;

  struct Entry {
    rep_tick tick = 0;
    std::uint32_t number = 0;  // Among its object's updates.
    Update update;             // Its slot is the index of its object's timeline.
  };
  struct Delayed {
    double not_before = 0;  // The shown time before which its object's time cannot reach it.
    std::unique_ptr<Entry> entry;
  };
  struct Message {
    rep_tick tick = 0;
    Notice notice;
    std::vector<rep_id> names;
  };

  std::size_t size() const { return update_count_ + messages_.size() + held_messages_.size(); }
  bool overflows() const { return flushing_ || size() > kMostQueued; }
  bool is_past(rep_tick tick) const { return !interpolation_ || static_cast<double>(tick) <= render_time_.shown; }
  void note_arrival(ObjectTimeline& timeline, const Update& update);
  std::vector<Entry>& entries_of(rep_tick tick);

  void recall_delayed();
  void show_tick(rep_tick tick, std::vector<Entry>& entries);
  void show_after_ancestors(Entry& entry, std::vector<Entry>& entries);
  void show_messages_and_removals(rep_tick tick);
  void show_message(Message& message);
  bool show_removals();

  bool waits_for_parent(ObjectTimeline& timeline);
  double due_time(const Entry& entry, const ObjectTimeline& timeline) const;
  bool waits(const Message& message);
  // Shows an update, or delays it. A removal only goes on to `removals_`.
  void offer(Entry& entry);
  void finish(Entry& entry);
  // Applies an update to the table and queues its notice. `cause` is used only if the object vanishes.
  void show(rep_tick tick, Update& update, rep_vanish_cause cause);
  // Queues a Rebound notice for each other replica that refers to an object that has appeared or vanished.
  void notify_referrers(rep_tick tick, rep_id target, bool present);

  ReplicaTable table_;
  NoticeQueue* notices_;
  std::function<void(rep_id)> on_appear_;
  ObjectTimelines timelines_;
  ReferenceIndex references_;

  // An update is in one of these three, and passes through them in this order. It skips the second unless it must wait.
  std::map<rep_tick, std::vector<Entry>> ticks_;
  std::vector<Delayed> delayed_;
  std::vector<Entry> removals_;
  std::size_t update_count_ = 0;
  std::size_t last_tick_size_ = 0;  // The next tick is likely to have as many updates.

  TrimmedQueue<Message> messages_;       // In their order of arrival.
  TrimmedQueue<Message> held_messages_;  // Those whose tick has come, and that must keep their order.
  std::uint32_t events_shown_ = 0;
  rep_tick newest_tick_ = 0;
  bool loaded_ = false;      // The notice Ready has arrived.
  std::size_t loading_ = 0;  // How many objects it waits for.

  // These three are for the call of `advance` that is in progress.
  RenderTime render_time_;
  bool interpolation_ = true;
  bool flushing_ = false;
};

}  // namespace replicate::impl
