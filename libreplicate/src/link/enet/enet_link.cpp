#include "link/enet/enet_link.h"

#include <algorithm>
#include <utility>

#include "link/enet/receive_limits.h"

namespace replicate::impl {
namespace {

using Kind = LinkEvent::Kind;

// A Peer has the index of its slot in these low bits. Above them is a count of connections, so no Peer is used twice.
constexpr unsigned kSlotBits = 12;
static_assert(ENET_PROTOCOL_MAXIMUM_PEER_ID < 1U << kSlotBits);

// ENet splits a packet that leaves less of the MTU than this, and sends the pieces reliably.
constexpr std::size_t kHeadroom = sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendFragment);
// With UDP's and IP's headers, this comes to 1,280 bytes.
constexpr enet_uint32 kMaxMtu = 1252;
static_assert(kMaxSealedPacket + kHeadroom <= kMaxMtu);

// The most datagrams that one run of polls takes. The socket's buffer holds fewer, so only a flood is cut short.
constexpr std::int64_t kWorkPerRun = 16384;
// Walking this many slots costs ENet about as much as one datagram.
constexpr std::size_t kSlotsPerDatagram = 64;
constexpr int kMaxSendPasses = 64;

// The link waits this much longer than the host or client does, so that they are the first to notice a time-out.
constexpr Time kTimeoutMargin = kSecond;
// ENet's default is two pings a second. Those and their answers would be nearly half of an idle client's datagrams.
constexpr Time kPingsPerTimeout = 5;
constexpr Time kLongestPingMs = 2000;

// Says why a peer cannot carry our packets, or is empty if it can. The connecting side chooses both the number of
// channels and the MTU.
std::string_view incompatibility(const ENetPeer& peer, std::size_t max_packet) {
  if (peer.channelCount < kChannels) return "the other side has fewer than 3 ENet channels";
  if (peer.mtu < max_packet + kHeadroom) return "the other side's MTU is too small for packets of 1,200 bytes";
  return {};
}

}  // namespace

EnetLink::EnetLink(Socket socket, const LinkOptions& options, std::optional<Remote> remote)
    : slots_(socket.slots()),
      socket_(std::move(socket)),
      timeout_(options.timeout),
      max_packet_(options.max_packet()),
      limits_(options),
      reserve_(std::min(Socket::kBatch, (slots_.size() - std::min<std::size_t>(options.max_peers, slots_.size())) / 2)),
      refusals_(options.log),
      listening_(!remote),
      limit_until_trusted_(options.limit_until_trusted),
      remote_(std::move(remote)),
      lookup_timeout_(options.handshake_timeout > 0 ? options.handshake_timeout : options.timeout) {
  for (std::size_t i = 0; i < slots_.size(); ++i) slots_[i].enet = &socket_.host()->peers[i];
  if (!listening_) assign_peer(slots_.front());
}

EnetLink::~EnetLink() {
  if (!started_) return;
  for (PeerSlot& slot : slots_) {
    if (slot.enet->state == ENET_PEER_STATE_CONNECTED || slot.enet->state == ENET_PEER_STATE_DISCONNECT_LATER) {
      slot.reliable.give_all(*slot.enet);
    }
  }
  enet().host_flush(socket_.host());
  const rep_code parting = listening_ ? REP_HOST_CLOSED : REP_LEFT;
  for (PeerSlot& slot : slots_) end_now(slot, slot.state == State::Closing ? slot.code : parting);
}

bool EnetLink::poll(Time now, LinkEvent& event) {
  if (!in_run_) {
    set_time(now);
    in_run_ = true;
    swept_ = false;
    work_left_ = kWorkPerRun;
  }
  do {
    while (read_ < arrivals_.size()) {
      event = arrivals_[read_++].event;
      if (event.peer != 0) return true;
    }
    arrivals_.clear();
    read_ = 0;
  } while (receive_more());
  in_run_ = false;
  return false;
}

void EnetLink::send(Peer peer, Channel channel, Bytes packet) {
  PeerSlot* slot = find_open(peer);
  if (slot == nullptr) return;
  if (packet.size() > max_packet_) fatal("a packet is larger than a link carries");
  all_sent_ = false;
  // ENet's throttle silently drops unreliable packets, and the other side can configure ours. So it is opened fully for
  // each send.
  slot->enet->packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
  if (channel == Channel::Reliable) {
    slot->reliable.push(packet);
    give_to_enet(*slot);
    return;
  }
  ENetPacket* copy = enet().packet_create(packet.data(), packet.size(), ENET_PACKET_FLAG_UNSEQUENCED);
  if (copy != nullptr && enet().peer_send(slot->enet, static_cast<enet_uint8>(channel), copy) != 0) {
    enet().packet_destroy(copy);
  }
}

