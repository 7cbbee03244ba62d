#pragma once

#include <chrono>
#include <cstdint>

#include <replicate/base.h>
#include <replicate/c/host.h>

namespace replicate {

// The axes of a position that distance is measured along.
enum class Axes { XYZ = REP_AXES_XYZ, XY = REP_AXES_XY, XZ = REP_AXES_XZ };

// The engine's job system, or a ThreadPool's.
using Executor = rep_executor;

// A client that passes one of these, or `HostConfig::max_size`, is dropped with the reason. 0 is the default, and
// c/host.h gives each one's meaning.
struct Limits {
  std::uint32_t message_rate = 0;
  std::uint32_t packet_rate = 0;
  std::uint32_t resync_rate = 0;
  std::uint32_t open_messages = 0;
  std::uint32_t queued_bytes = 0;
  std::uint32_t connections_per_address = 0;
  std::uint32_t handshakes_per_address = 0;
  Time handshake_timeout = {};
};

struct HostConfig {
  // Steps a second, 1 to 1,000.
  std::uint32_t tick_rate = 30;
  std::uint32_t max_connections = 64;
  // Payload bytes a tick for each client, at least 32.
  std::uint32_t budget = 1200;
  // State packets a second, rounded to a whole number of ticks. 0 is every tick.
  std::uint32_t send_rate = 0;
  Axes axes = Axes::XYZ;
  // If set, a client must give the same.
  const char* build_id = nullptr;
  // Silence after which a client is dropped.
  Time timeout = std::chrono::seconds(10);
  // How long a deferred verdict may take.
  Time verdict_timeout = std::chrono::seconds(10);
  // Most bytes of one message, or of one update of an object or group.
  std::uint32_t max_size = 1U << 20U;
  // Compare unedited objects too, and warn of a write through a stale pointer. Slow.
  bool check_edits = false;
  // For a world that carries on from a save.
  Tick first_tick = 1;
  Log log = {};
  // How far back `World::rewind` goes, whatever a client claims. With 0 it gives the last tick's state.
  Time max_rewind = std::chrono::milliseconds(500);
  // No congestion control: always spend up to the whole budget.
  bool fixed_budget = false;
  // Shares out the work for each client, and that of UDP sockets. The packets are the same without one.
  Executor executor = {};
  // Leave out the code that is chosen for the processor at hand. The packets are the same.
  bool portable = false;
  // For how long a connection is kept after its link has broken or timed out, so that its client can resume it.
  Time grace = {};
  Limits limits = {};

  // Fails if a value is outside its limits, which would be fatal in a Host's constructor.
  Error check() const {
    const rep_host_config raw = to_c();
    return Error(rep_host_check_config(&raw));
  }

  constexpr rep_host_config to_c() const {
    auto raw = detail::sized<rep_host_config>();
    raw.tick_rate = tick_rate;
    raw.send_rate = send_rate;
    raw.max_connections = max_connections;
    raw.budget = budget;
    raw.axes = static_cast<rep_axes>(axes);
    raw.build_id = build_id;
    raw.timeout = timeout.count();
    raw.verdict_timeout = verdict_timeout.count();
    raw.max_size = max_size;
    raw.check_edits = check_edits;
    raw.first_tick = first_tick;
    raw.log = log;
    raw.max_rewind = detail::not_default(max_rewind);
    raw.fixed_budget = fixed_budget;
    raw.executor = executor;
    raw.portable = portable;
    raw.grace = grace.count();
    raw.max_message_rate = limits.message_rate;
    raw.max_packet_rate = limits.packet_rate;
    raw.max_resync_rate = limits.resync_rate;
    raw.max_open_messages = limits.open_messages;
    raw.max_queued_bytes = limits.queued_bytes;
    raw.max_connections_per_address = limits.connections_per_address;
    raw.max_handshakes_per_address = limits.handshakes_per_address;
    raw.handshake_timeout = limits.handshake_timeout.count();
    return raw;
  }
};

}  // namespace replicate
