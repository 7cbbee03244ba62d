#include "link/simulator/conditioner.h"

#include "base/error.h"
#include "base/mix.h"
#include "base/sized.h"

namespace replicate::impl {
namespace {

// The headers of IP, UDP and ENet, which take bandwidth too.
constexpr std::size_t kHeaderBytes = 38;

bool is_probability(double value) { return value >= 0 && value <= 1; }

}  // namespace

void Conditioner::set_conditions(rep_conditions conditions) {
  if (!is_probability(conditions.loss) || !is_probability(conditions.duplicates)) {
    fatal("a simulated link's loss and duplicates must be between 0 and 1");
  }
  if (conditions.latency < 0 || conditions.jitter < 0 || conditions.queue < 0) {
    fatal("a simulated link's latency, jitter and queue must not be negative");
  }
  default_to(conditions.queue, kSecond);
  conditions_ = conditions;
  if (conditions.bandwidth == 0) busy_until_.reset();
}

std::optional<Time> Conditioner::transmit(Time now, std::size_t size) {
  if (chance(conditions_.loss)) {
    ++stats.lost;
    return std::nullopt;
  }
  Time departure = now;
  if (conditions_.bandwidth != 0) {
    const Time wait = queueing_delay(now);
    if (wait > conditions_.queue) {
      ++stats.overflowed;
      return std::nullopt;
    }
    departure += wait + static_cast<Time>((size + kHeaderBytes) * std::uint64_t{kSecond} / conditions_.bandwidth);
    busy_until_ = departure;
  }
  const auto jitter = static_cast<Time>(draw() % (static_cast<std::uint64_t>(conditions_.jitter) + 1));
  return departure + conditions_.latency + jitter;
}

// This is SplitMix64. The standard library's distributions would give other results on another platform.
std::uint64_t Conditioner::draw() { return mix(random_ += 0x9e3779b97f4a7c15); }

bool Conditioner::chance(double probability) { return static_cast<double>(draw() >> 11) * 0x1p-53 < probability; }

}  // namespace replicate::impl
