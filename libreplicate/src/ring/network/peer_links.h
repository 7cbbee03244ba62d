#pragma once

#include <array>
#include <functional>
#include <map>

#include "link/awake_clock.h"
#include "link/enet/name_lookup.h"
#include "ring/network/messages.h"
#include "ring/settings.h"

namespace replicate::impl::ring {

// A link to every other player. Of each pair, the higher number dials the lower, and dials again when the link breaks.
class PeerLinks {
 public:
  // One end of a link: that which was dialled to a player, or one of the listener's peers.
  struct Route {
    std::optional<Player> dialled;
    Peer peer = 0;

    bool operator==(const Route&) const = default;
  };

  struct Event {
    LinkEvent::Kind kind = LinkEvent::Kind::Opened;
    Route route;
    Packet packet = {};
    Error error = {};  // Why it closed.
  };

  PeerLinks(const Settings& settings, const Type& input, rep_ring_stats& stats)
      : settings_(&settings), codec_(input), stats_(&stats) {}

  void listen(std::unique_ptr<Link> link, std::string address);
  // Empty unless it listens.
  const std::string& address() const { return address_; }
  std::string address(Peer peer) const { return listener_->address(peer); }
  const MessageCodec& codec() const { return codec_; }

  void dial(Player player, std::string address);
  // Stops dialling again. A link that stands is kept, so that the player can learn that it was cut out.
  void stop_dialling(Player player) { dials_[player].enabled = false; }
  // The name that is being looked up to reach the player, if any.
  std::string pending_name(Player player) const;
  // The player is at the other end. A peer that is not claimed soon is closed.
  void identify(Peer peer, std::optional<Player> player);

  void poll(Time now, const std::function<void(Event&)>& handle);
  void send(Route route, Channel channel, const Packet& packet);
  void send(Player to, const Packet& packet);
  void close(Peer peer, rep_code code);
  void flush(Time now);
  void close_all(Time now);

 private:
  struct Dial {
    bool enabled = false;
    std::string address;
    std::shared_ptr<NameLookup> lookup;
    bool reached = false;  // A link has opened, so later ones go to the same address.
    bool warned = false;   // Of a look-up that failed.
    std::unique_ptr<Link> link;
    Peer peer = 0;  // 0 until it opens.
    Time redial_at = INT64_MIN;
    Time attempt_timeout = 2 * kSecond;
  };

  bool translate(const LinkEvent& arrival, Event& event);
  void poll_dial(Player player, Time now, const std::function<void(Event&)>& handle);

  const Settings* settings_;
  MessageCodec codec_;
  rep_ring_stats* stats_;
  std::unique_ptr<Link> listener_;
  std::string address_;
  std::array<Dial, kMaxPlayers> dials_;
  std::array<Peer, kMaxPlayers> inbound_{};
  AwakeClock clock_;
  std::map<Peer, Time> unidentified_;  // With the awake time at which each is closed.
};

}  // namespace replicate::impl::ring
