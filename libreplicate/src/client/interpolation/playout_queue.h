// The shown timeline. Updates, events and outcomes wait here in their order of arrival, until the interpolation clock
// reaches their tick. Only then do they change the shown replicas and become notices. So the game hears of an explosion
// in the frame in which it draws the rocket arriving, and not an interpolation delay earlier.
//
// The queue also owns the interpolation buffers. An update enters its buffer as soon as it arrives, because
// interpolation needs the state that lies ahead of the shown time.
//
// While the client receives, `add` is called for each update and notice, and then `advance` once.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <variant>

#include "client/interpolation/interpolation_buffer.h"
#include "client/notices/notice_queue.h"
#include "client/notices/trimmed_queue.h"
#include "client/replicas/reference_index.h"
#include "client/replicas/replica_table.h"
#include "codec/message/envelope.h"

namespace replicate::impl {

class PlayoutQueue {
 public:
  PlayoutQueue(std::size_t types, NoticeQueue& notices) : table_(types), notices_(&notices) {}

  void add(rep_tick tick, Update&& update, const RenderTime& render_time);
  // A notice whose tick is 0 waits only for the entries ahead of it.
  void add(Notice notice) { queue_.push({notice.tick, std::make_unique<Notice>(std::move(notice))}); }

  // One packet can hold thousands of tiny events. So once the queue is full, the client leaves further packets for its
  // next frame.
  bool is_full() const { return queue_.size() > 2 * kMostQueued; }

  // Shows the entries up to this tick. Just before a new object appears, `on_appear` is called with its update and its
  // interpolation buffer. The buffer is null if the object has no smooth fields.
  void advance(rep_tick tick, const std::function<void(const Update&, InterpolationBuffer*)>& on_appear);
  // Shows everything that is waiting, and then removes every replica with a Vanished notice.
  void clear(rep_tick tick);

  const ReplicaTable& table() const { return table_; }
  // Returns the interpolated struct of the replica in this slot of `table`, which must have an ObjectState. The struct
  // lasts until the next frame.
  const void* shown_value(std::uint32_t slot, const RenderTime& render_time, rep_client_stats& stats);
  // Lists the objects that the host keeps a history of and that are shown later than the rest. Requests and commands
  // carry the list, so that the host can rewind each object to where the player saw it. At most `most` are listed, from
  // the least lag up.
  std::vector<envelope::Lag> lags(std::size_t most) const;

 private:
  // Beyond this length, entries are shown early. So a host that sends ticks far in the future cannot use up the memory.
  static constexpr std::size_t kMostQueued = 1U << 18U;

  struct Entry {
    rep_tick tick = 0;
    std::variant<Update, std::unique_ptr<Notice>> what;
    std::shared_ptr<InterpolationBuffer> buffer = {};  // For a full update, the object's buffer.
  };

  // A slot's buffer for arriving updates and its buffer for drawing are usually the same. They differ when the host has
  // given the slot to a new object while the old one is still shown.
  struct SlotBuffers {
    std::shared_ptr<InterpolationBuffer> arriving;
    std::shared_ptr<InterpolationBuffer> shown;
    float indexed_lag = 0;  // The slot's key in `lagging_`, or 0 if it is not there.
  };

  // Returns null if the slot has no such buffer, as for a type without smooth fields.
  InterpolationBuffer* buffer(std::uint32_t slot, std::shared_ptr<InterpolationBuffer> SlotBuffers::*which) const;
  void set_buffer(std::uint32_t slot, std::shared_ptr<InterpolationBuffer> SlotBuffers::*which,
                  std::shared_ptr<InterpolationBuffer> buffer);
  void index_lag(std::uint32_t slot, float lag);
  // Brings `lagging_` up to date. Call it after anything that may have changed the lag of the slot's shown buffer.
  void refresh_lag(std::uint32_t slot);
  // Applies an update to the table and queues its notice. `cause` is used only if the object vanishes.
  void show(rep_tick tick, Update& update, rep_vanish_cause cause);
  // Queues a Rebound notice for each other replica that refers to an object that has appeared or vanished.
  void notify_referrers(rep_tick tick, rep_id target, bool present);

  ReplicaTable table_;
  NoticeQueue* notices_;
  TrimmedQueue<Entry> queue_;
  PagedArray<SlotBuffers, kSlotsInPage> buffers_;      // A slot is in use here while it has either buffer.
  std::set<std::pair<float, std::uint32_t>> lagging_;  // The lag and slot of each object that `lags` may list.
  ReferenceIndex references_;
};

}  // namespace replicate::impl
