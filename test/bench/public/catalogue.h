// The scenes that the public benchmark knows by name: what each plays, how its bytes are counted, and what others have
// published for it. docs/performance.md gives the sources of those figures.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "bench/public/match.h"

namespace bench::public_scenes {

// What a scene's figure is.
enum class Unit {
  PayloadRate,    // kB/s of payload to the client.
  WireRate,       // kB/s to the client, with the headers of IPv4, UDP, ENet and encryption.
  BytesToClient,  // Bytes of payload to the client, for each item.
  BytesToHost,    // The same, to the host.
  BytesBothWays,  // The sum of those two.
};

double figure_of(const Totals& totals, Unit unit);

// Others' figures, in kB/s.
struct Published {
  std::string_view strongest = {};
  // A figure that its source marks as needing to be verified, if it would be the strongest.
  std::string_view unverified = {};
  std::string_view others = {};
  bool without_delay = false;  // Whether the scene is also played with no delay, to match how they were measured.
};

// Plays a scene under the conditions given. It may be called several times.
using Player = std::function<Totals(const Conditions&)>;

struct Scene {
  std::string_view name;
  std::string_view description;
  Unit unit;
  int seconds;  // The time measured, unless the command line says otherwise.
  // Computes the scene's motion, if it has any.
  Player (*prepare)(std::uint64_t seed, int seconds);
  Published published = {};  // It is empty for messages and inputs.
};

std::span<const Scene> all_scenes();

}  // namespace bench::public_scenes
