#pragma once

#include "base/log.h"
#include "client/notices/notice.h"
#include "client/notices/trimmed_queue.h"
#include "link/link.h"

namespace replicate::impl {

// The notices that wait for the game.
class NoticeQueue {
 public:
  explicit NoticeQueue(Log log) : log_(log) {}

  void push(Notice&& notice) { notices_.push(std::move(notice)); }
  // `world` is where objects without an image are read.
  bool poll(const SharedWorld* world, rep_client_notice& out);
  // Drops changes and effects if the game leaves very many unread, as one that never polls would.
  void trim();

 private:
  bool find_changes(rep_client_notice& out);

  Log log_;
  TrimmedQueue<Notice> notices_;
  Notice polled_;
  std::vector<std::uint64_t> fields_;
  std::size_t trim_at_ = 1U << 16U;
  bool warned_ = false;
};

}  // namespace replicate::impl
