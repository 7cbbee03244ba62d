#include "webtransport/quic/udp_socket.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace replicate::web_impl::quic {
namespace {

constexpr unsigned kDatagramsPerCall = 32;

bool set_option(const Socket& socket, int level, int name, int value) {
  return setsockopt(socket.descriptor(), level, name, &value, sizeof(value)) == 0;
}

// The buffers must hold a tick's packets of all peers. The system may grant less.
void enlarge_buffers(const Socket& socket) {
  constexpr int kBufferSize = 4 << 20;
  set_option(socket, SOL_SOCKET, SO_RCVBUF, kBufferSize);
  set_option(socket, SOL_SOCKET, SO_SNDBUF, kBufferSize);
}

// Returns `local` with the address in the message's IP_PKTINFO or IPV6_PKTINFO. A socket on [::] gives the latter for
// its IPv4 peers too.
SocketAddress destination_of(msghdr& message, const SocketAddress& local) {
  cmsghdr* control = CMSG_FIRSTHDR(&message);
  if (control == nullptr) return local;
  if (local.family() == AF_INET) {
    in_pktinfo info{};
    std::memcpy(&info, CMSG_DATA(control), sizeof(info));
    sockaddr_in address{};
    std::memcpy(&address, local.data(), sizeof(address));
    address.sin_addr = info.ipi_spec_dst;
    return {reinterpret_cast<const sockaddr*>(&address), sizeof(address)};
  }
  sockaddr_in6 address{};
  std::memcpy(&address, local.data(), sizeof(address));
  std::memcpy(&address.sin6_addr, CMSG_DATA(control) + offsetof(in6_pktinfo, ipi6_addr), sizeof(address.sin6_addr));
  return {reinterpret_cast<const sockaddr*>(&address), sizeof(address)};
}

template <class Info>
void set_control(msghdr& message, int level, int type, const Info& info) {
  message.msg_controllen = CMSG_SPACE(sizeof(info));
  std::memset(message.msg_control, 0, message.msg_controllen);
  auto* control = static_cast<cmsghdr*>(message.msg_control);
  control->cmsg_level = level;
  control->cmsg_type = type;
  control->cmsg_len = CMSG_LEN(sizeof(info));
  std::memcpy(CMSG_DATA(control), &info, sizeof(info));
}

void set_source(msghdr& message, const SocketAddress& source) {
  if (source.family() == AF_INET) {
    in_pktinfo info{};
    info.ipi_spec_dst = reinterpret_cast<const sockaddr_in*>(source.data())->sin_addr;
    set_control(message, IPPROTO_IP, IP_PKTINFO, info);
  } else {
    in6_pktinfo info{};
    info.ipi6_addr = reinterpret_cast<const sockaddr_in6*>(source.data())->sin6_addr;
    set_control(message, IPPROTO_IPV6, IPV6_PKTINFO, info);
  }
}

}  // namespace

// The arguments of one recvmmsg or sendmmsg.
struct UdpSocket::Batch {
  struct Slot {
    sockaddr_in6 remote;
    iovec vector;
    alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(in6_pktinfo))> control;
    std::array<std::uint8_t, kMaxReceivedPayload> bytes;
  };

  // Points a message at the whole of its slot.
  msghdr& reset(unsigned index) {
    Slot& slot = slots[index];
    slot.vector = {slot.bytes.data(), slot.bytes.size()};
    msghdr& message = messages[index].msg_hdr;
    message = {};
    message.msg_name = &slot.remote;
    message.msg_namelen = sizeof(slot.remote);
    message.msg_iov = &slot.vector;
    message.msg_iovlen = 1;
    message.msg_control = slot.control.data();
    message.msg_controllen = slot.control.size();
    return message;
  }

  std::array<mmsghdr, kDatagramsPerCall> messages{};
  std::array<Slot, kDatagramsPerCall> slots{};
  unsigned count = 0;
  unsigned next = 0;
};

UdpSocket::UdpSocket() : incoming_(std::make_unique<Batch>()), outgoing_(std::make_unique<Batch>()) {
  for (unsigned i = 0; i < kDatagramsPerCall; ++i) incoming_->reset(i);
}

UdpSocket::~UdpSocket() = default;

Error UdpSocket::listen(const Url& url) {
  if (Error error = Socket::listen(url, SOCK_DGRAM, socket_)) return error;
  local_ = socket_.local_address();
  enlarge_buffers(socket_);
  if (!local_.is_any()) return {};
  const bool ready = local_.family() == AF_INET ? set_option(socket_, IPPROTO_IP, IP_PKTINFO, 1)
                                                : set_option(socket_, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
  return ready ? Error() : Error(Code::System, std::system_category().message(errno));
}

Error UdpSocket::connect(const SocketAddress& remote) {
  if (Error error = Socket::open(remote.family(), SOCK_DGRAM, socket_)) return error;
  if (::connect(socket_.descriptor(), remote.data(), remote.size()) != 0) {
    return {Code::Unreachable, "cannot reach " + remote.text() + ": " + std::system_category().message(errno)};
  }
  enlarge_buffers(socket_);
  connected_ = true;
  local_ = socket_.local_address();
  return {};
}

std::optional<Datagram> UdpSocket::receive() {
  Batch& batch = *incoming_;
  if (batch.next == batch.count) {
    for (unsigned i = 0; i < batch.count; ++i) batch.reset(i);
    const auto read = [&] {
      return recvmmsg(socket_.descriptor(), batch.messages.data(), kDatagramsPerCall, 0, nullptr);
    };
    int count = read();
    // The system reports an ICMP error ahead of the datagrams that came before it.
    if (count < 0 && errno != EAGAIN) {
      note_error();
      count = read();
    }
    batch.next = 0;
    batch.count = count > 0 ? static_cast<unsigned>(count) : 0;
    if (batch.count == 0) return std::nullopt;
  }
  auto& [message, size] = batch.messages[batch.next];
  const Batch::Slot& slot = batch.slots[batch.next++];
  const SocketAddress remote(reinterpret_cast<const sockaddr*>(&slot.remote), message.msg_namelen);
  const bool whole = (message.msg_flags & MSG_TRUNC) == 0;
  return Datagram{{destination_of(message, local_), remote}, {slot.bytes.data(), whole ? size : 0}};
}

std::span<std::uint8_t> UdpSocket::buffer() {
  return {outgoing_->slots[outgoing_->count].bytes.data(), kMaxSentPayload};
}

void UdpSocket::send(const Path& path, std::size_t size) {
  msghdr& message = outgoing_->reset(outgoing_->count);
  message.msg_iov->iov_len = size;
  std::memcpy(message.msg_name, path.remote.data(), path.remote.size());
  message.msg_namelen = connected_ ? 0 : path.remote.size();
  message.msg_controllen = 0;
  if (local_.is_any()) set_source(message, path.local);
  if (++outgoing_->count == kDatagramsPerCall) flush();
}

void UdpSocket::flush() {
  Batch& batch = *outgoing_;
  for (unsigned done = 0; done < batch.count;) {
    const int sent = sendmmsg(socket_.descriptor(), &batch.messages[done], batch.count - done, 0);
    if (sent < 0) note_error();
    // A datagram that fails is skipped, so that one peer's bad address does not cost the others theirs.
    done += sent > 0 ? static_cast<unsigned>(sent) : 1;
  }
  batch.count = 0;
}

void UdpSocket::note_error() {
  if (errno != EAGAIN && errno != ENOBUFS && errno != EINTR) error_ = errno;
}

}  // namespace replicate::web_impl::quic
