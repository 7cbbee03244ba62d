// A perfect transport within the process, for one host and any number of clients. Unlike a host's local endpoint it can
// be listened on, and so encrypted. A test puts a simulated link above it.
#pragma once

#include <cstddef>
#include <functional>

#include <replicate/endpoint.h>

namespace support {

// If `max_packet_size` is given, it says how large the datagrams of each new connection are.
replicate::Endpoint make_memory_transport(std::function<std::size_t()> max_packet_size = {});

}  // namespace support
