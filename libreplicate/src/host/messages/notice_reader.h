// Hands the game its notices one at a time, when it calls dispatch in its step. It skips the messages that have been
// withdrawn since they were queued, and notes what the game has now seen.
//
// A message that was sent with an input is set aside until the step that consumes that input. So a shot is judged from
// where the shooter had got to, and two shots are as many steps apart as they were for the client.
#pragma once

#include <set>
#include <vector>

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
    } while (set_aside() || !mark_read(paused));
    notice.kind = current_.kind;
    notice.connection = current_.connection;
    notice.type = current_.type != nullptr ? current_.type->key : 0;
    notice.message = current_.value();
    notice.ticket = current_.ticket;
    notice.code = current_.why.code;
    notice.reason = {current_.why.message.data(), current_.why.message.size()};
    return true;
  }

  // Puts the messages that were set aside back at the front of the queue. Call it when a step begins, and before
  // anything newer is received.
  void retry_waiting() {
    if (waiting_.empty()) return;
    std::deque<WorldNotice>& queue = notices_->queue();
    queue.insert(queue.begin(), std::move_iterator(waiting_.begin()), std::move_iterator(waiting_.end()));
    waiting_.clear();
    trim_scratch(waiting_);
    with_waiting_commands_.clear();
  }

 private:
  // Commands keep their order, so one waits behind another. Nothing waits for the inputs of a client that is leaving.
  bool set_aside() {
    if (current_.kind != REP_WORLD_NOTICE_MESSAGE) return false;
    const Connection* connection = connections_->find(current_.connection);
    if (connection == nullptr || !connection->state.in_game()) return false;
    const bool command = current_.type->kind == Kind::Command;
    const bool behind = command && with_waiting_commands_.contains(connection->id);
    if (!behind && !requests_->awaits_input(*connection, current_.ticket)) return false;
    if (command) with_waiting_commands_.insert(connection->id);
    waiting_.push_back(std::move(current_));
    return true;
  }

  // Returns false if the game is not to get the current notice after all.
  bool mark_read(bool paused) {
    Connection* connection = connections_->find(current_.connection);
    if (current_.kind == REP_WORLD_NOTICE_LEFT && connection != nullptr) ConnectionTable::mark_reported(*connection);
    if (current_.kind == REP_WORLD_NOTICE_LOADED && connection != nullptr) return !connection->interest.traveling;
    if (current_.kind != REP_WORLD_NOTICE_MESSAGE) return true;
    if (connection == nullptr) return false;
    if (current_.type->kind == Kind::Hello) return Handshake::mark_read(*connection);
    return requests_->mark_read(*connection, current_, paused);
  }

  WorldNotices* notices_;
  ConnectionTable* connections_;
  RequestHandler* requests_;
  WorldNotice current_;
  std::vector<WorldNotice> waiting_;
  std::set<rep_connection> with_waiting_commands_;
};

}  // namespace replicate::impl
