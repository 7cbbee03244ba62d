// The transport as hosts and clients see it: packets to and from numbered peers.
//
// An Endpoint says where to listen or connect, and opens a Link. In each frame, a host's or client's `receive` polls
// its links until they have no more events, and its `flush` sends packets and flushes the links. Links can be stacked:
// encryption and the network simulator are each a link that wraps another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <replicate/c/encryption.h>
#include <replicate/c/endpoint.h>
#include <replicate/c/packet.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/log.h"
#include "base/time.h"
#include "base/workers.h"

namespace replicate::impl {

enum class Channel : std::uint8_t {
  Reliable = REP_TRAFFIC_RELIABLE,  // Packets arrive in order, exactly once.
  State = REP_TRAFFIC_STATE,        // Packets may be lost, repeated or reordered.
  Messages = REP_TRAFFIC_MESSAGES,  // Packets may be lost, repeated or reordered.
};
constexpr std::size_t kChannels = 3;

// No packet on any channel is larger, and every link carries one this large. With ENet's, UDP's and IP's headers, and
// room for encryption, it stays within the 1,280 bytes that nearly every path allows. See also Link::max_datagram.
constexpr std::size_t kMaxPacket = REP_MAX_PACKET_SIZE;
// The size of the largest packet once it has been sealed, which means encrypted and given its counter and tag.
constexpr std::size_t kMaxSealedPacket = kMaxPacket + REP_ENCRYPTION_OVERHEAD;

// How long a close waits for the reliable packets that were sent before it. A connecting link waits longer, because the
// player's last commands are among those packets. It gives up once none has been acknowledged for LinkOptions::timeout.
constexpr Time kCloseTimeout = 3 * kSecond;

// Identifies one connection of a link. It is never 0, and a link never uses the same number twice.
using Peer = std::uint64_t;

struct LinkEvent {
  enum class Kind : std::uint8_t { Opened, Packet, Closed };

  Kind kind = Kind::Opened;
  Peer peer = 0;
  Channel channel = Channel::Reliable;
  // For Packet: the bytes, which are aligned to 8 and may be empty. They last until the next poll.
  Bytes packet = {};
  // For Closed: the code that the other side gave to `close`, or the fault that the link found itself.
  rep_code code = REP_OK;
  // For Closed: the link's own description of the cause, if it has one. It lasts until the next poll.
  std::string_view reason = {};
};

// The reason that a listening link reports when a client has closed the connection with this code.
constexpr std::string_view client_close_reason(rep_code code) {
  return code == REP_TIMED_OUT ? "the client heard nothing from this host for too long, and gave it up" : "";
}

// Gives a client access to the objects of a host in the same process, so that it can read them in place.
class SharedWorld {
 public:
  virtual ~SharedWorld() = default;
  virtual const void* find(rep_id id) const = 0;
};

// Counts the peers and packets that a link has turned away since it was opened.
struct LinkCounts {
  std::uint64_t over_half_open = 0;       // Unfinished handshakes that were ended to make room for newer ones.
  std::uint64_t over_handshake_time = 0;  // Handshakes that were ended because they took too long.
  std::uint64_t undecryptable = 0;        // Packets that were changed, forged or repeated.

  void operator+=(const LinkCounts& other) {
    over_half_open += other.over_half_open;
    over_handshake_time += other.over_handshake_time;
    undecryptable += other.undecryptable;
  }
};

// A listening link has many peers. A connecting link has one, whose first event is Opened, or Closed if the attempt
// fails. Destroying a link sends the packets that are left and then tells its peers. It sends each of these once, and
// does not wait.
class Link {
 public:
  virtual ~Link() = default;

