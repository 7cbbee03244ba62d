// Hands the game its notices one at a time, when it calls dispatch in its step. It skips the messages that have been
// withdrawn since they were queued, and notes what the game has now seen.
#pragma once

#include "host/messages/request_handler.h"
#include "host/session/handshake.h"

namespace replicate::impl {

class NoticeReader {
 public:
  NoticeReader(WorldNotices& notices, ConnectionTable& connections, RequestHandler& requests)
      : notices_(&notices), connections_(&connections), requests_(&requests) {}

  // Returns false if no notice is left. What the notice points to lasts until the next call.
  bool poll(rep_world_notice& notice, bool paused) {
    do {
      requests_->queue_held_messages();
      if (notices_->queue().empty()) return false;
      current_ = std::move(notices_->queue().front());
      notices_->queue().pop_front();
    } while (!mark_read(paused));
    notice.kind = current_.kind;
    notice.connection = current_.connection;
    notice.type = current_.type != nullptr ? current_.type->key : 0;
    notice.message = current_.message.get();
    notice.ticket = current_.ticket;
    notice.code = current_.why.code;
    notice.reason = {current_.why.message.data(), current_.why.message.size()};
    return true;
  }

 private:
  // Returns false if the game is not to get the current notice after all.
  bool mark_read(bool paused) {
    Connection* connection = connections_->find(current_.connection);
    if (current_.kind == REP_WORLD_NOTICE_LEFT && connection != nullptr) ConnectionTable::mark_reported(*connection);
    if (current_.kind != REP_WORLD_NOTICE_MESSAGE) return true;
    if (connection == nullptr) return false;
    if (current_.type->kind == Kind::Hello) return Handshake::mark_read(*connection);
    return requests_->mark_read(*connection, current_, paused);
  }

  WorldNotices* notices_;
  ConnectionTable* connections_;
  RequestHandler* requests_;
  WorldNotice current_;
};

}  // namespace replicate::impl
