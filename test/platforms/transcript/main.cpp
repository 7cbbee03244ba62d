// Plays seeded matches, and writes all that the library produces to a folder: every packet, saves, a recording, a film
// and the fingerprints. The folders of any two platforms must be the same to the byte.
#include <chrono>
#include <cstdint>
#include <deque>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/recording.h>
#include <replicate/simulator.h>

#include "game.h"
#include "sim/film/recording.h"

namespace transcript {
namespace {

using namespace std::chrono_literals;

void require(const rep::Error& error) {
  if (error) throw std::runtime_error(error.message());
}

// A client behind a bad link, on which each packet is written down as it is sent.
struct Player {
  Player(const std::string& path, const rep::ClientConfig& config, const rep::LinkConditions& conditions,
         std::uint64_t seed)
      : packets(path, std::ios::binary), link(conditions, seed), client(net::schema(), config), random(seed) {
    link.set_filter([this](const rep::SimulatedPacket& packet) {
      packets << fmt::format("{} {} {} {:02x}\n", packet.time.count(),
                             packet.direction == rep::Direction::ToHost ? "up" : "down",
                             static_cast<int>(packet.traffic), fmt::join(packet.bytes, ""));
      return rep::PacketFate{};
    });
  }

  std::ofstream packets;
  rep::SimulatedLink link;
  rep::Client client;
  Random random;
};

void write_match(const std::string& folder) {
  rep::Host host(net::schema(), {.budget = 900});
  Game game(host.world());
  rep::Recorder recorder;
  require(recorder.start(host.world(), {.path = folder + "/match.recording"}));

  std::deque<Player> players;
  const auto join = [&](const char* name, const rep::ClientConfig& config, const rep::LinkConditions& conditions) {
    Player& player = players.emplace_back(folder + "/" + name + ".packets", config, conditions, players.size() + 1);
    player.client.connect(player.link.to(host.local()));
  };
  const rep::LinkConditions lossy{.latency = 40ms, .jitter = 30ms, .loss = 0.1, .duplicates = 0.02};
  join("lossy", {}, lossy);
  join("congested", {}, {.latency = 25ms, .bandwidth = 12'000});
  join("level-1", {.wire_level = 1}, lossy);
  join("tables", {.encoding = rep::Encoding::Tables}, lossy);

  for (rep::Time now = 0s; now < 15s; now += 20ms) {
    host.receive(now);
    for (const rep::Step step : host.steps()) game.step(step);
    host.flush();
    for (Player& player : players) play(player.client, now, player.random);
    if (now % 5s == 4s) require(host.world().save().write(fmt::format("{}/{}.save", folder, now / 1s)));
  }
  require(recorder.close());
  for (const Player& player : players) {
    if (!player.client.ready()) throw std::runtime_error("a client is not in the match at its end");
  }
}

void write_all(const std::string& folder) {
  write_match(folder);
  films::record(folder + "/ring.film", {.last_ticks = {300, 200, 300}});
  std::ofstream(folder + "/fingerprints.txt", std::ios::binary)
      << fmt::format("{:016x}\n{:016x}\n", net::schema().fingerprint(), films::net::schema().fingerprint());
}

}  // namespace
}  // namespace transcript

int main(int count, char** words) try {
  if (count != 2) throw std::invalid_argument("usage: transcript FOLDER");
  transcript::write_all(words[1]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