  // Takes the next event. Call it until it returns false. That series of calls is a "run", and the work in one run is
  // bounded, however much arrives meanwhile.
  virtual bool poll(Time now, LinkEvent& event) = 0;
  // Queues a copy of the packet. Does nothing if the peer has gone.
  virtual void send(Peer peer, Channel channel, Bytes packet) = 0;
  // Puts the queued packets on the network.
  virtual void flush(Time now) = 0;
  // Delivers the reliable packets already sent, within kCloseTimeout, and then ends the connection. No further event
  // names the peer.
  virtual void close(Peer peer, rep_code code) = 0;
  // Whether a close is still under way.
  virtual bool closing() const = 0;
  // Tells the link that the host has admitted the peer. See LinkOptions::limit_until_trusted.
  virtual void trust(Peer /*peer*/) {}

  // The number of reliable bytes that have been sent to the peer and are not yet known to be delivered.
  virtual std::size_t backlog(Peer peer) const = 0;
  // The size to which the sender fills unreliable packets for an open peer, so that each goes in a single datagram.
  // It is counted before any encryption. Only what cannot be split may be larger: a request, one step's inputs, or an
  // effect at wire level 1.
  virtual std::size_t max_datagram(Peer /*peer*/) const { return kMaxPacket; }
  virtual std::string address(Peer peer) const = 0;
  // The address on which a listening link listens.
  virtual std::string local_address() const = 0;
  // Null unless this link connects to a living host in this process.
  virtual const SharedWorld* shared_world() const { return nullptr; }
  // The server's public key as text, once a connecting link has opened. It is empty if the link does not encrypt.
  virtual std::string remote_key() const { return {}; }
  virtual void add_counts(LinkCounts& /*counts*/) const {}

  // A simulated link calls this on the connecting link that it wraps. It gives the number of reliable bytes that it has
  // polled but is still delaying, so that the other side's backlog includes them.
  virtual void set_undelivered(std::size_t /*bytes*/) {}
  // Ends the connection without telling the other side. A simulated link calls it when its network loses every packet.
  virtual void abandon() {}
};

class NameLookup;

struct LinkOptions {
  // Listening: how many peers the host will admit. The link accepts some more, so that the host can tell them that it
  // is full.
  std::uint32_t max_peers = 1;
  // The silence after which the host or client drops a peer. They apply it themselves, and the link must not give up
  // sooner.
  Time timeout = 10 * kSecond;
  Log log = {};
  Workers workers = {};
  // Listening: how long a peer may take over ENet's handshake, and again over Noise's. 0 is the default, 5 seconds.
  // Connecting: how long the look-up of a name may take. 0 is `timeout`.
  Time handshake_timeout = 0;
  // Listening: how many peers of one IP address may stall in each of the two handshakes, on each socket. 0 is the
  // default, 256.
  std::uint32_t half_open_per_address = 0;
  // Connecting: the remote_key of an earlier link. An encrypted link closes with REP_KEY_MISMATCH if the server shows
  // another key.
  std::string pinned_key = {};
  // Whether an encrypting link wraps this one, which must then carry slightly larger packets.
  bool sealed = false;
  // Listening: until Link::trust is called for a peer, the link buffers no more of its data than a hello needs.
  bool limit_until_trusted = false;

  // Connecting: the look-up to use for the host's name, or null for a new one. Links that share a look-up reach the
  // same address.
  std::shared_ptr<NameLookup> lookup = {};

  std::size_t max_packet() const { return sealed ? kMaxSealedPacket : kMaxPacket; }
};

// A place to listen on or connect to. One endpoint can open any number of links.
class Endpoint {
 public:
  virtual ~Endpoint() = default;

  virtual Error listen(const LinkOptions& options, std::unique_ptr<Link>& link) const = 0;
  virtual Error connect(const LinkOptions& options, std::unique_ptr<Link>& link) const = 0;
  // Describes the endpoint in messages to people, as in "127.0.0.1:7777".
  virtual std::string name() const = 0;
  // The public key of the endpoint's listening links, if they encrypt.
  virtual std::optional<rep_public_key> public_key() const { return std::nullopt; }
  // True only for a PlaybackEndpoint. Asking this way lets the library be compiled without RTTI.
  virtual bool is_playback() const { return false; }
};

}  // namespace replicate::impl

struct rep_endpoint {
  std::shared_ptr<const replicate::impl::Endpoint> endpoint;
};
