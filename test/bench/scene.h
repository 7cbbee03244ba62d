// The scenes that the benchmarks play, and the rates that they all share. docs/performance.md describes each scene.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace bench {

constexpr std::uint32_t kTickRate = 30;
constexpr std::uint32_t kBudget = 1200;
constexpr std::uint32_t kRoundTripTicks = 3;
constexpr std::uint32_t kMeasuredTicks = 300;
// The range of x and y in bench.fbs.
constexpr float kLargestSide = 16384;

// The first `clients` objects are the avatars, and the first `movers` move. Lengths are in metres.
struct Scene {
  std::string_view name;
  std::uint32_t clients;
  std::uint32_t objects;
  std::uint32_t movers;
  float side;
  float radius;

  // Multiplies the counts and the area.
  Scene scaled(double factor) const {
    const auto count = [factor](std::uint32_t base) { return static_cast<std::uint32_t>(std::lround(base * factor)); };
    return {name, count(clients), count(objects), count(movers), side * static_cast<float>(std::sqrt(factor)), radius};
  }
};

constexpr std::array<Scene, 4> kScenes{{
    {"match", 64, 2'000, 1'000, 512, 100},
    {"royale", 100, 50'000, 1'000, 2'048, 150},
    {"world", 1'000, 100'000, 30'000, 4'096, 100},
    {"crowd", 500, 2'000, 2'000, 100, 200},
}};

// The mixed scene has a schema of its own, mixed.fbs, and has projectiles besides these objects.
constexpr Scene kMixed{"mixed", 100, 6'000, 1'000, 1'024, 120};

// Each client has a dungeon to itself, as wide as the radius. In one world they lie side by side, out of each other's
// sight. In the scene `spaces` they all lie at the origin, each in a space of its own.
constexpr Scene kDungeons{"dungeons", 1'000, 100'000, 30'000, 13'000, 100};
constexpr std::string_view kSpaces = "spaces";

}  // namespace bench
