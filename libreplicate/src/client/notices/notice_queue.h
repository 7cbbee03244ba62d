// The notices that are ready for the game. They are pushed mostly while the client receives, and the game polls them
// afterwards in the same frame. Which fields of an object changed is worked out only when its notice is polled.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "base/log.h"
#include "client/notices/notice.h"
#include "client/notices/trimmed_queue.h"
#include "link/link.h"

namespace replicate::impl {

class NoticeQueue {
 public:
  explicit NoticeQueue(Log log) : log_(log) {}

  void push(Notice&& notice);
  // Takes the oldest notice, or returns false. What `out` points to lasts until the next call. A client that reads in
  // place has no ObjectStates, and its objects are found in `world`.
  bool poll(const SharedWorld* world, rep_client_notice& out);
  // The tables are already as the frame's last notice leaves them, but a handler must find what its own tick had. So
  // this returns the last state of an object that has vanished, if that came after the notice that is being handled. It
  // is empty for any other object, and lasts until the next receive.
  ObjectState find_vanished(rep_id id) const;
  bool handling_message() const { return polled_.kind == REP_CLIENT_NOTICE_MESSAGE; }
  // Drops the notices of changes, corrections and effects if very many are unread, so that a game that never polls does
  // not run out of memory. It is called at the start of each receive.
  void trim();

 private:
  struct Vanished {
    ObjectState state;
    rep_tick tick = 0;
    bool polled = false;
  };

  void note_polled(rep_id vanished);
  bool find_changes(rep_client_notice& out);

  Log log_;
  TrimmedQueue<Notice> notices_;
  Notice polled_;                      // Owns what the last polled notice points to.
  std::vector<std::uint64_t> fields_;  // The changed fields of the last polled notice.
  boost::unordered_flat_map<rep_id, Vanished> vanished_;
  std::vector<rep_id> polled_vanished_;
  std::size_t trim_at_ = 1U << 16U;  // The length at which `trim` acts.
  bool handling_ = false;            // The last poll gave the game a notice.
  bool warned_ = false;
};

}  // namespace replicate::impl
