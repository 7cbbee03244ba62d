#include "link/reliability/sent_packets.h"

#include <optional>

namespace replicate::impl {

bool SentPackets::acknowledge(std::uint16_t sequence, std::span<const std::uint32_t> applied, Time now) {
  if (applied.empty()) return true;
  const std::size_t behind = static_cast<std::uint16_t>(next_ - 1 - sequence);
  if (behind >= next_ - first_) return false;
  std::optional<Time> sample;
  for (std::size_t i = 0; behind + i < packets_.size() && i < applied.size() * 32; ++i) {
    Packet& packet = packets_[packets_.size() - 1 - behind - i];
    if (packet.delivered) continue;
    if ((applied[i / 32] >> i % 32 & 1U) == 0) {
      packet.missed = packet.missed || packet.tick < packets_[packets_.size() - 1 - behind].tick;
      continue;
    }
    packet.delivered = true;
    newest_delivered_ = std::max(newest_delivered_, packet.tick);
    congestion_.note_delivery(packet.bytes, packet.sent_at);
    // Only the newest packet gives a sample of the round trip. An older one may have waited for this acknowledgement.
    if (i == 0) sample = now - packet.sent_at;
  }
  if (!sample) return true;
  congestion_.sample(*sample, now);
  round_trip_ = round_trip_ == 0 ? *sample : round_trip_ + (*sample - round_trip_) / 8;
  timeout_ = std::clamp(3 * std::max(*sample, round_trip_), kSecond, kLongestTimeout);
  return true;
}

}  // namespace replicate::impl
