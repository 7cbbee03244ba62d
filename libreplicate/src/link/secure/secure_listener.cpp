// The server's end of an encrypted link. It seals what the host sends and opens what the host polls.
//
// A new peer is pending, and hidden from the host, until it has made three steps: it sends its initiation, gets our
// response, and confirms the keys with an empty sealed packet. Responses are costly, so only a few are made at the end
// of each run of polls. Pending peers that are too slow or too many are dropped then as well.
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "common/network_of.h"
#include "link/awake_clock.h"
#include "link/listener/half_open.h"
#include "link/random.h"
#include "link/refusal_log.h"
#include "link/secure/cipher.h"
#include "link/secure/handshake_packet.h"
#include "link/secure/link_wrapper.h"

namespace replicate::impl {
namespace {

using Kind = LinkEvent::Kind;

// This many responses take about 5 ms of X25519 operations.
constexpr std::size_t kResponsesPerRun = 32;

std::uint64_t hash_ip(std::string_view address) {
  const std::string network = common::network_of(address);
  return std::hash<std::string_view>()(network.empty() ? address : network);
}

class SecureListener final : public LinkWrapper {
 public:
  SecureListener(std::unique_ptr<Link> inner, noise::KeyPair identity, const LinkOptions& options, noise::Psk psk)
      : LinkWrapper(std::move(inner)),
        identity_(std::move(identity)),
        psk_(std::move(psk)),
        limits_(options),
        max_peers_(options.max_peers),
        refusals_(options.log) {}

  bool poll(Time now, LinkEvent& event) override {
    now_ = clock_.advance(now);
    while (inner().poll(now, event)) {
      if (take(event)) return true;
    }
    if (pending_.empty()) return false;
    respond_to_some();
    drop_late();
    drop_excess();
    return false;
  }

  void send(Peer peer, Channel channel, Bytes packet) override {
    const auto found = open_.find(peer);
    if (found != open_.end()) inner().send(peer, channel, found->second.seal(channel, packet, sealed_));
  }

  void close(Peer peer, rep_code code) override {
    open_.erase(peer);
    pending_.erase(peer);
    inner().close(peer, code);
  }

  void add_counts(LinkCounts& counts) const override {
    counts += counts_;
    inner().add_counts(counts);
  }

 private:
  // A peer that has not finished the handshake. The host does not know of it yet.
  struct PendingPeer {
    HalfOpen half_open;  // The peer is exempt while its initiation waits for our response.
    Time arrived = 0;
    noise::Initiation initiation{};
    std::optional<Cipher> cipher = {};  // Set once we have responded.
  };

  // Handles one event of the inner link, and may rewrite it. Returns whether the host should get the event.
  bool take(LinkEvent& event) {
    if (event.kind == Kind::Opened) {
      pending_.emplace(event.peer,
                       PendingPeer{{event.peer, hash_ip(address(event.peer)), ++last_sequence_, now_}, now_});
      return false;
    }
    if (event.kind == Kind::Closed) {
      if (event.code == REP_INTERRUPTED && event.reason.empty())
        event.reason = "the client could not go on with this link";
      if (pending_.erase(event.peer) != 0 && event.code == REP_KEY_MISMATCH) {
        refusals_.warn(now_, "a client left because it expects another key of this server");
      }
      return open_.erase(event.peer) != 0;
    }
    if (const auto found = open_.find(event.peer); found != open_.end()) return decrypt(found->second, event);
    const auto found = pending_.find(event.peer);
    if (found == pending_.end() || event.channel != Channel::Reliable) return false;
    PendingPeer& pending = found->second;
    if (pending.cipher) return take_confirmation(*pending.cipher, event);
    take_initiation(pending, event);
    return false;
  }

  bool decrypt(Cipher& cipher, LinkEvent& event) {
    if (const std::optional<Bytes> packet = cipher.open(event.channel, event.packet, opened_)) {
      event.packet = *packet;
      return true;
    }
    ++counts_.undecryptable;
    if (event.channel != Channel::Reliable) return false;
    // The inner link has acknowledged the packet, so it will never be sent again, and this link cannot go on.
    give_up(event, REP_INTERRUPTED, "a reliable packet from the client could not be decrypted");
    return true;
  }

