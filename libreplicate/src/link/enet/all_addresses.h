// Listening on 0.0.0.0, so that each client is answered from the address that it dialled.
//
// A socket that is bound to 0.0.0.0 sends from whichever address the routing table prefers, and a client ignores an
// answer from any other than the one that it dialled. ENet can neither learn nor choose that address for a datagram. So
// each of the machine's addresses gets sockets of its own on the port, and those cost nothing more for each packet. One
// more socket on 0.0.0.0 catches the first request to an address that the system did not list, such as 127.0.0.2 or one
// that was added later.
#pragma once

#include <functional>
#include <memory>

#include "link/enet/enet_link.h"

namespace replicate::impl {

struct AddressListener {
  std::unique_ptr<Link> link;
  // What lies beneath `link`, if that has one socket.
  EnetLink* enet = nullptr;
};

// Listens on one address, on a port that others share. With `single`, it must open only one socket.
using ListenOnAddress = std::function<Error(const ENetAddress& address, bool single, AddressListener& listener)>;

// Only where Socket::kCanSharePort. The result keeps `listen`.
Error listen_on_all_addresses(enet_uint16 port, const Log& log, ListenOnAddress listen, std::unique_ptr<Link>& link);

}  // namespace replicate::impl
