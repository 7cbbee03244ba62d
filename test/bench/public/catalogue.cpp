#include "bench/public/catalogue.h"

#include <algorithm>
#include <array>

#include "bench/public/messages.h"
#include "bench/public/playback.h"
#include "bench/public/scenes.h"

namespace bench::public_scenes {
namespace {

template <auto simulate>
Player motion(std::uint64_t seed, int seconds) {
  return [trace = simulate(seed, seconds)](const Conditions& conditions) {
    return play_trace(scenes::net::schema(), trace, conditions);
  };
}

template <auto play>
Player messages(std::uint64_t /*seed*/, int seconds) {
  return [seconds](const Conditions& conditions) { return play(conditions, seconds); };
}

constexpr std::array<Scene, 8> kScenes{{
    {"asteroids",
     "250 tumbling bodies",
     Unit::PayloadRate,
     120,
     motion<asteroids>,
     {.strongest = "10, Reactor",
      .others = "PurrNet: 95; FishNet: 98; Fusion 2: 107; Mirror: 117; NGO: 185",
      .without_delay = true}},
    {"move-y",
     "500 objects that move on one axis",
     Unit::WireRate,
     60,
     motion<move_y>,
     {.strongest = "26, Fusion 1",
      .others = "Netick: 27; FishNet: 62; Fusion 2: 86 (unverified); Mirage: 137; NGO: 265; Mirror: 267"}},
    {"move-all",
     "500 objects that move on three axes",
     Unit::WireRate,
     60,
     motion<move_all>,
     {.strongest = "81, Fusion 1",
      .unverified = "79, Fusion 2",
      .others = "Netick: 87; FishNet: 103; Mirage: 124; NGO: 306; Mirror: 307"}},
    {"wander",
     "500 objects that steer and turn",
     Unit::WireRate,
     60,
     motion<wander>,
     {.strongest = "96, Netick",
      .unverified = "85, Fusion 2",
      .others = "Fusion 1: 125; Mirage: 138; FishNet: 145; Mirror: 459; NGO: 461"}},
    {"effects", "An effect with one float", Unit::BytesToClient, 60, messages<play_effects>},
    {"events", "An event with a reference and a byte", Unit::BytesToClient, 60, messages<play_events>},
    {"requests", "A request of 52 bits, with its answer", Unit::BytesBothWays, 60, messages<play_requests>},
    {"input", "A tick of an input of 37 bits", Unit::BytesToHost, 60, messages<play_input>},
}};

}  // namespace

double figure_of(const Totals& totals, Unit unit) {
  const auto rate = [&](std::uint64_t bytes) {
    return static_cast<double>(bytes) * totals.tick_rate / totals.ticks / 1000;
  };
  const auto each = [&](std::uint64_t bytes) {
    return static_cast<double>(bytes) / static_cast<double>(std::max<std::uint64_t>(totals.items, 1));
  };
  switch (unit) {
    case Unit::PayloadRate:
      return rate(totals.to_client.payload);
    case Unit::WireRate:
      return rate(totals.to_client.payload + totals.to_client.headers);
    case Unit::BytesToClient:
      return each(totals.to_client.payload);
    case Unit::BytesToHost:
      return each(totals.to_host.payload);
    case Unit::BytesBothWays:
      break;
  }
  return each(totals.to_client.payload + totals.to_host.payload);
}

std::span<const Scene> all_scenes() { return kScenes; }

}  // namespace bench::public_scenes
