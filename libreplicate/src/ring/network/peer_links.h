// The links from this player to every other. The token uses only those between neighbours, but statuses and repairs
// need the full mesh. Of each pair of players, the one with the higher number dials the other, and dials again whenever
// the link breaks.
//
// rep_ring calls `poll` when it receives and `flush` when it flushes. In between, Lobby and MatchSession send through
// it.
#pragma once

#include <array>
#include <functional>
#include <map>

#include "link/awake_clock.h"
#include "link/enet/name_lookup.h"
#include "ring/network/messages.h"
#include "ring/settings.h"

namespace replicate::impl::ring {

class PeerLinks {
 public:
  // Names one link: either the one that was dialled to a player, or one of the listener's peers.
  struct Route {
    std::optional<Player> dialled;  // Empty for a peer of the listener.
    Peer peer = 0;

    bool operator==(const Route&) const = default;
  };

  struct Event {
    LinkEvent::Kind kind = LinkEvent::Kind::Opened;
    Route route;
    Packet packet = {};
    Error error = {};  // For Closed, the reason.
  };

  PeerLinks(const Settings& settings, const Type& input, rep_ring_stats& stats)
      : settings_(&settings), codec_(input), stats_(&stats) {}

  void listen(std::unique_ptr<Link> link, std::string address);
  // The address at which this player listens, or empty if it does not.
  const std::string& address() const { return address_; }
  std::string address(Peer peer) const { return listener_->address(peer); }
  const MessageCodec& codec() const { return codec_; }

  // Keeps a link to this player open from the next poll on.
  void dial(Player player, std::string address);
  // Makes no more attempts to reach the player. An open link is kept, so that the player can learn that it was cut out.
  void stop_dialling(Player player) { dials_[player].enabled = false; }
  // The name that is being looked up to reach the player, if any.
  std::string pending_name(Player player) const;
  // Accepts one of the listener's peers, and records which player it is if that is known yet. A peer that is not
  // identified within ten seconds is closed.
  void identify(Peer peer, std::optional<Player> player);

  // Reads every link, and calls `handle` for each event. Malformed packets are counted and dropped.
  void poll(Time now, const std::function<void(Event&)>& handle);
  void send(Route route, Channel channel, const Packet& packet);
  // Sends unreliably. The packet is dropped if no link to that player is open.
  void send(Player to, const Packet& packet);
  void close(Peer peer, rep_code code);
  void flush(Time now);
  void close_all(Time now);

 private:
  // The outgoing link to one player, and the attempts to open it.
  struct Dial {
    bool enabled = false;
    std::string address;
    std::shared_ptr<NameLookup> lookup;
    bool reached = false;  // A link has opened, so later ones go to the same address.
    bool warned = false;   // A failed look-up has been logged.
    std::unique_ptr<Link> link;
    Peer peer = 0;  // 0 until it opens.
    Time redial_at = INT64_MIN;
    Time attempt_timeout = 2 * kSecond;
  };

  // Decodes a link's event. Returns false for a malformed packet.
  bool translate(const LinkEvent& arrival, Event& event);
  void poll_dial(Player player, Time now, const std::function<void(Event&)>& handle);

  const Settings* settings_;
  MessageCodec codec_;
  rep_ring_stats* stats_;
  std::unique_ptr<Link> listener_;
  std::string address_;
  std::array<Dial, kMaxPlayers> dials_;
  std::array<Peer, kMaxPlayers> inbound_{};  // The listener's peer for each player who dialled this one, or 0.
  AwakeClock clock_;
  std::map<Peer, Time> unidentified_;  // For each such peer, the time on `clock_` at which it is closed.
};

}  // namespace replicate::impl::ring
