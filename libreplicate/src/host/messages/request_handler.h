// Follows each request and command from its arrival to its outcome. While the host receives, it checks the message and
// queues a notice. The game reads that in its step, and answers then or later. When the host flushes, the handler tells
// clients of verdicts that are slow to come, and refuses the messages that have waited too long.
#pragma once

#include <deque>
#include <map>

#include "host/messages/message_router.h"
#include "host/session/connection_table.h"

namespace replicate::impl {

class RequestHandler {
 public:
  RequestHandler(const Schema& schema, const HostSettings& settings, ConnectionTable& connections,
                 WorldNotices& notices, MessageRouter& router, rep_host_stats& stats)
      : schema_(&schema),
        settings_(&settings),
        connections_(&connections),
        notices_(&notices),
        router_(&router),
        stats_(&stats) {}

  // On an error the caller ends the connection.
  Error receive(Connection& connection, Channel channel, const envelope::Message& message, Time now);
  // Call before each notice is taken from the queue.
  void queue_held_messages();
  // Whether the message was sent with an input that a later step will consume.
  bool awaits_input(const Connection& connection, rep_ticket ticket) const;
  // The game is about to be given this notice. Returns false if it must not be: the message has been withdrawn, or it
  // is refused here because the world is paused.
  bool mark_read(Connection& connection, const WorldNotice& notice, bool paused);
  // Returns false unless the game has read this message and not yet answered it.
  bool answer(Connection& connection, rep_ticket ticket, bool accepted, std::int64_t refusal);
  void check_deadlines(Connection& connection, Time now);

 private:
  Error queue_for_game(Connection& connection, const envelope::Message& message);
  Error hold(Connection& connection, const envelope::Message& message);
  void release_held(Connection& connection, std::deque<Buffer>& held, bool all);
  bool has_room_for_bytes(const Connection& connection) const;
  Error too_fast();
  void send_to_client(Connection& connection, const Type& type, const Envelope& answer);
  void conclude(Connection& connection, rep_ticket ticket, rep_status status, std::int64_t refusal = 0);

  const Schema* schema_;
  const HostSettings* settings_;
  ConnectionTable* connections_;
  WorldNotices* notices_;
  MessageRouter* router_;
  rep_host_stats* stats_;
  // After an outage, a client's messages arrive all at once, and may be more than max_open_messages. The rest are held
  // here as envelopes until the game has answered earlier ones. They count among the connection's unread bytes.
  std::map<rep_connection, std::deque<Buffer>> held_;
  TableWriter table_writer_;  // For a packed message that is to be held.
  Time now_ = 0;
};

}  // namespace replicate::impl
