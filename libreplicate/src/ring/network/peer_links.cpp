#include "ring/network/peer_links.h"

namespace replicate::impl::ring {
namespace {

constexpr Time kRedialPause = kSecond / 4;
constexpr Time kLongestDial = 8 * kSecond;
constexpr Time kIdentifyTimeout = 10 * kSecond;

}  // namespace

void PeerLinks::listen(std::unique_ptr<Link> link, std::string address) {
  listener_ = std::move(link);
  address_ = std::move(address);
}

void PeerLinks::dial(Player player, std::string address) {
  dials_[player].enabled = true;
  dials_[player].address = std::move(address);
}

std::string PeerLinks::pending_name(Player player) const {
  const NameLookup* lookup = dials_[player].lookup.get();
  return lookup != nullptr && lookup->pending() ? lookup->name() : "";
}

void PeerLinks::identify(Peer peer, std::optional<Player> player) {
  unidentified_.erase(peer);
  // A newer link has a higher peer number, so a late packet on an old link does not displace the new one.
  if (player) inbound_[*player] = std::max(inbound_[*player], peer);
}

bool PeerLinks::translate(const LinkEvent& arrival, Event& event) {
  event.kind = arrival.kind;
  event.route.peer = arrival.peer;
  if (arrival.kind == LinkEvent::Kind::Closed) event.error = {arrival.code, std::string(arrival.reason)};
  if (arrival.kind != LinkEvent::Kind::Packet) return true;
  stats_->bytes_in += arrival.packet.size();
  if (codec_.read(arrival.packet, event.packet)) return true;
  ++stats_->bad_packets;
  return false;
}

void PeerLinks::poll(Time now, const std::function<void(Event&)>& handle) {
  const Time awake = clock_.advance(now);
  for (LinkEvent arrival; listener_ && listener_->poll(now, arrival);) {
    if (arrival.kind == LinkEvent::Kind::Opened) unidentified_[arrival.peer] = awake + kIdentifyTimeout;
    if (arrival.kind == LinkEvent::Kind::Closed) {
      unidentified_.erase(arrival.peer);
      std::ranges::replace(inbound_, arrival.peer, 0);
    }
    if (Event event; translate(arrival, event)) handle(event);
  }
  std::erase_if(unidentified_, [&](const auto& entry) {
    if (awake >= entry.second) listener_->close(entry.first, REP_TIMED_OUT);
    return awake >= entry.second;
  });
  for (Player player = 0; player < kMaxPlayers; ++player) poll_dial(player, now, handle);
}

// Starts a new attempt to reach the player if one is due, and reads the link.
void PeerLinks::poll_dial(Player player, Time now, const std::function<void(Event&)>& handle) {
  Dial& dial = dials_[player];
  // An attempt's time-out starts only when the name has been looked up.
  if (dial.link && dial.lookup->pending()) dial.redial_at = now + dial.attempt_timeout;
  if (dial.enabled && dial.peer == 0 && now >= dial.redial_at) {
    dial.link.reset();
    dial.redial_at = now + dial.attempt_timeout;
    // Each attempt is given longer than the last, because a slow link may need longer for its handshakes.
    dial.attempt_timeout = std::min(dial.attempt_timeout * 5 / 4, kLongestDial);
    if (!dial.reached && !(dial.lookup && dial.lookup->pending())) dial.lookup = std::make_shared<NameLookup>();
    if (Error error = settings_->connect(dial.address, dial.lookup, dial.link)) {
      Event event{.kind = LinkEvent::Kind::Closed, .route = {player}, .error = std::move(error)};
      return handle(event);
    }
  }
  for (LinkEvent arrival; dial.link && dial.link->poll(now, arrival);) {
    Event event{.route = {player}};
    const bool valid = translate(arrival, event);
    if (arrival.kind == LinkEvent::Kind::Opened) {
      dial.peer = arrival.peer;
      dial.reached = true;
    }
    if (arrival.kind == LinkEvent::Kind::Closed) {
      if (arrival.code == REP_UNREACHABLE && !arrival.reason.empty() && !std::exchange(dial.warned, true)) {
        settings_->log.warn(event.error.message);
      }
      dial.link.reset();
      dial.peer = 0;
      dial.redial_at = now + kRedialPause;
    }
    if (valid) handle(event);
  }
}

void PeerLinks::send(Route route, Channel channel, const Packet& packet) {
  Link* link = route.dialled ? dials_[*route.dialled].link.get() : listener_.get();
  if (link == nullptr || route.peer == 0) return;
  const Bytes bytes = codec_.write(packet);
  // This player's own messages always fit. Only a value that a faulty member made up, and that is being passed on, can
  // be this long.
  if (bytes.size() > kMaxPacket) return;
  link->send(route.peer, channel, bytes);
  stats_->bytes_out += bytes.size();
  ++stats_->packets_out;
}

void PeerLinks::send(Player to, const Packet& packet) {
  send(to < packet.from ? Route{to, dials_[to].peer} : Route{std::nullopt, inbound_[to]}, Channel::State, packet);
}

void PeerLinks::close(Peer peer, rep_code code) {
  listener_->close(peer, code);
  unidentified_.erase(peer);
}

void PeerLinks::flush(Time now) {
  if (listener_) listener_->flush(now);
  for (const Dial& dial : dials_) {
    if (dial.link) dial.link->flush(now);
  }
}

void PeerLinks::close_all(Time now) {
  flush(now);
  listener_.reset();
  dials_ = {};
  inbound_ = {};
  unidentified_.clear();
}

}  // namespace replicate::impl::ring
