// A SimulatedLink puts a bad network between a client and its host, for tests and bots. It runs inside the client's
// `receive` and `flush`, on the time that the client is given. c/simulator.h gives the full contract of each call.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <replicate/c/simulator.h>
#include <replicate/endpoint.h>
#include <replicate/packet.h>
#include <replicate/virtual_clock.h>

namespace replicate {

enum class Direction { ToHost = REP_DIRECTION_TO_HOST, ToClient = REP_DIRECTION_TO_CLIENT };

struct LinkConditions {
  // The delay in one direction, which is half of the round trip.
  Time latency = {};
  // Each packet is delayed by a further random time of up to this much, so packets may overtake each other.
  Time jitter = {};
  // The chance that a packet is lost, from 0 to 1. At 1 the link is cut, until this is lowered.
  double loss = 0;
  // The chance that an unreliable packet arrives twice, from 0 to 1.
  double duplicates = 0;
  // Bytes a second, counting 38 bytes of headers for each packet. 0 is no limit.
  std::uint64_t bandwidth = 0;
  // With a bandwidth, a packet that would wait longer than this is dropped.
  Time queue = std::chrono::seconds(1);

  constexpr rep_conditions to_c() const {
    auto raw = detail::sized<rep_conditions>();
    raw.latency = latency.count();
    raw.jitter = jitter.count();
    raw.loss = loss;
    raw.duplicates = duplicates;
    raw.bandwidth = bandwidth;
    raw.queue = detail::not_default(queue);
    return raw;
  }
};

// A packet on its way into the link, as a filter sees it.
struct SimulatedPacket {
  Direction direction = Direction::ToHost;
  Traffic traffic = Traffic::Reliable;
  // The bytes last until the filter returns.
  PacketBytes bytes;
  // This is 1 at first, and higher only for a reliable packet that is being repeated.
  std::uint32_t attempt = 1;
  Time time = {};
};

// What a filter does to a packet. With `{}` it does nothing, and only the link's conditions apply.
struct PacketFate {
  // Loses the packet. For a reliable packet, it loses only this attempt.
  bool drop = false;
  // A delay that is added to that of the conditions.
  Time delay = {};
  // How many extra copies to deliver. This is ignored for a reliable packet.
  std::uint32_t copies = 0;
  // Bytes to send in place of the packet's own. They are cut to kMaxPacketSize, or to the packet's own size if that is
  // more.
  std::optional<std::vector<std::uint8_t>> bytes = {};
};

using LinkStats = rep_simulator_stats;

// Connect a client through the link:
//
//   SimulatedLink link({.latency = 50ms, .loss = 0.1}, seed);
//   client.connect(link.to(host.local()));
//
// Give each client a link of its own, unless the clients are meant to share its bandwidth, filter and counters.
class SimulatedLink {
 public:
  using Filter = std::function<PacketFate(const SimulatedPacket&)>;

  explicit SimulatedLink(const LinkConditions& conditions = {}, std::uint64_t seed = 1)
      : handle_(rep_simulator_create(seed)) {
    set(conditions);
  }
  rep_simulator* handle() const { return handle_.get(); }

  // Returns an endpoint that reaches `target` through this link.
  Endpoint to(const Endpoint& target) { return Endpoint(rep_simulator_endpoint(handle(), target.handle())); }

  // Replaces all conditions, of both directions or of one. Packets already on their way keep their arrival times.
  void set(const LinkConditions& conditions) {
    set(Direction::ToHost, conditions);
    set(Direction::ToClient, conditions);
  }
  void set(Direction direction, const LinkConditions& conditions) {
    const rep_conditions raw = conditions.to_c();
    rep_simulator_set_conditions(handle(), static_cast<rep_direction>(direction), &raw);
  }

  // Sets a function that sees each packet before the conditions apply. `{}` removes it. The filter must not call the
  // client, or replace itself.
  void set_filter(Filter filter) {
    filter_ = filter ? std::make_unique<Filter>(std::move(filter)) : nullptr;
    rep_simulator_set_filter(handle(), filter_ ? run_filter : nullptr, filter_.get());
  }

  // Hands a packet to one end, as if the other end had sent it. It is sent during the client's next `receive`.
  void inject(Direction direction, Traffic traffic, PacketBytes bytes) {
    rep_simulator_inject(handle(), static_cast<rep_direction>(direction), static_cast<rep_traffic>(traffic),
                         bytes.data(), bytes.size());
  }

  LinkStats stats(Direction direction) const {
    auto stats = detail::sized<LinkStats>();
    rep_simulator_get_stats(handle(), static_cast<rep_direction>(direction), &stats);
    return stats;
  }
  // How long a packet sent now would wait for bandwidth.
  Time queueing_delay(Direction direction) const { return Time(stats(direction).queueing_delay); }

 private:
  static void run_filter(void* user, rep_simulated_packet* raw) noexcept {
    const PacketFate fate = (*static_cast<Filter*>(user))({.direction = static_cast<Direction>(raw->direction),
                                                           .traffic = static_cast<Traffic>(raw->traffic),
                                                           .bytes = {raw->data, raw->length},
                                                           .attempt = raw->attempt,
                                                           .time = Time(raw->time)});
    raw->drop = fate.drop;
    raw->delay = fate.delay.count();
    raw->copies = fate.copies;
    if (!fate.bytes) return;
    raw->length = std::min<std::size_t>(fate.bytes->size(), std::max<std::size_t>(raw->length, kMaxPacketSize));
    std::copy_n(fate.bytes->begin(), raw->length, raw->data);
  }

  std::unique_ptr<Filter> filter_;
  std::unique_ptr<rep_simulator, detail::Deleter<rep_simulator_destroy>> handle_;
};

}  // namespace replicate
