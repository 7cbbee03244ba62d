// Lets a game carry the library's packets itself, for an engine or platform that has its own sockets. Derive a class
// from Transport, and make an endpoint for it with `transport_endpoint`. The host or client then polls the transport
// during its `receive`, and sends through it as the frame goes on. c/transport.h gives the full contract.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include <replicate/c/transport.h>
#include <replicate/endpoint.h>
#include <replicate/packet.h>

namespace replicate {

// The number by which the transport names the other end of a connection. It must not be 0, and must never be reused.
using Peer = rep_peer;

// Something that the transport reports from its `poll`. What it borrows must last until the next poll.
struct TransportEvent {
  // Report Closed also for an attempt to connect that failed.
  enum class Kind { Opened = REP_TRANSPORT_OPENED, Packet = REP_TRANSPORT_PACKET, Closed = REP_TRANSPORT_CLOSED };

  Kind kind = Kind::Opened;
  Peer peer = 0;
  Traffic traffic = Traffic::Reliable;
  PacketBytes bytes = {};
  // Why the connection closed. This is the code that the other side gave to `close`, or the cause that the transport
  // found itself.
  Code code = Code::Ok;
  std::string_view reason = {};
};

// How many unfinished handshakes a listening transport has ended since it was opened.
struct HandshakeCounts {
  std::uint64_t over_handshakes_per_address = 0;  // Those that made room for newer ones.
  std::uint64_t over_handshake_timeout = 0;       // Those that took too long.
};

// A transport carries packets of up to kMaxPacketSize bytes, each with its traffic class. It must deliver the reliable
// ones exactly once and in order. Its functions must not throw, and must not call the host or client that uses it.
class Transport {
 public:
  // A destructor should tell the peers once that the transport is closing, and not wait for them.
  virtual ~Transport() = default;

  // Fills in the next event, or returns false if there is none. The library calls it until it returns false. So it must
  // do that at some point, even if packets never stop arriving.
  virtual bool poll(Time now, TransportEvent& event) = 0;
  // Sends a packet. The bytes last only for the call. If the peer has gone, do nothing.
  virtual void send(Peer peer, Traffic traffic, PacketBytes bytes) = 0;
  // Called after the last `send` of each frame.
  virtual void flush(Time /*now*/) {}
  // Ends a connection. First deliver the reliable packets that were already sent, trying for a few seconds at most.
  // After this call, no event may name the peer.
  virtual void close(Peer peer, Code code) = 0;
  // Returns whether any `close` is still under way.
  virtual bool closing() { return false; }
  // Returns how many reliable bytes have been sent to the peer and are not yet known to be delivered. Unless this is
  // overridden, the library cannot notice a peer that reads too slowly.
  virtual std::size_t backlog(Peer /*peer*/) { return 0; }
  // Returns a peer's address, for logs. A host also limits the peers of each address that has the form "1.2.3.4:5", and
  // of each /64 network of those that have the form "[2001:db8::1]:5". For peer 0, returns the address that is listened
  // on. The text must last until the next call.
  virtual std::string_view address(Peer /*peer*/) { return {}; }
  // Returns the most bytes that one datagram to the peer holds. This is asked when the peer has opened, and an answer
  // below 512 counts as 512. The library then keeps unreliable packets to that size. The transport must still take a
  // larger packet that is reliable, or that holds one thing which the library cannot split, such as a large request.
  virtual std::size_t max_packet_size(Peer /*peer*/) { return kMaxPacketSize + kEncryptionOverhead; }
  // A host adds these counts to those of its own stages of the handshake.
  virtual HandshakeCounts handshake_counts() { return {}; }
};

struct TransportOptions {
  // True for a host, which takes many peers. False to connect to one.
  bool listen = false;
  // Accept a few more peers than this, so that the host can tell them that it is full.
  std::uint32_t max_peers = 1;
  // Do not give up on a silent peer sooner than this.
  Time timeout = {};
  // These two are the host's limits, for a listening transport that has a handshake of its own: how long a peer may
  // take over it, and how many peers of one address may be in it. Each is 0 where the transport may choose.
  Time handshake_timeout = {};
  std::uint32_t handshakes_per_address = 0;
  // The log of the host or client. Write to it only from a function of the transport.
  Log log = {};
};

// A function that makes a transport and stores it in `transport`, or else returns why it cannot.
using OpenTransport = std::function<Error(const TransportOptions& options, std::unique_ptr<Transport>& transport)>;

namespace detail {

inline Transport& transport_of(void* user) { return *static_cast<Transport*>(user); }

inline bool poll_transport(void* user, rep_time now, rep_transport_event* raw) {
  TransportEvent event;
  if (!transport_of(user).poll(Time(now), event)) return false;
  raw->kind = static_cast<rep_transport_event_kind>(event.kind);
  raw->peer = event.peer;
  raw->traffic = static_cast<rep_traffic>(event.traffic);
  raw->data = event.bytes.data();
  raw->length = event.bytes.size();
  raw->code = static_cast<rep_code>(event.code);
  raw->reason = text(event.reason);
  return true;
}

inline void bind_transport(std::unique_ptr<Transport> transport, rep_transport& raw) {
  raw.user = transport.release();
  raw.poll = poll_transport;
  raw.send = [](void* user, rep_peer peer, rep_traffic traffic, const std::uint8_t* data, std::size_t length) {
    transport_of(user).send(peer, static_cast<Traffic>(traffic), {data, length});
  };
  raw.flush = [](void* user, rep_time now) { transport_of(user).flush(Time(now)); };
  raw.close = [](void* user, rep_peer peer, rep_code code) { transport_of(user).close(peer, static_cast<Code>(code)); };
  raw.closing = [](void* user) { return transport_of(user).closing(); };
  raw.backlog = [](void* user, rep_peer peer) { return transport_of(user).backlog(peer); };
  raw.address = [](void* user, rep_peer peer) { return text(transport_of(user).address(peer)); };
  raw.destroy = [](void* user) { delete &transport_of(user); };
  raw.max_packet_size = [](void* user, rep_peer peer) { return transport_of(user).max_packet_size(peer); };
  raw.handshake_counts = [](void* user, rep_handshake_counts* counts) {
    const HandshakeCounts given = transport_of(user).handshake_counts();
    counts->over_handshakes_per_address = given.over_handshakes_per_address;
    counts->over_handshake_timeout = given.over_handshake_timeout;
  };
}

struct TransportOpener {
  OpenTransport open;
  Error error;

  static rep_code run(void* user, const rep_transport_options* options, rep_transport* raw, rep_text* message) {
    auto& self = *static_cast<TransportOpener*>(user);
    std::unique_ptr<Transport> transport;
    self.error = self.open({options->listen, options->max_peers, Time(options->timeout),
                            Time(options->handshake_timeout), options->handshakes_per_address, options->log},
                           transport);
    if (!self.error && transport) bind_transport(std::move(transport), *raw);
    *message = text(self.error.message());
    return static_cast<rep_code>(self.error.code());
  }
};

}  // namespace detail

// Makes an endpoint that calls `open` for each listen and connect. `name` is what error messages and logs call it.
inline Endpoint transport_endpoint(std::string_view name, OpenTransport open) {
  auto raw = detail::sized<rep_transport_opener>();
  raw.user = new detail::TransportOpener{std::move(open), {}};
  raw.name = detail::text(name);
  raw.open = detail::TransportOpener::run;
  raw.destroy = [](void* user) { delete static_cast<detail::TransportOpener*>(user); };
  return Endpoint(rep_transport_endpoint(&raw));
}

}  // namespace replicate
