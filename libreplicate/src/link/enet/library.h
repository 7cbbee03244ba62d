// The table through which we call ENet. It keeps our ENet apart from one that the game links itself, and is filled
// when the first socket is opened.
//
// Forks of ENet use the same names for functions that take other structs. If we called ours by those names, the linker
// could give us the game's, or give the game ours. So the link layer calls ENet only through this table, and
// cmake/ReplicateENet.cmake chooses how it is filled.
#pragma once

#include <enet/enet.h>

#include "base/error.h"

static_assert(ENET_VERSION_MAJOR == 1 && ENET_VERSION_MINOR == 3,
              "<enet/enet.h> is a fork's header. Keep its folder off Replicate's include path.");

// clang-format off
#define REPLICATE_ENET_FUNCTIONS(X)                                                                                  \
  X(linked_version) X(initialize) X(deinitialize) X(time_get) X(packet_create) X(packet_destroy)        \
  X(host_create) X(host_destroy) X(host_connect) X(host_service) X(host_check_events) X(host_flush)                  \
  X(peer_send) X(peer_receive) X(peer_reset) X(peer_timeout) X(peer_throttle_configure) X(peer_ping_interval)        \
  X(peer_disconnect_now) X(peer_disconnect_later)                                                                    \
  X(socket_bind) X(socket_get_address) X(socket_set_option) X(socket_send) X(socket_wait)
// clang-format on

namespace replicate::impl {

struct EnetLibrary {
#define REPLICATE_ENET_MEMBER(name) decltype(&enet_##name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
  REPLICATE_ENET_FUNCTIONS(REPLICATE_ENET_MEMBER)
#undef REPLICATE_ENET_MEMBER
  // The calling thread's errno as ENet sets it. A private copy of ENet has a C library of its own.
  int* (*error_number)() = nullptr;
  // Why ENet could not be loaded. If this is set, none of the functions may be called.
  Error failure;
};

// The first call loads the library, which then stays for as long as the process.
const EnetLibrary& enet();

}  // namespace replicate::impl
