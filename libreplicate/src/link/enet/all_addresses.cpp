#include "link/enet/all_addresses.h"

#ifdef __linux__

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include <fmt/core.h>
#include <net/if.h>
#include <sys/ioctl.h>

#include "link/enet/address.h"

namespace replicate::impl {
namespace {

// Each address takes memory and a little of each frame. So at most kMostListed are opened at the start, and any other
// is opened when a client first connects to it.
constexpr std::size_t kMostListed = 16;
constexpr std::size_t kMostAddresses = 256;

// Lists the machine's addresses. Unlike getifaddrs, this needs no netlink socket, which a hardened service may not
// open.
std::vector<enet_uint32> listed_addresses(ENetSocket socket) {
  std::array<ifreq, kMostListed> entries{};
  ifconf list{};
  list.ifc_len = sizeof(entries);
  list.ifc_req = entries.data();
  std::vector<enet_uint32> addresses;
  if (ioctl(socket, SIOCGIFCONF, &list) != 0) return addresses;
  for (const ifreq& entry : std::span(entries).first(list.ifc_len / sizeof(ifreq))) {
    const enet_uint32 address = load<sockaddr_in>(&entry.ifr_addr).sin_addr.s_addr;
    if (std::ranges::count(addresses, address) == 0) addresses.push_back(address);
  }
  return addresses;
}

// Looks at the socket's next datagram and leaves it there. For a request to connect, it returns the address of this
// machine that the request was sent to. For any other datagram it returns ENET_HOST_ANY, and nothing if none waits.
std::optional<enet_uint32> peek_at_request(ENetSocket socket) {
  std::array<std::uint8_t, ENET_PROTOCOL_MINIMUM_MTU> bytes{};
  alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(in_pktinfo))> control{};
  iovec buffer{bytes.data(), bytes.size()};
  msghdr message{};
  message.msg_iov = &buffer;
  message.msg_iovlen = 1;
  message.msg_control = control.data();
  message.msg_controllen = control.size();
  const ssize_t size = recvmsg(socket, &message, MSG_PEEK);
  if (size < 0) return std::nullopt;
  const cmsghdr* header = CMSG_FIRSTHDR(&message);
  if (header == nullptr || (message.msg_flags & MSG_TRUNC) != 0 || !connect_id_of(Bytes(bytes).first(size))) {
    return ENET_HOST_ANY;
  }
  const auto info = load<in_pktinfo>(CMSG_DATA(header));
  // The two addresses differ for a broadcast, which is not answered.
  return info.ipi_addr.s_addr == info.ipi_spec_dst.s_addr ? info.ipi_addr.s_addr : ENET_HOST_ANY;
}

// Joins the links of all addresses into one. Its Peer is the inner link's Peer times kMostAddresses, plus the index of
// that link.
class AllAddresses final : public Link {
 public:
  AllAddresses(const Log& log, ListenOnAddress listen) : listen_(std::move(listen)), failures_(log) {}

  Error open(enet_uint16 port) {
    // The wildcard shares the port only after it has bound it. Otherwise it could join another server that shares its
    // port.
    if (Error error = wildcard_.open(1)) return error;
    const int on = 1;
    setsockopt(wildcard_.host()->socket, IPPROTO_IP, IP_PKTINFO, &on, sizeof(on));
    if (Error error = wildcard_.bind({ENET_HOST_ANY, port})) return error;
    if (Error error = wildcard_.share_port()) return error;
    // An address may fail, as when it has just been removed. It is then tried again when a client connects to it.
    Error failure;
    for (const enet_uint32 address : listed_addresses(wildcard_.host()->socket)) failure = add(address, false);
    return listeners_.empty() ? failure : Error{};
  }

  bool poll(Time now, LinkEvent& event) override {
    if (!reading_) {
      hand_over_requests(now);
      reading_ = 0;
    }
    for (std::size_t& i = *reading_; i < listeners_.size(); ++i) {
      if (!listeners_[i].link->poll(now, event)) continue;
      event.peer = event.peer * kMostAddresses + i;
      return true;
    }
    reading_.reset();
    return false;
  }

