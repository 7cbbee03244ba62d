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

// The shown timeline. Updates and messages wait here in order of arrival, and become notices when their tick is shown.
class PlayoutQueue {
 public:
  PlayoutQueue(std::size_t types, NoticeQueue& notices) : table_(types), notices_(&notices) {}

  void add(rep_tick tick, Update&& update, const RenderTime& render_time);
  void add(Notice notice) { queue_.push({notice.tick, std::make_unique<Notice>(std::move(notice))}); }

  // Shows everything up to this tick, calling `appearing` first for each object that is new. Its trail may be null.
  void advance(rep_tick tick, const std::function<void(const Update&, InterpolationBuffer*)>& on_appear);
  // Shows what is waiting, and then has every replica vanish.
  void clear(rep_tick tick);

  const ReplicaTable& table() const { return table_; }
  // The interpolated state of the replica in a slot of the shelf, which must have an image. Lasts until the next frame.
  const void* shown_value(std::uint32_t slot, const RenderTime& render_time, rep_client_stats& stats);
  // The objects with history that are shown later than the rest: at most so many, and those with the least lag.
  std::vector<envelope::Lag> lags(std::size_t most) const;

 private:
  struct Entry {
    rep_tick tick = 0;
    std::variant<Update, std::unique_ptr<Notice>> what;
    std::shared_ptr<InterpolationBuffer> buffer = {};  // With a full update.
  };

  // The two differ while one object is still shown in a slot that the next has arrived in.
  struct SlotBuffers {
    std::shared_ptr<InterpolationBuffer> arriving;
    std::shared_ptr<InterpolationBuffer> shown;
    float indexed_lag = 0;  // As it stands in `lagging_`, or 0.
  };

  // Null if the slot has none, as for a type with nothing smooth.
  InterpolationBuffer* buffer(std::uint32_t slot, std::shared_ptr<InterpolationBuffer> SlotBuffers::*which) const;
  void set_buffer(std::uint32_t slot, std::shared_ptr<InterpolationBuffer> SlotBuffers::*which,
                  std::shared_ptr<InterpolationBuffer> buffer);
  void index_lag(std::uint32_t slot, float lag);
  // Follows anything that may have changed the lag of a slot's shown trail.
  void refresh_lag(std::uint32_t slot);
  void show(rep_tick tick, Update& update, rep_vanish_cause cause);
  void notify_referrers(rep_tick tick, rep_id target, bool present);

  ReplicaTable table_;
  NoticeQueue* notices_;
  TrimmedQueue<Entry> queue_;
  PagedArray<SlotBuffers, kSlotsInPage> buffers_;      // By slot. One is in use while it has either trail.
  std::set<std::pair<float, std::uint32_t>> lagging_;  // The lag and slot of each object that `lags` may list.
  ReferenceIndex references_;
};

}  // namespace replicate::impl