void EnetLink::flush(Time now) {
  set_time(now);
  if (std::exchange(all_sent_, false)) return;
  // One failed send ends ENet's pass over its peers. A plain flush does not report that, so a listener services ENet
  // until a pass completes. A service also receives, however, which must not happen while there are unread arrivals.
  if (!listening_ || !arrivals_.empty()) {
    enet().host_flush(socket_.host());
    return;
  }
  for (int pass = 0; pass < kMaxSendPasses; ++pass) {
    if (service()) break;
  }
  all_sent_ = false;  // A caller who only flushes must still have its lost packets sent again.
}

void EnetLink::close(Peer peer, rep_code code) {
  for (std::size_t i = read_; i < arrivals_.size(); ++i) {
    if (arrivals_[i].event.peer == peer) arrivals_[i].event.peer = 0;
  }
  if (PeerSlot* slot = find_open(peer)) begin_close(*slot, code);
  all_sent_ = false;
}

void EnetLink::trust(Peer peer) {
  if (const PeerSlot* slot = find_open(peer)) set_trusted(*slot->enet, true);
}

bool EnetLink::closing() const {
  return std::any_of(slots_.begin(), slots_.end(), [](const PeerSlot& slot) { return slot.state == State::Closing; });
}

std::size_t EnetLink::backlog(Peer peer) const {
  const PeerSlot* slot = find_open(peer);
  return slot != nullptr ? slot->reliable.bytes() : 0;
}

std::string EnetLink::address(Peer peer) const {
  const std::size_t index = peer % (1U << kSlotBits);
  return index < slots_.size() && slots_[index].peer == peer ? to_string(slots_[index].enet->address) : "";
}

void EnetLink::abandon() {
  remote_.reset();
  for (PeerSlot& slot : slots_) release(slot);
  for (Arrival& arrival : arrivals_) arrival.event.peer = 0;
}

void EnetLink::receive_one_from(ENetSocket other, Time now) {
  set_time(now);
  socket_.read_next_from(other);
  service();
}

const EnetLink::PeerSlot* EnetLink::find_open(Peer peer) const {
  const std::size_t index = peer % (1U << kSlotBits);
  const bool open = index < slots_.size() && slots_[index].peer == peer && slots_[index].state == State::Open;
  return open ? &slots_[index] : nullptr;
}

EnetLink::PeerSlot* EnetLink::find_open(Peer peer) {
  return const_cast<PeerSlot*>(std::as_const(*this).find_open(peer));
}

void EnetLink::assign_peer(PeerSlot& slot) { slot.peer = ++connections_ << kSlotBits | slot.enet->incomingPeerID; }

void EnetLink::set_time(Time now) {
  now_ = clock_.advance(now);
  if (!std::exchange(started_, true)) slots_.front().since = swept_at_ = now_;
  if (remote_) start_connecting();
}

// Takes a run of polls one step further. A step reads one batch of datagrams, and the last step is the sweep. Returns
// false when the run is over.
bool EnetLink::receive_more() {
  if (swept_) return false;
  if (work_left_ == kWorkPerRun || (work_left_ > 0 && socket_.has_more())) {
    const enet_uint32 before = socket_.host()->totalReceivedPackets;
    service();
    const enet_uint32 datagrams = socket_.host()->totalReceivedPackets - before;
    work_left_ -= static_cast<std::int64_t>(1 + datagrams + slots_in_use().size() / kSlotsPerDatagram);
  } else {
    sweep();
    swept_ = true;
  }
  return true;
}

// Has ENet send, and receive one batch. Then takes every event out of ENet, because a disconnect in the next batch
// would discard those that were left. Returns false if some peers may have missed their turn to send.
bool EnetLink::service() {
  ENetEvent event;
  const int result = socket_.service(event);
  const bool complete = result >= 0 && event.type != ENET_EVENT_TYPE_DISCONNECT;
  all_sent_ = complete;
  for (const ENetEvent& last : socket_.last_packets()) on_event(last);
  if (result > 0) on_event(event);
  while (enet().host_check_events(socket_.host(), &event) > 0) on_event(event);
  // Until the last slots come into use, there is room for a whole batch of new peers, and nothing need be reclaimed.
  if (listening_ && slots_in_use().size() == slots_.size() && socket_.has_more()) reclaim_slots();
  return complete;
}

void EnetLink::on_event(const ENetEvent& event) {
  PeerSlot& slot = slots_[event.peer->incomingPeerID];
  if (event.type == ENET_EVENT_TYPE_CONNECT) {
    on_connect(slot);
  } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
    on_packet(slot, static_cast<Channel>(event.channelID), OwnedPacket(event.packet));
  } else {
    on_disconnect(slot, event.data);
  }
}