  void send(Peer peer, Channel channel, Bytes packet) override {
    if (Link* link = link_of(peer)) link->send(peer / kMostAddresses, channel, packet);
  }

  void flush(Time now) override {
    for (const AddressListener& listener : listeners_) listener.link->flush(now);
  }

  void close(Peer peer, rep_code code) override {
    if (Link* link = link_of(peer)) link->close(peer / kMostAddresses, code);
  }

  bool closing() const override {
    return std::ranges::any_of(listeners_, [](const AddressListener& listener) { return listener.link->closing(); });
  }

  void trust(Peer peer) override {
    if (Link* link = link_of(peer)) link->trust(peer / kMostAddresses);
  }

  std::size_t backlog(Peer peer) const override {
    const Link* link = link_of(peer);
    return link != nullptr ? link->backlog(peer / kMostAddresses) : 0;
  }

  std::string address(Peer peer) const override {
    const Link* link = link_of(peer);
    return link != nullptr ? link->address(peer / kMostAddresses) : "";
  }

  std::string local_address() const override { return to_string(wildcard_.host()->address); }

  void add_counts(LinkCounts& counts) const override {
    for (const AddressListener& listener : listeners_) listener.link->add_counts(counts);
  }

 private:
  Link* link_of(Peer peer) const {
    return peer % kMostAddresses < listeners_.size() ? listeners_[peer % kMostAddresses].link.get() : nullptr;
  }

  Error add(enet_uint32 address, bool single) {
    if (listeners_.size() == kMostAddresses) {
      return {REP_OVER_LIMIT, fmt::format("one listen serves at most {} addresses", kMostAddresses)};
    }
    AddressListener listener;
    if (Error error = listen_({address, wildcard_.host()->address.port}, single, listener)) return error;
    listeners_.push_back(std::move(listener));
    addresses_.push_back(address);
    return {};
  }

  // An address that is opened here gets one socket. With several, we could not know to which of them the system will
  // give the client's later datagrams.
  EnetLink* find_or_add(enet_uint32 address, Time now) {
    const auto index = static_cast<std::size_t>(std::ranges::find(addresses_, address) - addresses_.begin());
    if (const Error error = index == addresses_.size() ? add(address, true) : Error{}) {
      const std::string destination = to_string({address, wildcard_.host()->address.port});
      failures_.warn(now, fmt::format("cannot answer a client that dialled {}: {}", destination, error.message));
      return nullptr;
    }
    return listeners_[index].enet;
  }

  // Passes each request to connect that reached the wildcard to the link of its address. Other datagrams are dropped.
  void hand_over_requests(Time now) {
    const ENetSocket socket = wildcard_.host()->socket;
    for (std::size_t i = 0; i < Socket::kBatch; ++i) {
      const std::optional<enet_uint32> destination = peek_at_request(socket);
      if (!destination) return;
      if (EnetLink* link = *destination != ENET_HOST_ANY ? find_or_add(*destination, now) : nullptr) {
        link->receive_one_from(socket, now);
      } else {
        recv(socket, nullptr, 0, 0);
      }
    }
  }

  ListenOnAddress listen_;
  RefusalLog failures_;
  // This socket is bound to 0.0.0.0, and ENet never services it. The system gives it only the datagrams for which no
  // socket has the exact address.
  Socket wildcard_;
  std::vector<AddressListener> listeners_;
  std::vector<enet_uint32> addresses_;  // The address of each listener.
  std::optional<std::size_t> reading_;  // The listener that a run of polls has reached.
};

}  // namespace

Error listen_on_all_addresses(enet_uint16 port, const Log& log, ListenOnAddress listen, std::unique_ptr<Link>& link) {
  auto all = std::make_unique<AllAddresses>(log, std::move(listen));
  if (Error error = all->open(port)) return error;
  link = std::move(all);
  return {};
}

}  // namespace replicate::impl

#endif
