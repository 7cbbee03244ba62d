// A bad network on demand, for tests and bots. c/simulator.h gives the full contract of each call.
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
  // One way: half of the round trip.
  Time latency = {};
  // Each packet takes between nothing and this much longer, so packets overtake each other.
  Time jitter = {};
  // 0 to 1. At 1 the link is cut, and it heals when that is lifted.
  double loss = 0;
  // 0 to 1: the chance that an unreliable packet arrives twice.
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

struct SimulatedPacket {
  Direction direction = Direction::ToHost;
  Traffic traffic = Traffic::Reliable;
  // Lasts until the filter returns.
  PacketBytes bytes;
  // From 1. Higher only for a reliable packet that is being repeated.
  std::uint32_t attempt = 1;
  Time time = {};
};

// What a filter decides. `{}` leaves the packet to the conditions.
struct PacketFate {
  // For a reliable packet, this attempt only.
  bool drop = false;
  // On top of the conditions.
  Time delay = {};
  // Extra ones. Ignored for a reliable packet.
  std::uint32_t copies = 0;
  // Sent in place of the packet's own, up to kMaxPacketSize or its own size.
  std::optional<std::vector<std::uint8_t>> bytes = {};
};

using LinkStats = rep_simulator_stats;

//   SimulatedLink link({.latency = 50ms, .loss = 0.1}, seed);
//   client.connect(link.to(host.local()));
// It runs inside the client's receive and flush, on the client's time. Give each client a link of its own, unless they
// are meant to share its bandwidth, filter and counters.
class SimulatedLink {
 public:
  using Filter = std::function<PacketFate(const SimulatedPacket&)>;

  explicit SimulatedLink(const LinkConditions& conditions = {}, std::uint64_t seed = 1)
      : handle_(rep_simulator_create(seed)) {
    set(conditions);
  }
  rep_simulator* handle() const { return handle_.get(); }

  // Reaches `target` through this link.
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

  // The filter sees each packet before the conditions apply; `{}` removes it. It must not call the client or replace
  // itself.
  void set_filter(Filter filter) {
    filter_ = filter ? std::make_unique<Filter>(std::move(filter)) : nullptr;
    rep_simulator_set_filter(handle(), filter_ ? run_filter : nullptr, filter_.get());
  }

  // Hands a packet to one end as if the other had sent it, with the client's next receive.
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
