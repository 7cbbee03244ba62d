// The `secure` fuzz target. It feeds the encrypting link, in either role, from recordings of the two roles talking to
// each other.
#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <replicate/encryption.h>

#include "fuzz/scripted_network.h"
#include "fuzz/seeded_random.h"
#include "fuzz/validity.h"
#include "link/link.h"

namespace fuzz {
namespace {

namespace impl = replicate::impl;

enum class Role : std::uint8_t { Listener, Caller, PinningCaller, MisledCaller, PlainListener, PlainCaller };
constexpr unsigned kRoles = 6;

bool listens(Role role) { return role == Role::Listener || role == Role::PlainListener; }
bool is_plain(Role role) { return role == Role::PlainListener || role == Role::PlainCaller; }

rep::Encryption encryption_for(Role role) {
  static const rep::SecretKey secret{{1, 2, 3}};
  static const rep::PublicKey shown = rep::public_key(secret);
  if (role == Role::Listener) return {.key = secret};
  if (role == Role::PinningCaller) return {.server_key = shown};
  if (role == Role::MisledCaller) return {.server_key = rep::PublicKey{{9}}};
  return {.plain = is_plain(role)};
}

// An honest end sends no payloads but these, so any other that arrives is a forgery.
Buffer payload(impl::Channel channel, std::uint8_t serial) {
  Buffer bytes(serial == 2 ? impl::kMaxPacket : 9, static_cast<std::uint8_t>(channel));
  bytes[0] = serial;
  return bytes;
}

// A link, and a layer above it that checks what comes up.
class LinkEnd {
 public:
  explicit LinkEnd(Role role) : role_(role), random_(1 + static_cast<unsigned>(role)) {
    network_.largest_packet = impl::kMaxSealedPacket;
    const rep::Endpoint endpoint = rep::encrypted(network_.endpoint(), encryption_for(role));
    const impl::Endpoint& inner = *endpoint.handle()->endpoint;
    const impl::LinkOptions options{.max_peers = 2, .log = impl::Log(checking_log()), .half_open_per_address = 2};
    require(!(listens(role) ? inner.listen(options, link_) : inner.connect(options, link_)), "a link cannot be opened");
  }

  // An Act sends to every peer, on the channel that it names, or else closes the first.
  void play(const Op& op) {
    random_.activate();
    if (op.kind == Op::Kind::Act) return act(op.argument % (impl::kChannels + 1));
    if (op.kind != Op::Kind::Frame) return network_.deliver(op);
    const impl::Time now = network_.advance(op).count();
    for (impl::LinkEvent event; link_->poll(now, event);) take(event);
    link_->flush(now);
  }

  ScriptedNetwork& network() { return network_; }
  std::uint64_t heard() const { return heard_; }

 private:
  struct Tally {
    std::array<std::uint8_t, impl::kChannels> sent{};
    std::array<std::set<std::uint8_t>, impl::kChannels> received;
  };

  void act(std::size_t choice) {
    if (choice == impl::kChannels) {
      if (!open_.empty()) link_->close(open_.extract(open_.begin()).key(), REP_KICKED);
      return;
    }
    const auto channel = static_cast<impl::Channel>(choice);
    for (auto& [peer, tally] : open_) link_->send(peer, channel, payload(channel, tally.sent[choice]++));
  }

  void take(const impl::LinkEvent& event) {
    if (event.kind == impl::LinkEvent::Kind::Opened) {
      require(role_ != Role::MisledCaller, "a link opened to a server with the wrong key");
      return require(open_.try_emplace(event.peer).second, "a peer was opened twice");
    }
    if (event.kind == impl::LinkEvent::Kind::Closed) {
      check_printable(event.reason, "a reason for closing");
      return require(open_.erase(event.peer) != 0 || !listens(role_), "a peer that was never opened was closed");
    }
    require(open_.contains(event.peer), "a packet came from a peer that is not open");
    ++heard_;
    if (is_plain(role_)) return;
    require(!event.packet.empty() && std::ranges::equal(event.packet, payload(event.channel, event.packet[0])),
            "a forged packet came through");
    std::set<std::uint8_t>& received = open_[event.peer].received[static_cast<std::size_t>(event.channel)];
    require(event.channel != impl::Channel::Reliable || event.packet[0] == received.size(),
            "reliable packets have a gap");
    require(received.insert(event.packet[0]).second, "a packet came through twice");
  }

  Role role_;
  SeededRandom random_;
  ScriptedNetwork network_;
  std::unique_ptr<impl::Link> link_;
  std::map<impl::Peer, Tally> open_;
  std::uint64_t heard_ = 0;
};

// Records what happens to one end while it talks to an honest other end.
Recording record_link(Role role) {
  const Role usual = is_plain(role) ? Role::PlainListener : Role::Listener;
  const Role partner = !listens(role) ? usual : is_plain(role) ? Role::PlainCaller : Role::Caller;
  std::array<std::vector<Op>, 2> arriving{{{{Op::Kind::Open}}, {{Op::Kind::Open}}}};
  std::array<LinkEnd, 2> ends{LinkEnd(role), LinkEnd(partner)};
  Recording recording;
  for (std::size_t turn = 0; turn < 12; ++turn) {
    const std::size_t side = turn % 2;
    ends[side].network().sent = &arriving[1 - side];
    std::vector<Op> ops = std::exchange(arriving[side], {});
    ops.emplace_back();
    for (std::uint8_t channel = 0; turn >= 4 && channel < impl::kChannels; ++channel) {
      ops.push_back({Op::Kind::Act, 0, channel});
    }
    for (const Op& op : ops) ends[side].play(side == 0 ? recording.emplace_back(op) : op);
  }
  LinkEnd again(role);
  for (const Op& op : recording) again.play(op);
  require(again.heard() == ends[0].heard(), "a replay differs from its recording");
  require(again.heard() >= 2 * impl::kChannels || role == Role::MisledCaller, "a recording never got going");
  return recording;
}

const std::vector<Recording>& link_recordings() {
  static const std::vector<Recording> made = [] {
    std::vector<Recording> all(kRoles);
    for (unsigned role = 0; role < kRoles; ++role) all[role] = record_link(static_cast<Role>(role));
    return all;
  }();
  return made;
}

void run_link(Bytes input) {
  const Script script = Script::read(input);
  const std::vector<const Op*> ops = unroll(script, link_recordings());
  LinkEnd end(static_cast<Role>(script.recording % kRoles));
  for (const Op* op : ops) end.play(*op);
  end.play({});
}

}  // namespace

Target secure_target() {
  return {"secure", run_link, [] { return seeds_from(link_recordings()); }, true};
}

}  // namespace fuzz
