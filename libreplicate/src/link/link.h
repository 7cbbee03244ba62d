// The transport as hosts and clients see it: packets to and from numbered peers.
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
  Reliable = REP_TRAFFIC_RELIABLE,  // Ordered, exactly once.
  State = REP_TRAFFIC_STATE,        // These two may be lost, repeated or reordered.
  Messages = REP_TRAFFIC_MESSAGES,
};
constexpr std::size_t kChannels = 3;

// No packet on any channel is larger, and every link carries one this large in a single datagram. With ENet's, UDP's
// and IP's headers, and room for encryption, it stays within the 1,280 bytes that nearly every path allows.
constexpr std::size_t kMaxPacket = REP_MAX_PACKET_SIZE;
constexpr std::size_t kMaxSealedPacket = kMaxPacket + REP_ENCRYPTION_OVERHEAD;

// How long a close waits for the reliable packets before it. A connecting link has its caller's last commands among
// them, so it waits until none has been acknowledged for LinkOptions::timeout.
constexpr Time kCloseTimeout = 3 * kSecond;

// Never 0, and never reused by a link.
using Peer = std::uint64_t;

struct LinkEvent {
  enum class Kind : std::uint8_t { Opened, Packet, Closed };

  Kind kind = Kind::Opened;
  Peer peer = 0;
  Channel channel = Channel::Reliable;
  Bytes packet = {};             // Aligned to 8, and may be empty. Lasts until the next poll.
  rep_code code = REP_OK;        // Why it closed: what the other side gave to `close`, or the link's own finding.
  std::string_view reason = {};  // The link's own words for that, if it has any. Lasts until the next poll.
};

// The reason that a listening link gives when the other side has closed with this code.
constexpr std::string_view client_close_reason(rep_code code) {
  return code == REP_TIMED_OUT ? "the client heard nothing from this host for too long, and gave it up" : "";
}

// The objects of a host in this process, for a client that reads them in place.
class SharedWorld {
 public:
  virtual ~SharedWorld() = default;
  virtual const void* find(rep_id id) const = 0;
};

// What a link has turned away since it was opened.
struct LinkCounts {
  std::uint64_t over_half_open = 0;       // Unfinished handshakes that were ended to make room for newer ones.
  std::uint64_t over_handshake_time = 0;  // Those that took too long.
  std::uint64_t undecryptable = 0;        // Packets that were changed, forged or repeated.

  void operator+=(const LinkCounts& other) {
    over_half_open += other.over_half_open;
    over_handshake_time += other.over_handshake_time;
    undecryptable += other.undecryptable;
  }
};

// A listening link has many peers. A connecting one has one, which gets Opened, or Closed if the attempt fails.
// Destroying a link sends the packets that are left and then tells its peers, all once and without waiting.
class Link {
 public:
  virtual ~Link() = default;

  // Call until false. One such run is bounded, however much arrives meanwhile.
  virtual bool poll(Time now, LinkEvent& event) = 0;
  // Copies the packet. Ignored for a peer that has gone.
  virtual void send(Peer peer, Channel channel, Bytes packet) = 0;
  virtual void flush(Time now) = 0;
  // Delivers the reliable packets already sent, within kCloseTimeout, and then ends the connection. No further event
  // names the peer.
  virtual void close(Peer peer, rep_code code) = 0;
  // Whether a close is still under way.
  virtual bool closing() const = 0;
  // Says that the peer has been admitted. See LinkOptions::wary.
  virtual void trust(Peer /*peer*/) {}

  // Reliable bytes sent and not yet known to be delivered.
  virtual std::size_t backlog(Peer peer) const = 0;
  virtual std::string address(Peer peer) const = 0;
  // Where a listening link listens.
  virtual std::string local_address() const = 0;
  // Null unless this link connects to a living host in this process.
  virtual const SharedWorld* shared_world() const { return nullptr; }
  // The server's public key as text, once a connecting link has opened. Empty without encryption.
  virtual std::string remote_key() const { return {}; }
  virtual void add_counts(LinkCounts& /*counts*/) const {}

  // These two let a simulated link keep up its pretence on the connecting link beneath it.
  // Reliable bytes that were polled and are still on their way, for the other side's backlog.
  virtual void set_undelivered(std::size_t /*bytes*/) {}
  // Ends the connection without telling the other side.
  virtual void abandon() {}
};

class NameLookup;

struct LinkOptions {
  // Listening: how many the host will admit. The link takes some more, so that the host can tell them that it is full.
  std::uint32_t max_peers = 1;
  // The host or client applies this itself; the link must not give up on a silent peer sooner.
  Time timeout = 10 * kSecond;
  Log log = {};
  Workers workers = {};
  // Listening: how long a peer may take over ENet's handshake, and again over Noise's. 0 is the default, 5 seconds.
  // Connecting: how long the look-up of a name may take. 0 is `timeout`.
  Time handshake_timeout = 0;
  // Listening: how many peers of one IP address may stall in each of them, on each socket. 0 is the default, 256.
  std::uint32_t half_open_per_address = 0;
  // Connecting: an earlier link's remote_key. An encrypted link closes with REP_KEY_MISMATCH if it meets another.
  std::string pinned_key = {};
  // The link lies beneath encryption.
  bool sealed = false;
  // Listening: until a peer is trusted, the link holds no more for it than a greeting takes.
  bool limit_until_trusted = false;

  // Connecting: where to look a name up, if not anew. Links that share this reach the same address.
  std::shared_ptr<NameLookup> lookup = {};

  std::size_t max_packet() const { return sealed ? kMaxSealedPacket : kMaxPacket; }
};

class Endpoint {
 public:
  virtual ~Endpoint() = default;

  virtual Error listen(const LinkOptions& options, std::unique_ptr<Link>& link) const = 0;
  virtual Error connect(const LinkOptions& options, std::unique_ptr<Link>& link) const = 0;
  // For messages to people: "127.0.0.1:7777".
  virtual std::string name() const = 0;
  // What its listening links show, if they encrypt.
  virtual std::optional<rep_public_key> public_key() const { return std::nullopt; }
};

}  // namespace replicate::impl

struct rep_endpoint {
  std::shared_ptr<const replicate::impl::Endpoint> endpoint;
};
