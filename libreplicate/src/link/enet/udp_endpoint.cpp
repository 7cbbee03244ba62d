// The endpoint behind rep_udp. When a host listens or a client connects, it opens the sockets and stacks the links.
//
// Each socket gets an EnetLink, which encryption wraps. A listener with several workers, or with more clients than ENet
// allows on one socket, has several sockets that a sharded link joins. A listener on 0.0.0.0 repeats all that for each
// of the machine's addresses.
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <replicate/c/udp.h>

#include "link/enet/all_addresses.h"
#include "link/enet/enet_link.h"
#include "link/enet/name_lookup.h"
#include "link/listener/sharded_link.h"
#include "link/secure/encryption_config.h"

namespace replicate::impl {
namespace {

// ENet does not answer when it has no slot, so some are kept for refusals, handshakes and peers that are closing.
constexpr std::size_t kSpareSlots = 32;
constexpr std::size_t kMaxSlots = ENET_PROTOCOL_MAXIMUM_PEER_ID;
// The most peers to plan for on one of several sockets, such that the slack for an uneven spread still fits kMaxSlots.
constexpr std::size_t kPeersPerSharedSocket = 3200;

constexpr std::size_t kBufferBytes = 4 << 20;
// This is room for two full datagrams, with the system's overhead for keeping them.
constexpr std::size_t kBufferBytesPerPeer = 4096;

struct SocketPlan {
  std::size_t sockets = 1;
  std::size_t share = 0;  // The most peers that one socket is likely to get.
  std::size_t peers = 0;  // The most peers on all sockets together.
};

constexpr std::size_t divide_up(std::size_t value, std::size_t divisor) { return round_up(value, divisor) / divisor; }

// How many slots a socket needs for this many peers. It leaves room for one IP address that stalls in both handshakes,
// and then for a batch of new requests.
std::size_t slots_for(std::size_t peers, const HalfOpenLimits& limits) {
  const std::size_t stalled = 2 * std::min(limits.per_address, kMaxSlots);
  return std::min(peers + peers / 8 + kSpareSlots + stalled + Socket::kBatch, kMaxSlots);
}

// Chooses how many sockets to open. There is one, unless the system can spread peers over several and either there are
// workers to keep busy or one would not hold the peers. The count is then a multiple of the workers, up to kMaxShards.
SocketPlan plan_sockets(const LinkOptions& options, bool single) {
  const std::size_t wanted = std::max<std::size_t>(options.max_peers, 1);
  const std::size_t workers = options.workers.count();
  if (single || !Socket::kCanSharePort || (workers == 1 && wanted + kSpareSlots <= kMaxSlots)) {
    return {1, std::min(wanted, kMaxSlots), std::min(wanted, kMaxSlots)};
  }
  const std::size_t sockets = std::min(round_up(divide_up(wanted, kPeersPerSharedSocket), workers), kMaxShards);
  const std::size_t peers = std::min(wanted, sockets * kPeersPerSharedSocket);
  const std::size_t share = divide_up(peers, sockets);
  // The system picks a socket by a hash of the peer's address, so the spread is uneven. The slack is at least six
  // standard deviations of a socket's share.
  const auto slack = static_cast<std::size_t>(6 * std::sqrt(static_cast<double>(share)));
  return {sockets, share + slack, peers};
}

// All sockets are bound before any is served, because each new socket moves peers between the others.
Error bind_all(std::vector<Socket>& sockets, std::size_t slots, ENetAddress address, bool port_is_ours) {
  for (Socket& socket : sockets) {
    if (Error error = socket.open(slots)) return error;
    if (Error error = port_is_ours ? socket.share_port() : Error{}) return error;
    if (Error error = socket.bind(address)) return error;
    // The first socket shares the port only after it has bound it. Otherwise it could join another server that shares
    // its port.
    if (Error error = !port_is_ours && sockets.size() > 1 ? socket.share_port() : Error{}) return error;
    port_is_ours = true;
    address = socket.host()->address;
  }
  return {};
}

// Opens a listener's sockets and their links, for one address at each call.
class Binder {
 public:
  Binder(EncryptionConfig encryption, LinkOptions options, bool port_is_ours)
      : encryption_(std::move(encryption)), options_(std::move(options)), port_is_ours_(port_is_ours) {}

