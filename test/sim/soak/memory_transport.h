// The soak test's network: a perfect transport within the process, for one host and any number of clients. Unlike a
// host's local endpoint it can be listened on, and so encrypted. Each player puts a simulated link above it.
#pragma once

#include <replicate/endpoint.h>

namespace soak {

replicate::Endpoint make_memory_transport();

}  // namespace soak
