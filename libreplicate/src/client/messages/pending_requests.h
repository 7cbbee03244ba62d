#pragma once

#include <deque>
#include <map>
#include <set>

#include "client/connection/closing_connection.h"
#include "client/replicas/replicas.h"
#include "codec/message/pieces.h"

namespace replicate::impl {

// A client's hello, requests and commands, from the game's call to their one outcome.
class PendingRequests {
 public:
  PendingRequests(Replicas& replicas, rep_client_stats& stats) : replicas_(&replicas), stats_(&stats) {}

  void add_hello(const Type& type) { pending_[kHelloTicket] = {&type}; }
  // `shown` is the time in ticks that the client is showing.
  rep_ticket add(const Type& type, Bytes body, double shown, bool can_send, std::size_t max_size, const Log& log);
  rep_ticket add_invalid(const Type& type);
  bool is_pending(rep_ticket ticket) const { return pending_.contains(ticket); }

  // Sends what is waiting, as far as the link has room and the host's limits allow. A request is taken to be lost
  // unless it has gone, and has had a word from the host, by `deadline`.
  void send(HostConnection& connection, Time deadline);

  // What was predicted for an accepted message may wait for its object until `deadline`.
  Error receive(const envelope::Outcome& outcome, Time deadline);
  // The host has the message, so it can no longer be taken for lost.
  void receive(const envelope::Deferral& deferral);
  // Once a frame, after its packets.
  void advance(Time now, const HostConnection& connection);
  // For a client that leaves, before `abandon`.
  UnsentCommands take_commands();
  // The connection has ended.
  void abandon();

 private:
  struct Pending {
    const Type* type = nullptr;
    Time deadline = INT64_MAX;
  };

  void send_requests(HostConnection& connection, Time deadline);
  void set_deadline(rep_ticket ticket, Time deadline);
  void complete(rep_ticket ticket, rep_status status, std::int64_t refusal = 0);

  Replicas* replicas_;
  rep_client_stats* stats_;
  rep_ticket last_ticket_ = 0;
  std::map<rep_ticket, Pending> pending_;
  Outbox commands_;
  std::deque<std::pair<rep_ticket, Buffer>> requests_;  // Yet to be sent.
  std::set<std::pair<Time, rep_ticket>> deadlines_;     // Of the requests that have one.
  MessagePacer pacer_;
};

}  // namespace replicate::impl