  void take_initiation(PendingPeer& pending, const LinkEvent& event) {
    const auto tagged = read_handshake<noise::TaggedInitiation>(event.packet);
    const auto initiation =
        tagged ? load<noise::Initiation>(tagged->data()) : read_handshake<noise::Initiation>(event.packet);
    if (pending.half_open.exempt) {
      refuse(event.peer, REP_BAD_PACKET, "it did not wait for the answer to its handshake");
    } else if (!is_handshake(event.packet)) {
      refuse(event.peer, REP_ENCRYPTION_MISMATCH, "it is set to plain text, and this server encrypts");
    } else if (!initiation) {
      refuse(event.peer, REP_PROTOCOL_MISMATCH, "it uses another version of the handshake");
    } else if (tagged.has_value() != psk_.has_value()) {
      refuse(event.peer, REP_KEY_MISMATCH, psk_ ? "it has no match key" : "it has a match key, and this side has none");
    } else if (tagged && psk_ && !same_secret(*tagged, noise::tag_initiation(kPreamble, *psk_, *initiation))) {
      refuse(event.peer, REP_KEY_MISMATCH, "it has another match key");
    } else {
      pending.initiation = *initiation;
      pending.half_open.exempt = true;
    }
  }

  // The first sealed packet is empty. It shows that the client has the session's keys, and has accepted our public key.
  bool take_confirmation(Cipher& cipher, LinkEvent& event) {
    const std::optional<Bytes> confirmation = cipher.open(event.channel, event.packet, opened_);
    if (!confirmation) {
      ++counts_.undecryptable;
      refuse(event.peer, REP_INTERRUPTED, "its handshake could not be decrypted");
      return false;
    }
    if (!confirmation->empty()) {
      refuse(event.peer, REP_BAD_PACKET, "its first encrypted packet was not empty");
      return false;
    }
    open_.emplace(event.peer, cipher);
    pending_.erase(event.peer);
    event = {Kind::Opened, event.peer};
    return true;
  }

  void refuse(Peer peer, rep_code code, std::string_view reason) {
    refusals_.refused(now_, address(peer), reason);
    close(peer, code);
  }

  template <class Wanted>
  void list_pending(Wanted wanted) {
    listed_.clear();
    for (const auto& [peer, pending] : pending_) {
      if (wanted(pending)) listed_.push_back(pending.half_open);
    }
  }

  void respond_to_some() {
    list_pending([](const PendingPeer& pending) { return pending.half_open.exempt; });
    select_next_to_answer(listed_, kResponsesPerRun);
    for (const HalfOpen& next : listed_) {
      PendingPeer& pending = pending_.at(next.id);
      noise::Response response{};
      const auto keys = noise::respond(kPreamble, identity_, pending.initiation, response, psk_);
      if (!keys) {
        refuse(next.id, REP_BAD_PACKET, "its handshake had no usable key");
        continue;
      }
      pending.cipher.emplace(*keys);
      // The peer now counts as the newest, so that a flood does not push it out just as it is about to finish.
      pending.half_open = {next.id, next.ip, ++last_sequence_, now_};
      inner().send(next.id, Channel::Reliable, write_handshake(response));
    }
  }

  void drop_late() {
    list_pending([&](const PendingPeer& pending) { return now_ - pending.arrived >= limits_.timeout; });
    for (const HalfOpen& late : listed_) close(late.id, REP_TIMED_OUT);
    counts_.over_handshake_time += listed_.size();
  }

  void drop_excess() {
    list_pending([](const PendingPeer&) { return true; });
    const std::size_t vacancies = max_peers_ - std::min(max_peers_, open_.size());
    select_to_evict(listed_, limits_, vacancies + std::min(limits_.per_address, SIZE_MAX - vacancies), now_);
    for (const HalfOpen& evicted : listed_) close(evicted.id, REP_OVER_LIMIT);
    counts_.over_half_open += listed_.size();
  }

  noise::KeyPair identity_;
  noise::Psk psk_;
  HalfOpenLimits limits_;
  std::size_t max_peers_;
  RefusalLog refusals_;

  boost::unordered_flat_map<Peer, PendingPeer> pending_;
  boost::unordered_flat_map<Peer, Cipher> open_;
  std::vector<HalfOpen> listed_;
  std::uint64_t last_sequence_ = 0;
  AwakeClock clock_;
  Time now_ = 0;
  LinkCounts counts_;
  Cipher::Scratch opened_{};
  Cipher::Scratch sealed_{};
};

}  // namespace

std::unique_ptr<Link> make_secure_listener(std::unique_ptr<Link> inner, const noise::KeyPair& identity,
                                           const LinkOptions& options, const noise::Psk& psk) {
  return std::make_unique<SecureListener>(std::move(inner), identity, options, psk);
}

}  // namespace replicate::impl
