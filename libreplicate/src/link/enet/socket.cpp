#include "link/enet/socket.h"

#include <algorithm>
#include <cerrno>
#include <span>
#include <system_error>
#include <utility>

#ifdef _WIN32
#include <winsock2.h>
// This needs winsock2.h first.
#include <mswsock.h>
#endif

#include "link/enet/receive_limits.h"
#include "link/enet/resend_timer.h"
#include "link/link.h"
#include "link/random.h"

namespace replicate::impl {
namespace {

#ifdef _WIN32
using OptionLength = int;

// Not every standard library knows that these codes of Winsock's equal the portable ones.
std::error_code last_socket_error() {
  const int code = WSAGetLastError();
  // The second is the answer for a port that another socket has claimed, or that the system has reserved.
  if (code == WSAEADDRINUSE || code == WSAEACCES) return std::make_error_code(std::errc::address_in_use);
  if (code == WSAEADDRNOTAVAIL) return std::make_error_code(std::errc::address_not_available);
  return {code, std::system_category()};
}

// Winsock fails a receive for each ICMP error that an earlier send drew, as when a peer has gone. Each failure would
// end ENet's batch, though other peers' datagrams are waiting.
void ignore_icmp_errors(ENetSocket socket) {
  constexpr DWORD kTimeToLiveExpired = _WSAIOW(IOC_VENDOR, 15);  // SIO_UDP_NETRESET, which MinGW lacks.
  for (const DWORD kind : {DWORD{SIO_UDP_CONNRESET}, kTimeToLiveExpired}) {
    BOOL report = FALSE;
    DWORD size = 0;
    WSAIoctl(socket, kind, &report, sizeof(report), nullptr, 0, &size, nullptr, nullptr);
  }
}

// Otherwise a second server could bind 127.0.0.1 on the port of one that listens on 0.0.0.0, and take its clients.
void claim_port(ENetSocket socket) {
  const BOOL on = TRUE;
  setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&on), sizeof(on));
}
#else
using OptionLength = socklen_t;
std::error_code last_socket_error() { return {*enet().error_number(), std::system_category()}; }
// Other systems do both by default.
void ignore_icmp_errors(ENetSocket /*socket*/) {}
void claim_port(ENetSocket /*socket*/) {}
#endif

Error bind_error(std::error_code cause) {
  if (cause == std::errc::address_in_use) return {REP_SYSTEM, "the port is already in use"};
  if (cause == std::errc::address_not_available) return {REP_SYSTEM, "that is not an address of this machine"};
  return {REP_SYSTEM, cause.message()};
}

// ENet can set these options but not read them.
std::size_t buffer_size(ENetSocket socket, int option) {
  int size = 0;
  OptionLength length = sizeof(size);
  getsockopt(socket, SOL_SOCKET, option, reinterpret_cast<char*>(&size), &length);
  return static_cast<std::size_t>(size);
}

// ENet passes its intercept callback no user pointer, only the event to fill in. So the event lies at the start of this
// struct, from which the callback finds the Socket.
struct Service {
  ENetEvent event;
  Socket* socket;
};

// The next three functions need a datagram that is at least as long as ENet's header.
std::size_t header_field(Bytes datagram) { return datagram[0] << 8U | datagram[1]; }
std::size_t sender_of(Bytes datagram) { return header_field(datagram) & ENET_PROTOCOL_MAXIMUM_PEER_ID; }
Bytes commands_of(Bytes datagram) {
  const bool timed = (header_field(datagram) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0;
  return datagram.subspan(timed ? sizeof(ENetProtocolHeader) : sizeof(ENetProtocolHeader::peerID));
}

bool begins_with(Bytes commands, ENetProtocolCommand command) {
  return !commands.empty() && (commands[0] & ENET_PROTOCOL_COMMAND_MASK) == command;
}

}  // namespace

std::optional<enet_uint32> connect_id_of(Bytes datagram) {
  if (datagram.size() < sizeof(ENetProtocolHeader) + sizeof(ENetProtocolConnect) ||
      sender_of(datagram) != ENET_PROTOCOL_MAXIMUM_PEER_ID ||
      !begins_with(commands_of(datagram), ENET_PROTOCOL_COMMAND_CONNECT)) {
    return std::nullopt;
  }
  return load<enet_uint32>(&commands_of(datagram)[offsetof(ENetProtocolConnect, connectID)]);
}

void Socket::Destroy::operator()(ENetHost* host) const {
  enet().host_destroy(host);
  enet().deinitialize();
}

Error Socket::open(std::size_t slots) {
  if (enet().failure) return enet().failure;
  if (enet().initialize() != 0) return {REP_SYSTEM, "the system's network support cannot be started"};
  // The socket is bound in a separate step, so that a busy port can be told from other failures.
  host_.reset(enet().host_create(nullptr, slots, kChannels, 0, 0));
  if (!host_) {
    Error error{REP_SYSTEM, "no socket could be opened: " + last_socket_error().message()};
    enet().deinitialize();
    return error;
  }
  ignore_icmp_errors(host_->socket);
  // This is above kMaxPacket, so that a packet that is somewhat too large still arrives, and its sender can be told
  // what was wrong.
  host_->maximumPacketSize = ENET_PROTOCOL_MAXIMUM_MTU;
  host_->intercept = intercept;
  // ENet seeds itself from the time in seconds and the host's address in memory. A new link that got an old link's port
  // could then repeat its connect id too, and be ignored as a duplicate.
  fill_random({reinterpret_cast<std::uint8_t*>(&host_->randomSeed), sizeof(host_->randomSeed)});
  slots_ = slots;
  grow_peer_count(0);
  return {};
}

