// The client's hello, requests and commands, from the game's call until their outcomes. Every ticket gets exactly one
// outcome: the host's, or Unknown if the message timed out or the connection ended, or Invalid if it could not be sent.
//
// Commands go on the reliable channel, and wait as long as it takes. Requests are sent once, unreliably, so each has a
// deadline after which it is taken for lost.
//
// The game's `send` calls `add`. In each frame rep_client calls `receive` for each of the host's answers and then
// `advance`, and calls `send` when it flushes.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "client/connection/closing_connection.h"
#include "client/replicas/replicas.h"
#include "codec/message/message_encoder.h"
#include "codec/message/pieces.h"
#include "codec/value/misuse_warnings.h"

namespace replicate::impl {

// Judges the variables that did not fit their schema in a client's message. Returns an error if it must not be sent.
Error check_corrections(const Type& type, std::span<const Variable* const> corrected, MisuseWarnings& warnings);

class PendingRequests {
 public:
  PendingRequests(const Schema& schema, const rep_client_config& config, Replicas& replicas, rep_client_stats& stats,
                  MisuseWarnings& warnings)
      : config_(&config), replicas_(&replicas), stats_(&stats), warnings_(&warnings), encoder_(schema) {}

  void add_hello(const Type& type) { pending_[kHelloTicket] = {&type}; }
  // Queues a message and returns its ticket. `shown` is the time in ticks that the client is showing. It travels with
  // the message, so that the host can rewind to what the player saw. So does the input `frame` that it goes with. A
  // message that is invalid or too large, or is added without an active connection, gets its outcome at once.
  rep_ticket add(const Type& type, const void* value, double shown, std::optional<std::uint16_t> frame,
                 const HostConnection& connection);
  bool is_pending(rep_ticket ticket) const { return pending_.contains(ticket); }

  // Sends what is waiting, as far as the link has room and the host's rate limits allow. A request that is sent now is
  // taken for lost unless the host answers or defers it by `deadline`. A request that has to wait is given up if it has
  // not been sent by the deadline of the first call that held it back.
  void send(HostConnection& connection, Time deadline);

  // Completes a ticket. If the message was accepted, its predicted spawns wait for the host's objects until `deadline`.
  Error receive(const envelope::Outcome& outcome, Time deadline);
  // The host has the message and will answer later, so the message can no longer be taken for lost.
  void receive(const envelope::Deferral& deferral);
  // Times out the requests whose deadlines have passed.
  void advance(Time now, const HostConnection& connection);
  // Hands over the unsent commands of a client that is leaving. Call it before `abandon`.
  UnsentCommands take_commands();
  // Completes every ticket as Unknown, because the connection has ended.
  void abandon();

 private:
  struct Pending {
    const Type* type = nullptr;
    Time deadline = INT64_MAX;  // INT64_MAX means none.
  };

  Error encode(const Type& type, const void* value, envelope::Message head, MessageForm form, OutgoingMessage& message);
  void send_requests(HostConnection& connection, Time deadline);
  void set_deadline(rep_ticket ticket, Time deadline);
  void complete(rep_ticket ticket, rep_status status, std::int64_t refusal = 0);

  const rep_client_config* config_;
  Replicas* replicas_;
  rep_client_stats* stats_;
  MisuseWarnings* warnings_;
  MessageEncoder encoder_;
  rep_ticket last_ticket_ = 0;
  std::map<rep_ticket, Pending> pending_;            // Every message that has no outcome yet.
  Outbox commands_;                                  // Commands not yet sent.
  std::deque<OutgoingMessage> requests_;             // Requests not yet sent.
  std::set<std::pair<Time, rep_ticket>> deadlines_;  // Earliest first.
  MessagePacer pacer_;
};

}  // namespace replicate::impl
