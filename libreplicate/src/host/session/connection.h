// Everything that the host keeps for one client, from the opening of its link until the connection is erased. Each
// member belongs to one part of the host, and its type's header says which.
#pragma once

#include <memory>
#include <optional>

#include "auth/checker.h"
#include "codec/encoding.h"
#include "codec/message/pieces.h"
#include "host/inspection/bandwidth_profiler.h"
#include "host/interest/interest.h"
#include "host/messages/input_queue.h"
#include "host/messages/request_state.h"
#include "host/messages/send_queues.h"
#include "host/replication/loading.h"
#include "host/replication/state_send_state.h"
#include "host/replication/travel_state.h"
#include "host/replication/view.h"
#include "host/session/client_link.h"
#include "host/session/connection_state.h"
#include "host/session/rate_limiter.h"
#include "host/versions/older_schema.h"

namespace replicate::impl {

// A hello that the game has not answered yet.
struct PendingHello {
  Time deadline = 0;
  Time deferral_at = 0;  // When next to tell the client that the verdict is still to come.
  bool read = false;     // The game has polled it.
};

// What Handshake has learnt from the client's Join.
struct JoinState {
  WireLevel level = 1;
  const Encoding* encoding = nullptr;
  OlderSchema* older = nullptr;  // Null if the client has the host's own schema.
  bool resumable = false;
  std::optional<PendingHello> hello;
  Identity identity;  // From its connect token, if the host requires one.
};

// What PacketReceiver keeps in order to take a client's packets and to hold it to the host's limits.
struct ReceiveState {
  Time heard_at = 0;  // On ConnectionTable's clock, which leaves out the host's own stalls.
  std::uint64_t bytes = 0;
  Assembler assembler;
  SilenceMeter silence;
  RateLimiter packet_rate;
  RateLimiter message_rate;
  RateLimiter resync_rate;
};

struct Connection {
  Connection(ClientLink to_client, InputQueue queue) : link(std::move(to_client)), inputs(std::move(queue)) {}

  rep_connection id = 0;  // 0 until its Join has been found valid.
  ConnectionState state;
  ClientLink link;
  std::unique_ptr<BandwidthProfiler> profiler;  // Null unless the game has switched metering on.

  // From the host to the client.
  View view;
  Interest interest;
  StateSendState sending;
  SendQueues queues;

  // From the client to the host.
  JoinState join;
  ReceiveState receiving;
  RequestState requests;
  InputQueue inputs;

  TravelState travel;
};

// The schema that a client speaks. `own` is the host's.
inline const Schema& schema_of(const Connection& connection, const Schema& own) {
  return connection.join.older != nullptr ? connection.join.older->model() : own;
}

// That schema's OlderSchema::number, or 0 for the host's own.
inline std::size_t schema_number(const Connection& connection) {
  return connection.join.older != nullptr ? connection.join.older->number : 0;
}

// The store from which a client is sent objects: the world's, or a projection's.
inline const Store& sent_from(const Connection& connection, const Store& world) {
  const OlderSchema* older = connection.join.older;
  return older != nullptr && older->store != nullptr ? *older->store : world;
}

// Whether the client's schema lacks this type of the host's.
inline bool lacks(const Connection& connection, const Type& type) {
  return connection.join.older != nullptr && connection.join.older->lacks(type);
}

}  // namespace replicate::impl
