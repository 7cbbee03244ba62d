// The settings of a Host, which it reads once when it is constructed. c/host.h gives the bounds of each.
#pragma once

#include <chrono>
#include <cstdint>

#include <replicate/base.h>
#include <replicate/c/host.h>

namespace replicate {

// The axes along which the host measures the distance from a viewpoint to an object.
enum class Axes { XYZ = REP_AXES_XYZ, XY = REP_AXES_XY, XZ = REP_AXES_XZ };

// Lends threads to a host. Fill one in for the engine's job system, or take it from a ThreadPool.
using Executor = rep_executor;

// Limits on each client. A client that passes one of these, or `HostConfig::max_size`, is dropped and told why. A
// member that is 0 takes its default. c/host.h gives the meaning and the default of each.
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
  // The bytes of payload that each client may be sent a tick. At least 32.
  std::uint32_t budget = 1200;
  // How many times a second state is sent. The interval is rounded to a whole number of ticks. 0 sends in every tick.
  std::uint32_t send_rate = 0;
  Axes axes = Axes::XYZ;
  // If this is set, the host admits only clients that give the same text.
  const char* build_id = nullptr;
  // A client that is silent for this long is dropped.
  Time timeout = std::chrono::seconds(10);
  // How long the game may take to answer a message that it deferred. After that, the host refuses the message.
  Time verdict_timeout = std::chrono::seconds(10);
  // The most bytes in one message, or in one update of an object or group.
  std::uint32_t max_size = 1U << 20U;
  // For debugging. The host also compares the objects that were not edited, and warns if one has changed, as after a
  // write through a stale pointer. This is slow.
  bool check_edits = false;
  // The tick of the first step, unless the world is loaded from a save.
  Tick first_tick = 1;
  Log log = {};
  // The furthest that `World::rewind` goes back, whatever a client claims. With 0, it gives the last tick's state.
  Time max_rewind = std::chrono::milliseconds(500);
  // Switches congestion control off, so that the whole budget may always be spent.
  bool fixed_budget = false;
  // Threads among which the host shares out the work for each client, and for its UDP sockets. Clients get the same
  // packets with or without them.
  Executor executor = {};
  // Stops the host from using instructions that only some processors have, such as AVX2. Clients get the same packets
  // either way.
  bool portable = false;
  // How long the host keeps a connection whose link has broken or timed out, so that its client can resume it.
  Time grace = {};
  Limits limits = {};
  // What a user owns on leaving is kept for them, and not destroyed. If the same user has a second connection, that
  // takes the objects over from the first. `World::set_user` says what a user is.
  bool keep_owned = false;

  // Returns an error if a value is outside its limits. A Host's constructor treats such a value as fatal.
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
    raw.keep_owned = keep_owned;
    return raw;
  }
};

}  // namespace replicate
