#pragma once

#include <set>
#include <span>
#include <tuple>

#include "client/notices/notice_queue.h"
#include "client/prediction/predicted_list.h"
#include "codec/state/state_reader.h"

namespace replicate::impl {

// Predicted spawns, from the game's call until the host's object is shown in their place, or is known not to be coming.
class PredictedSpawns {
 public:
  struct Object : PredictedObject {
    rep_ticket ticket = 0;
    rep_id match_id = 0;  // It has arrived, and awaits its turn on the shown timeline.
    Time expires_at = INT64_MAX;
    Time spawned_at = 0;
  };

  PredictedSpawns(ObjectStatePool& pool, NoticeQueue& notices) : pool_(&pool), notices_(&notices) {}

  rep_id add(rep_ticket ticket, const TypeCodec& type_codec, const void* value, Time now);
  void begin_step();

  // A full update has arrived.
  void match(const Update& update);
  // The ticket has its outcome, so what has no successor by then never will.
  void expire_at(rep_ticket ticket, Time time);
  // Once a frame, after any have given way.
  void expire(Time now);
  // The successor is about to appear.
  void replace(Object& object) { remove(object, REP_VANISH_MATCHED); }
  void clear();

  PredictedList<Object>& list() { return objects_; }
  std::span<Object> objects() { return objects_.all(); }
  Object* find(rep_id id) { return objects_.find(id); }
  Object* find_matched(rep_id id);

 private:
  // What a full update gives to match by, which is the low half of the ticket and the type's index, and then the id.
  using Key = std::tuple<std::uint32_t, std::uint32_t, rep_id>;

  static Key key_of(const Object& object);
  void remove(Object& object, rep_vanish_cause cause);

  ObjectStatePool* pool_;
  NoticeQueue* notices_;
  PredictedList<Object> objects_;
  std::set<Key> unmatched_;  // Those without a successor.
  boost::unordered_flat_map<rep_id, rep_id> by_match_id_;
  std::uint32_t last_id_ = 0;  // A host's ids all have a generation in their high half.
};

}  // namespace replicate::impl
