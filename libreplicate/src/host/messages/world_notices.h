// The queue of things that the game has yet to be told: clients that joined or left, and their hellos, requests and
// commands. It fills while the host receives, and the game empties it in its step, through NoticeReader.
#pragma once

#include <deque>
#include <utility>

#include <replicate/c/world.h>

#include "base/log.h"
#include "codec/convert/converter.h"
#include "codec/message/table.h"

namespace replicate::impl {

struct WorldNotice {
  // The message as the game gets it. A client whose schema has no hello sends none, and that stands for the defaults.
  const void* value() const {
    if (type == nullptr || converted.get() != nullptr) return converted.get();
    return message.get() != nullptr ? message.get() : type->layout.defaults.data();
  }

  rep_world_notice_kind kind = REP_WORLD_NOTICE_MESSAGE;
  rep_connection connection = 0;
  const Type* type = nullptr;  // Null unless the notice is of a message.
  rep_ticket ticket = 0;
  std::size_t size = 0;  // The bytes of a request or a command: of its FlatBuffer, or once it was unpacked.
  TableValue message = {};
  ConvertedMessage converted = {};  // For a client with an older schema. It may point into `message`.
  Error why = {};                   // Why the client left, or is away.
};

class WorldNotices {
 public:
  explicit WorldNotices(Log log) : log_(log) {}

  void push(WorldNotice notice) { queue_.push_back(std::move(notice)); }
  // Oldest first.
  std::deque<WorldNotice>& queue() { return queue_; }

  // For a message that timed out in this queue. It warns only once, since the cause is a game that never reads any.
  void warn_of_unread(const Type& type) {
    if (std::exchange(warned_, true)) return;
    log_.warn("a " + type.name + " timed out unread; the game must call dispatch in its step");
  }

 private:
  std::deque<WorldNotice> queue_;
  Log log_;
  bool warned_ = false;
};

}  // namespace replicate::impl
