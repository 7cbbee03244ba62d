#pragma once

#include <functional>
#include <memory>
#include <set>
#include <variant>

#include "client/notice_queue.h"
#include "client/referrers.h"
#include "client/shelf.h"
#include "client/trail.h"
#include "client/trimmed_queue.h"
#include "codec/message/envelope.h"

namespace replicate::impl {

// The shown timeline. Updates and messages wait here in order of arrival, and become notices when their tick is shown.
class Timeline {
 public:
  Timeline(std::size_t types, NoticeQueue& notices) : shelf_(types), notices_(&notices) {}

  void add(rep_tick tick, Update&& update, const Moment& moment);
  void add(Notice notice) { waiting_.push({notice.tick, std::make_unique<Notice>(std::move(notice))}); }

  // Shows everything up to this tick, calling `appearing` first for each object that is new. Its trail may be null.
  void advance(rep_tick tick, const std::function<void(const Update&, Trail*)>& appearing);
  // Shows what is waiting, and then has every replica vanish.
  void clear(rep_tick tick);

  const Shelf& shelf() const { return shelf_; }
  // The interpolated state of the replica in a slot of the shelf, which must have an image. Lasts until the next frame.
  const void* draw(std::uint32_t slot, const Moment& moment, rep_client_stats& stats);
  // The objects with history that are shown later than the rest: at most so many, and those with the least lag.
  std::vector<envelope::Lag> lags(std::size_t most) const;

 private:
  struct Waiting {
    rep_tick tick = 0;
    std::variant<Update, std::unique_ptr<Notice>> what;
    std::shared_ptr<Trail> trail = {};  // With a full update.
  };

  // The two differ while one object is still shown in a slot that the next has arrived in.
  struct Trails {
    std::shared_ptr<Trail> arriving;
    std::shared_ptr<Trail> shown;
    float listed_lag = 0;  // As it stands in `lagging_`, or 0.
  };

  // Null if the slot has none, as for a type with nothing smooth.
  Trail* trail(std::uint32_t slot, std::shared_ptr<Trail> Trails::*which) const;
  void set_trail(std::uint32_t slot, std::shared_ptr<Trail> Trails::*which, std::shared_ptr<Trail> trail);
  void list_lag(std::uint32_t slot, float lag);
  // Follows anything that may have changed the lag of a slot's shown trail.
  void note_lag(std::uint32_t slot);
  void show(rep_tick tick, Update& update, rep_vanish_cause cause);
  void rebind(rep_tick tick, rep_id target, bool present);

  Shelf shelf_;
  NoticeQueue* notices_;
  TrimmedQueue<Waiting> waiting_;
  PagedArray<Trails, kSlotsInPage> trails_;            // By slot. One is in use while it has either trail.
  std::set<std::pair<float, std::uint32_t>> lagging_;  // The lag and slot of each object that `lags` may list.
  Referrers referrers_;
};

}  // namespace replicate::impl