Error Socket::bind(const ENetAddress& address) {
  claim_port(host_->socket);
  if (enet().socket_bind(host_->socket, &address) != 0) return bind_error(last_socket_error());
  if (enet().socket_get_address(host_->socket, &host_->address) != 0) host_->address = address;
  return {};
}

Error Socket::share_port() {
#ifdef __linux__
  const int on = 1;
  if (setsockopt(host_->socket, SOL_SOCKET, SO_REUSEPORT, &on, sizeof(on)) == 0) return {};
#endif
  return {REP_SYSTEM, "the system does not let sockets share a port"};
}

std::size_t Socket::grow_buffers(std::size_t bytes) {
  enet().socket_set_option(host_->socket, ENET_SOCKOPT_RCVBUF, static_cast<int>(bytes));
  enet().socket_set_option(host_->socket, ENET_SOCKOPT_SNDBUF, static_cast<int>(bytes));
  return std::min(buffer_size(host_->socket, SO_RCVBUF), buffer_size(host_->socket, SO_SNDBUF));
}

bool Socket::has_more() const {
  if (drained_) return false;
  enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
  return enet().socket_wait(host_->socket, &condition, 0) == 0 && (condition & ENET_SOCKET_WAIT_RECEIVE) != 0;
}

int Socket::service(ENetEvent& event) {
  // Keeps ENet's once-a-second bandwidth pass from ever falling due. It would throttle a peer that declared a limit,
  // and send every peer a reliable command after each join or leave.
  host_->bandwidthThrottleEpoch = enet().time_get();
  host_->recalculateBandwidthLimits = 0;
  const enet_uint32 before = host_->totalReceivedPackets;
  int& error_number = *enet().error_number();
  error_number = 0;
  last_packets_.clear();
  Service call{{}, this};
  const int result = enet().host_service(host_.get(), &call.event, 0);
  event = call.event;
  restore_socket();
  const std::size_t datagrams = host_->totalReceivedPackets - before;
  // ENet's result does not say whether more datagrams are waiting, because a batch also ends when it is full, or at an
  // empty or huge datagram. EAGAIN in errno does say so, and saves has_more a system call. Winsock leaves errno alone.
  drained_ = error_number == EAGAIN && result >= 0 && datagrams < kBatch;
  grow_peer_count(datagrams);
  return result;
}

void Socket::read_next_from(ENetSocket other) {
  // A service sends before it receives, and what left by the other socket might come from the wrong address.
  enet().host_flush(host_.get());
  own_socket_ = std::exchange(host_->socket, other);
}

void Socket::restore_socket() {
  if (own_socket_) host_->socket = *std::exchange(own_socket_, std::nullopt);
}

// ENet takes an empty datagram to mean that its socket has no more.
void Socket::end_batch_of(const ENetPeer& peer) {
  const ENetBuffer nothing{};
  enet().socket_send(host_->socket, &peer.address, &nothing, 1);
}

int Socket::intercept(ENetHost* host, ENetEvent* event) {
  Socket& self = *reinterpret_cast<Service*>(event)->socket;
  self.restore_socket();
  self.inspect({host->receivedData, host->receivedDataLength});
  return 0;
}

// Runs just before ENet reads each datagram, which may come from anyone.
void Socket::inspect(Bytes datagram) {
  if (datagram.size() < sizeof(ENetProtocolHeader)) return;
  if (const std::size_t sender = sender_of(datagram); sender < host_->peerCount) {
    ENetPeer& peer = host_->peers[sender];
    // A peer that disconnects empties its queues first, so the disconnect is always the datagram's first command.
    if (begins_with(commands_of(datagram), ENET_PROTOCOL_COMMAND_DISCONNECT)) save_last_packets(peer);
    enforce_receive_limits(peer);
  } else if (const std::optional<enet_uint32> connect_id = connect_id_of(datagram)) {
    answer_again(*connect_id);
  }
}

// Answers a repeated request to connect. ENet would ignore it, and resend its lost answer at doubling intervals.
// Capping those intervals would send more traffic to a forged address, so each request draws one answer instead.
void Socket::answer_again(enet_uint32 connect_id) {
  for (ENetPeer& peer : std::span(host_->peers, used_)) {
    if (peer.state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT && peer.connectID == connect_id &&
        peer.address.host == host_->receivedAddress.host && peer.address.port == host_->receivedAddress.port) {
      return ResendTimer::expire(peer);
    }
  }
}

void Socket::save_last_packets(ENetPeer& peer) {
  if (peer.state != ENET_PEER_STATE_CONNECTED) return;
  ENetEvent event{ENET_EVENT_TYPE_RECEIVE, &peer, 0, 0, nullptr};
  while ((event.packet = enet().peer_receive(&peer, &event.channelID)) != nullptr) last_packets_.push_back(event);
}

// Shows ENet enough slots for one more batch. ENet gives a new peer the first free slot, and a datagram brings at most
// one new peer, so only the next `datagrams` slots can have come into use.
void Socket::grow_peer_count(std::size_t datagrams) {
  std::size_t end = std::min(used_ + datagrams, slots_);
  while (end > used_ && host_->peers[end - 1].state == ENET_PEER_STATE_DISCONNECTED) --end;
  used_ = end;
  host_->peerCount = std::min(used_ + kBatch, slots_);
}

}  // namespace replicate::impl
