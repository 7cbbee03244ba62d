// Listens on 0.0.0.0 in such a way that each client is answered from the address that it connected to. The UDP endpoint
// opens this link on Linux, and the host polls and flushes it like any other.
//
// A socket that is bound to 0.0.0.0 sends from whichever address the routing table prefers. A client ignores an answer
// from any address but the one that it connected to, and ENet can neither learn nor choose that address for a datagram.
// So each of the machine's addresses gets sockets of its own on the port, which costs nothing more for each packet. One
// more socket, the wildcard, is bound to 0.0.0.0. It catches the first request to an address that the system did not
// list, such as 127.0.0.2 or one that was added later.
#pragma once

#include <functional>
#include <memory>

#include "link/enet/enet_link.h"

namespace replicate::impl {

struct AddressListener {
  std::unique_ptr<Link> link;
  // The ENet link that `link` wraps, or null if `link` has several sockets.
  EnetLink* enet = nullptr;
};

// Listens on one address, on a port that other sockets share. If `single` is set, it must open only one socket.
using ListenOnAddress = std::function<Error(const ENetAddress& address, bool single, AddressListener& listener)>;

// This exists only where Socket::kCanSharePort is true. The link keeps `listen`, and calls it for each new address.
Error listen_on_all_addresses(enet_uint16 port, const Log& log, ListenOnAddress listen, std::unique_ptr<Link>& link);

}  // namespace replicate::impl