void EnetLink::on_connect(PeerSlot& slot) {
  ENetPeer& peer = *slot.enet;
  all_sent_ = false;
  slot.resends.start(peer);
  if (const std::string_view reason = incompatibility(peer, max_packet_); !reason.empty()) {
    if (listening_) refusals_.refused(now_, to_string(peer.address), reason);
    report_closed(slot, REP_PROTOCOL_MISMATCH, reason);
    begin_close(slot, REP_PROTOCOL_MISMATCH);
    return;
  }
  peer.mtu = std::min(peer.mtu, kMaxMtu);
  set_trusted(peer, !limit_until_trusted_);
  // With no deceleration, neither end drops packets when the round trip rises.
  enet().peer_throttle_configure(&peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
  const Time ping_ms = std::clamp<Time>(timeout_ / kPingsPerTimeout / kMillisecond, 1, kLongestPingMs);
  enet().peer_ping_interval(&peer, static_cast<enet_uint32>(ping_ms));
  if (listening_) assign_peer(slot);
  slot.state = State::Open;
  slot.since = now_;
  arrivals_.push_back({{Kind::Opened, slot.peer}});
}

void EnetLink::on_packet(PeerSlot& slot, Channel channel, OwnedPacket packet) {
  if (slot.state != State::Open) return;
  if (packet->dataLength > max_packet_) {
    report_closed(slot, REP_BAD_PACKET, "a packet was larger than 1,200 bytes");
    begin_close(slot, REP_BAD_PACKET);
    return;
  }
  slot.since = now_;
  const Bytes bytes(packet->data, packet->dataLength);
  arrivals_.push_back({{Kind::Packet, slot.peer, channel, bytes}, std::move(packet)});
}

void EnetLink::on_disconnect(PeerSlot& slot, enet_uint32 data) {
  // A peer written against plain ENet may well give no code.
  const rep_code usual = listening_ ? REP_LEFT : (slot.state == State::Open ? REP_HOST_CLOSED : REP_UNREACHABLE);
  const rep_code code = data != 0 && data < REP_CODE_MAX ? static_cast<rep_code>(data) : usual;
  report_closed(slot, code, listening_ ? client_close_reason(code) : "");
  release(slot);
}

// Ends each run of polls. For every peer it corrects ENet's resend timers, checks the deadlines, and gives ENet the
// reliable packets that now fit the window.
void EnetLink::sweep() {
  if (listening_) reclaim_slots();
  const Time elapsed = now_ - std::exchange(swept_at_, now_);
  for (PeerSlot& slot : slots_in_use()) {
    if (slot.state == State::Free || slot.state == State::HalfOpen) continue;
    slot.resends.correct(*slot.enet, elapsed);
    if (slot.state == State::Closing) {
      check_closing(slot);
    } else {
      check_open(slot);
    }
    if (slot.reliable.empty() && slot.state != State::Closing) continue;
    give_to_enet(slot);
    all_sent_ = false;
  }
}

// Drops an open or connecting peer that has reached its receive limits, or has been silent for too long.
void EnetLink::check_open(PeerSlot& slot) {
  if (std::exchange(slot.progress, slot.enet->lastReceiveTime) != slot.enet->lastReceiveTime) slot.since = now_;
  if (at_receive_limit(*slot.enet)) {
    report_closed(slot, REP_OVER_LIMIT, "too many packets were incomplete or out of order");
    end_now(slot, REP_OVER_LIMIT);
  } else if (now_ - slot.since - kTimeoutMargin >= timeout_) {
    report_closed(slot, slot.state == State::Open ? REP_TIMED_OUT : REP_UNREACHABLE, {});
    end_now(slot, REP_TIMED_OUT);
  }
}

// Ends a close that takes too long. A client whose reliable packets are still being acknowledged gets more time: see
// kCloseTimeout.
void EnetLink::check_closing(PeerSlot& slot) {
  const std::size_t undelivered = slot.reliable.bytes();
  slot.reliable.forget_acknowledged();
  if (!listening_ && slot.reliable.bytes() < undelivered) slot.since = now_;
  if (now_ - slot.since >= (listening_ || slot.reliable.empty() ? kCloseTimeout : timeout_)) end_now(slot, slot.code);
}

// Queues a Closed event, but only if the caller knows of the peer and has not closed it.
void EnetLink::report_closed(const PeerSlot& slot, rep_code code, std::string_view reason) {
  if (slot.state != State::Open && slot.state != State::Connecting) return;
  arrivals_.push_back({{.kind = Kind::Closed, .peer = slot.peer, .code = code, .reason = reason}});
}

void EnetLink::begin_close(PeerSlot& slot, rep_code code) {
  slot.state = State::Closing;
  slot.sequence = ++last_sequence_;
  slot.code = code;
  slot.since = now_;
  give_to_enet(slot);
}

void EnetLink::give_to_enet(PeerSlot& slot) {
  if (slot.enet->state != ENET_PEER_STATE_CONNECTED) return;
  slot.reliable.advance(*slot.enet);
  if (slot.state == State::Closing && slot.reliable.all_given()) enet().peer_disconnect_later(slot.enet, slot.code);
}

void EnetLink::end_now(PeerSlot& slot, rep_code code) {
  if (slot.state == State::Open || slot.state == State::Closing) socket_.end_batch_of(*slot.enet);
  enet().peer_disconnect_now(slot.enet, code);
  release(slot);
}

void EnetLink::release(PeerSlot& slot) {
  enet().peer_reset(slot.enet);
  set_trusted(*slot.enet, false);
  slot.reliable.clear();
  slot.state = State::Free;
}

}  // namespace replicate::impl
