#include "sim/property/nested/secrets.h"

#include <string_view>

namespace nested {
namespace {

constexpr std::string_view kMarkerStart = "#%&@";

}  // namespace

// The clearance is there twice, so that a marker which is cut short cannot be completed by chance.
std::string marker_for(Clearance needed) {
  const std::string clearance{static_cast<char>('A' + needed.audience), static_cast<char>('1' + needed.version)};
  return std::string(kMarkerStart) + clearance + clearance;
}

std::vector<Clearance> find_markers(std::span<const std::uint8_t> packet) {
  std::vector<Clearance> found;
  std::string shifted(packet.size(), '\0');
  for (unsigned shift = 0; shift < 8; ++shift) {
    for (std::size_t i = 0; i < packet.size(); ++i) {
      const unsigned next = i + 1 < packet.size() ? packet[i + 1] : 0;
      shifted[i] = static_cast<char>((packet[i] | next << 8U) >> shift);
    }
    for (std::size_t at = shifted.find(kMarkerStart); at < shifted.size(); at = shifted.find(kMarkerStart, at + 1)) {
      const std::string marker = shifted.substr(at, kMarkerSize);
      if (marker.size() < kMarkerSize || marker[4] < 'A' || marker[4] > 'A' + REP_SEEN_BY_HOST) continue;
      const Clearance needed{static_cast<rep_seen_by>(marker[4] - 'A'), static_cast<std::size_t>(marker[5] - '1')};
      if (marker == marker_for(needed)) found.push_back(needed);
    }
  }
  return found;
}

}  // namespace nested
