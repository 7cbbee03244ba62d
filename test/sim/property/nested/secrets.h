// Shows that what a client may not have is never on its wire. Strings and 64-bit integers are given a marker that says
// who may have them, and each packet is searched for markers at every bit offset.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <replicate/c/schema.h>

namespace nested {

// What a client needs to be sent a value, or the most that a client has.
struct Clearance {
  auto operator<=>(const Clearance&) const = default;
  Clearance and_also(Clearance other) const {
    return {std::max(audience, other.audience), std::max(version, other.version)};
  }

  rep_seen_by audience = REP_SEEN_BY_EVERYONE;
  std::size_t version = 0;
};

constexpr std::size_t kMarkerSize = 8;

std::string marker_for(Clearance needed);
std::vector<Clearance> find_markers(std::span<const std::uint8_t> packet);

}  // namespace nested
