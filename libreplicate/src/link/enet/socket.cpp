#include "link/enet/socket.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <system_error>

#include <fmt/core.h>

#include "link/enet/waiting_room.h"
#include "link/link.h"
#include "link/random.h"

namespace replicate::impl {
namespace {

#ifdef _WIN32
using OptionLength = int;
std::error_code last_socket_error() { return {WSAGetLastError(), std::system_category()}; }
#else
using OptionLength = socklen_t;
std::error_code last_socket_error() { return {errno, std::system_category()}; }
#endif

Error cannot_start() { return {REP_SYSTEM, "the system's network support cannot be started"}; }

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

Error resolve_host(const std::string& host, ENetAddress& address) {
  // The resolver would read "10.1" as 10.0.0.1, and ask a name server about "300.0.0.1".
  if (host.find_first_not_of("0123456789.") == std::string::npos) {
    if (enet_address_set_host_ip(&address, host.c_str()) == 0) return {};
    return {REP_INVALID, fmt::format("\"{}\" is not an IPv4 address", host)};
  }
  if (enet_initialize() != 0) return cannot_start();
  const bool found = enet_address_set_host(&address, host.c_str()) == 0;
  enet_deinitialize();
  if (found) return {};
  return {REP_UNREACHABLE, fmt::format("no IPv4 address is known for the name \"{}\"", host)};
}

}  // namespace

Error resolve(std::string_view text, ENetAddress& address) {
  const std::size_t colon = text.find(':');
  if (text.starts_with('[') || colon != text.rfind(':')) {
    return {REP_INVALID, "IPv6 is not supported; give an IPv4 address or a name, as in 127.0.0.1:7777"};
  }
  if (colon == std::string_view::npos || colon == 0 || text.find('\0') != std::string_view::npos) {
    return {REP_INVALID, "expected HOST:PORT, as in 127.0.0.1:7777"};
  }
  const std::string_view port = text.substr(colon + 1);
  const auto [end, failure] = std::from_chars(port.data(), port.data() + port.size(), address.port);
  if (failure != std::errc() || end != port.data() + port.size()) {
    return {REP_INVALID, "the port must be a number from 0 to 65535"};
  }
  return resolve_host(std::string(text.substr(0, colon)), address);
}

std::string to_string(const ENetAddress& address) {
  std::array<char, 64> host{};
  enet_address_get_host_ip(&address, host.data(), host.size());
  return fmt::format("{}:{}", host.data(), address.port);
}

void Socket::Destroy::operator()(ENetHost* host) const {
  enet_host_destroy(host);
  enet_deinitialize();
}

Error Socket::open(std::size_t slots) {
  if (enet_initialize() != 0) return cannot_start();
  // Binding apart from creating tells a busy port from other failures.
  host_.reset(enet_host_create(nullptr, slots, kChannels, 0, 0));
  if (!host_) {
    Error error{REP_SYSTEM, "no socket could be opened: " + last_socket_error().message()};
    enet_deinitialize();
    return error;
  }
  // Above kMaxPacket, so that the usual oversize packet arrives and its sender can be told what was wrong.
  host_->maximumPacketSize = ENET_PROTOCOL_MAXIMUM_MTU;
  enforce_waiting_rooms(*host_);
  // ENet's own seed is the second and the host's place in memory. A new link that got an old one's port could then
  // repeat its connect id too, and be ignored as a duplicate.
  fill_random({reinterpret_cast<std::uint8_t*>(&host_->randomSeed), sizeof(host_->randomSeed)});
  slots_ = slots;
  show_more_slots(0);
  return {};
}

Error Socket::bind(const ENetAddress& address) {
  if (enet_socket_bind(host_->socket, &address) != 0) return bind_error(last_socket_error());
  if (enet_socket_get_address(host_->socket, &host_->address) != 0) host_->address = address;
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
  enet_socket_set_option(host_->socket, ENET_SOCKOPT_RCVBUF, static_cast<int>(bytes));
  enet_socket_set_option(host_->socket, ENET_SOCKOPT_SNDBUF, static_cast<int>(bytes));
  return std::min(buffer_size(host_->socket, SO_RCVBUF), buffer_size(host_->socket, SO_SNDBUF));
}

bool Socket::has_more() const {
  if (drained_) return false;
  enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
  return enet_socket_wait(host_->socket, &condition, 0) == 0 && (condition & ENET_SOCKET_WAIT_RECEIVE) != 0;
}

int Socket::service(ENetEvent& event) {
  // Keeps ENet's once-a-second bandwidth pass from ever falling due. It would throttle a peer that declared a limit,
  // and send every peer a reliable command after each join or leave.
  host_->bandwidthThrottleEpoch = enet_time_get();
  host_->recalculateBandwidthLimits = 0;
  const enet_uint32 before = host_->totalReceivedPackets;
  errno = 0;
  const int result = enet_host_service(host_.get(), &event, 0);
  const std::size_t datagrams = host_->totalReceivedPackets - before;
  // ENet's result cannot say whether more is waiting: a batch also ends when it is full, or at an empty or huge
  // datagram. Where the system sets errno, that saves asking it.
  drained_ = errno == EAGAIN && result >= 0 && datagrams < kBatch;
  show_more_slots(datagrams);
  return result;
}

// ENet gives a new peer the first free slot, and a datagram brings at most one.
void Socket::show_more_slots(std::size_t datagrams) {
  std::size_t end = std::min(used_ + datagrams, slots_);
  while (end > used_ && host_->peers[end - 1].state == ENET_PEER_STATE_DISCONNECTED) --end;
  used_ = end;
  host_->peerCount = std::min(used_ + kBatch, slots_);
}

}  // namespace replicate::impl
