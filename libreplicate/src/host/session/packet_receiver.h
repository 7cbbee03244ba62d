// The first part of a tick: it takes everything that has arrived on a link. It holds each client to the host's limits,
// and passes joins to Handshake, requests and commands to RequestHandler, acknowledgements to acknowledgements.h and
// inputs to the connection's InputQueue. A client that sends anything invalid loses its connection.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "host/world.h"

namespace replicate::impl {

class PacketReceiver {
 public:
  explicit PacketReceiver(rep_world& world);

  // While the host is closing, `closing` is the error with which each new connection ends at once.
  void receive(Link& link, Time now, const Error& closing);

 private:
  // What reads the packets of the clients of one schema.
  struct Readers {
    BatchReader batches;
    std::map<const Encoding*, std::unique_ptr<AckCodec>> acks = {};  // Each is made when a client first needs it.
  };

  Error receive_join(Connection& connection, const envelope::Join& join);
  Error receive_packet(Connection& connection, Channel channel, Bytes packet);
  Error receive_ack(Connection& connection, Bytes packet);
  Error receive_envelope(Connection& connection, Channel channel, Bytes packet);
  Error receive_from_player(Connection& connection, Channel channel, const Envelope& body);
  Error receive_batch(Connection& connection, Channel channel, const envelope::Batch& batch, Bytes packet);

  rep_world* world_;
  std::deque<Readers> readers_;  // By the number of the schema.
  AckPacket ack_;                // Reused for every packet.
  Time now_ = 0;
};

}  // namespace replicate::impl
