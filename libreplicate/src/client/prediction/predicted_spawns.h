// Predicted spawns: objects that the game shows at once, such as a rocket that it has only just asked the host to fire.
//
// A spawn belongs to the ticket of a request or a command. The host marks the real object's full update with that
// ticket, which *matches* the two. The spawn lives on until the real object's tick is shown, and is then replaced by
// it. A spawn with no match expires when its message fails, or a short while after the message was accepted.
//
// The game adds spawns at any time, and simulates them in new steps. Replicas matches, replaces and expires them while
// the client receives.
#pragma once

#include <map>
#include <set>
#include <span>
#include <tuple>

#include "client/notices/notice_queue.h"
#include "client/prediction/predicted_list.h"
#include "codec/state/state_reader.h"

namespace replicate::impl {

class PredictedSpawns {
 public:
  struct Object : PredictedObject {
    rep_ticket ticket = 0;
    std::uint32_t spawn_index = 0;  // How many spawns of its type its ticket had before it.
    rep_id match_id = 0;            // The host's object, once it has arrived and is waiting to be shown.
    Time expires_at = INT64_MAX;
    Time spawned_at = 0;
  };

  PredictedSpawns(ObjectStatePool& pool, NoticeQueue& notices) : pool_(&pool), notices_(&notices) {}

  // Returns the spawn's id, which no object of the host's can have. A null `value` gives the type's defaults.
  rep_id add(rep_ticket ticket, const TypeCodec& type_codec, const void* value, Time now);
  void begin_step();

  // Matches the full update of a new object with an unmatched spawn of its ticket and type, if there is one. If the
  // host has `numbered` the objects of each ticket, that is the spawn with the same number, and otherwise the oldest.
  void match(const Update& update, bool numbered);
  // Sets when the ticket's spawns expire unless they have been matched. Call it when the ticket has its outcome.
  void expire_at(rep_ticket ticket, Time time);
  // Removes the spawns that have expired. Call it once a frame, after any calls of `replace`.
  void expire(Time now);
  // Removes a spawn whose match is about to appear.
  void replace(Object& object) { remove(object, REP_VANISH_MATCHED); }
  void clear(rep_vanish_cause cause);

  PredictedList<Object>& list() { return objects_; }
  std::span<Object> objects() { return objects_.all(); }
  Object* find(rep_id id) { return objects_.find(id); }
  // Returns the spawn that is matched with this object of the host's, or null.
  Object* find_matched(rep_id id);

 private:
  // The low half of the ticket, the type's index and the spawn index, which are all that a full update gives to match
  // by, and then the spawn's id.
  using Key = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, rep_id>;

  static Key key_of(const Object& object);
  void remove(Object& object, rep_vanish_cause cause);

  ObjectStatePool* pool_;
  NoticeQueue* notices_;
  PredictedList<Object> objects_;
  std::set<Key> unmatched_;
  // How many spawns of each type each ticket has had, until the ticket's outcome.
  std::map<std::pair<rep_ticket, std::uint32_t>, std::uint32_t> counts_;
  boost::unordered_flat_map<rep_id, rep_id> by_match_id_;  // From the host's id to the spawn's.
  // A spawn's id has only 32 bits. It cannot collide with a host's id, which has a generation in its high half.
  std::uint32_t last_id_ = 0;
};

}  // namespace replicate::impl
