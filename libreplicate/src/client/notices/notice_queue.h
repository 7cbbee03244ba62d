// The notices that are ready for the game. They are pushed mostly while the client receives, and the game polls them
// afterwards in the same frame. Which fields of an object changed is worked out only when its notice is polled.
#pragma once

#include "base/log.h"
#include "client/notices/notice.h"
#include "client/notices/trimmed_queue.h"
#include "link/link.h"

namespace replicate::impl {

class NoticeQueue {
 public:
  explicit NoticeQueue(Log log) : log_(log) {}

  void push(Notice&& notice) { notices_.push(std::move(notice)); }
  // Takes the oldest notice, or returns false. What `out` points to lasts until the next call. A client that reads in
  // place has no ObjectStates, and its objects are found in `world`.
  bool poll(const SharedWorld* world, rep_client_notice& out);
  // Drops the notices of changes and effects if very many are unread, so that a game that never polls does not run out
  // of memory. It is called at the start of each receive.
  void trim();

 private:
  bool find_changes(rep_client_notice& out);

  Log log_;
  TrimmedQueue<Notice> notices_;
  Notice polled_;                      // Owns what the last polled notice points to.
  std::vector<std::uint64_t> fields_;  // The changed fields of the last polled notice.
  std::size_t trim_at_ = 1U << 16U;    // The length at which `trim` acts.
  bool warned_ = false;
};

}  // namespace replicate::impl
