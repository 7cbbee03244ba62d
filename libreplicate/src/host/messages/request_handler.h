#pragma once

#include <deque>
#include <map>

#include "host/messages/message_router.h"
#include "host/session/connection_table.h"

namespace replicate::impl {

// Joins, requests and commands, from their arrival to their answer.
class Inbox {
 public:
  Inbox(const Schema& schema, const HostSettings& settings, ConnectionTable& connections, MessageRouter& router,
        rep_host_stats& stats)
      : schema_(&schema), settings_(&settings), connections_(&connections), router_(&router), stats_(&stats) {}

  // A packet of the reliable or the messages channel. On an error the caller ends the connection.
  Error receive(Connection& connection, Channel channel, Bytes packet, rep_tick tick, Time now);
  // Tells the client of answers that are put off, and refuses what has waited too long.
  void check_deadlines(Connection& connection, Time now);

  bool poll(rep_world_notice& notice);
  bool answer(rep_connection id, rep_ticket ticket, bool accepted, std::int64_t refusal, rep_tick tick);

  void require_tokens(std::unique_ptr<TokenChecker> tokens) {
    if (tokens_) tokens->take_over_from(*tokens_);
    tokens_ = std::move(tokens);
  }
  // Only its clients may read in place.
  void set_local_link(const Link& link) { local_link_ = &link; }
  void set_paused(bool paused) { paused_ = paused; }

 private:
  Error check(Connection& connection, const envelope::Join& join);
  Error receive_join(Connection& connection, const envelope::Join& join, rep_tick tick, Time now);
  Error receive_message(Connection& connection, Channel channel, const envelope::Message& message, Time now);
  Error take_message(Connection& connection, const envelope::Message& message, Time now);
  Error hold(Connection& connection, const envelope::Message& message);
  void release_held(Connection& connection, std::deque<Buffer>& held, bool all);
  bool has_notice();
  bool has_room_for_bytes(const Connection& connection) const;
  Error too_fast();
  Error ask(Connection& connection, const Type& type, rep_ticket ticket, Bytes body, Time now);
  void tell(Connection& connection, const Type& type, const Envelope& outcome);
  void conclude(Connection& connection, rep_ticket ticket, rep_status status, std::int64_t refusal = 0);

  const Schema* schema_;
  const HostSettings* settings_;
  ConnectionTable* connections_;
  MessageRouter* router_;
  rep_host_stats* stats_;
  std::unique_ptr<TokenChecker> tokens_;
  const Link* local_link_ = nullptr;
  bool paused_ = false;
  bool warned_of_neglect_ = false;
  WorldNotice polled_;
  // The envelopes of a backlog that wait for room among their connection's open messages. They are its unread bytes
  // too.
  std::map<rep_connection, std::deque<Buffer>> held_;
  Time now_ = 0;
};

}  // namespace replicate::impl