  Error operator()(const ENetAddress& address, bool single, AddressListener& listener) {
    const SocketPlan plan = plan_sockets(options_, single);
    std::vector<Socket> sockets(plan.sockets);
    if (Error error = bind_all(sockets, slots_for(plan.share, HalfOpenLimits(options_)), address, port_is_ours_)) {
      return error;
    }
    grow_buffers(sockets, plan.peers);

    // Each socket has its own encrypting link, so encryption runs on the workers too.
    const auto open = [&](std::size_t index, LinkOptions given, std::unique_ptr<Link>& shard) {
      given.max_peers = static_cast<std::uint32_t>(plan.share);
      auto link = std::make_unique<EnetLink>(std::move(sockets[index]), encryption_.inner_options(given));
      if (sockets.size() == 1) listener.enet = link.get();
      shard = encryption_.wrap(std::move(link), true, given);
      return Error{};
    };
    return sockets.size() == 1 ? open(0, options_, listener.link)
                               : listen_in_shards(sockets.size(), options_, open, listener.link);
  }

 private:
  void grow_buffers(std::vector<Socket>& sockets, std::size_t peers) {
    std::size_t granted = kBufferBytes;
    for (Socket& socket : sockets) granted = std::min(granted, socket.grow_buffers(kBufferBytes));
    if (granted >= std::min(peers / sockets.size() * kBufferBytesPerPeer, kBufferBytes)) return;
    if (std::exchange(warned_, true)) return;
    options_.log.warn(
        fmt::format("the system limits socket buffers to {} KiB, so {} clients will lose packets; on Linux, raise "
                    "net.core.rmem_max and net.core.wmem_max to {}",
                    granted / 1024, peers, kBufferBytes));
  }

  EncryptionConfig encryption_;
  LinkOptions options_;
  bool port_is_ours_;
  bool warned_ = false;
};

Error listen_at(const ENetAddress& address, const EncryptionConfig& encryption, const LinkOptions& options,
                std::unique_ptr<Link>& link) {
  if constexpr (Socket::kCanSharePort) {
    if (address.host == ENET_HOST_ANY) {
      return listen_on_all_addresses(address.port, options.log, Binder(encryption, options, true), link);
    }
  }
  AddressListener listener;
  Error error = Binder(encryption, options, false)(address, false, listener);
  link = std::move(listener.link);
  return error;
}

class UdpEndpoint final : public Endpoint {
 public:
  UdpEndpoint(std::string address, const rep_encryption* options)
      : address_(std::move(address)), encryption_(options) {}

  Error listen(const LinkOptions& options, std::unique_ptr<Link>& link) const override {
    return explain("listen on", try_listen(options, link));
  }

  Error connect(const LinkOptions& options, std::unique_ptr<Link>& link) const override {
    return explain("connect to", try_connect(options, link));
  }

  std::string name() const override { return address_; }
  std::optional<rep_public_key> public_key() const override { return encryption_.public_key(); }

 private:
  Error explain(std::string_view action, Error error) const {
    if (error) error.message = fmt::format("cannot {} \"{}\": {}", action, address_, error.message);
    return error;
  }

  Error try_listen(const LinkOptions& options, std::unique_ptr<Link>& link) const {
    if (Error error = encryption_.check(options)) return error;
    ENetAddress address{};
    std::string name;
    if (Error error = parse_address(address_, address, name)) return error;
    if (!name.empty()) {
      const NameAnswer answer = look_up(name);
      if (answer.error) return answer.error;
      address.host = answer.address;
    }
    if (Error error = listen_at(address, encryption_, options, link)) return error;

    if (!Socket::kCanSharePort && options.workers.count() > 1) {
      options.log.info("this system does not spread a port over several sockets, so one thread does the socket work");
    }
    if (const SocketPlan plan = plan_sockets(options, false); plan.peers < options.max_peers) {
      options.log.warn(
          fmt::format("{} holds at most {} clients; listen on more ports for the rest", address_, plan.peers));
    }
    encryption_.log_generated_key(options.log);
    return {};
  }

  Error try_connect(const LinkOptions& options, std::unique_ptr<Link>& link) const {
    if (Error error = encryption_.check(options)) return error;
    EnetLink::Remote remote;
    std::string name;
    if (Error error = parse_address(address_, remote.address, name)) return error;
    if (remote.address.port == 0) return {REP_INVALID, "port 0 is only for listening"};
    if (Error error = name.empty() ? check_connectable(remote.address) : Error{}) return error;
    Socket socket;
    if (Error error = socket.open(1)) return error;
    if (!name.empty()) {
      const auto lookup = options.lookup ? options.lookup : std::make_shared<NameLookup>();
      lookup->start(name);
      remote.lookup = lookup;
    }
    link = encryption_.wrap(std::make_unique<EnetLink>(std::move(socket), encryption_.inner_options(options), remote),
                            false, options);
    return {};
  }

  std::string address_;
  EncryptionConfig encryption_;
};

}  // namespace
}  // namespace replicate::impl

rep_endpoint* rep_udp(rep_text address, const rep_encryption* options) noexcept {
  return new rep_endpoint{std::make_shared<replicate::impl::UdpEndpoint>(
      address.data != nullptr ? std::string(address.data, address.size) : std::string(), options)};
}
