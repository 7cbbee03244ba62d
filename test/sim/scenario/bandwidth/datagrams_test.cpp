// Both sides keep their unreliable packets to the size of the link's datagrams, and everything still arrives.
#include <replicate/encryption.h>

#include "sim/scenario/scenario.h"
#include "support/memory_transport.h"

namespace scenario {
namespace {

class Datagrams : public Scenario {
 protected:
  // The simulated link is below any encryption, so its filter sees packets as the transport gets them.
  Peer& join_through(std::size_t size, bool encrypt, const rep::LinkConditions& conditions = {}) {
    start({.budget = 6000, .fixed_budget = true, .grace = 20s});
    datagram_size = size;
    const rep::Endpoint wire = support::make_memory_transport([this] { return datagram_size; });
    const auto wrap = [&](const rep::Endpoint& inner) { return encrypt ? rep::encrypted(inner) : inner; };
    EXPECT_FALSE(host->listen(wrap(wire)));
    Peer& peer = add(conditions);
    peer.link.set_filter([this](const rep::SimulatedPacket& packet) {
      std::size_t& most = largest[{packet.direction, packet.traffic}];
      most = std::max(most, packet.bytes.size());
      return rep::PacketFate{};
    });
    peer.client.connect(wrap(peer.link.to(wire)), Hello{});
    run_until([&] { return peer.client.ready(); }, 30 * kSecond);
    return peer;
  }

  // Sends more than a packet of each kind of unreliable traffic in each tick.
  void play(Peer& peer) {
    spawn_things(400);
    const Id<Level> level = world.spawn(Level{});
    for (std::uint32_t cell = 0; cell < 3000; ++cell) world.edit(level)->cells.push_back(cell * 2654435761U);
    run(2 * kSecond, [&] {
      for (const auto [id, thing] : world.edit_all<Thing>()) thing.b = now() * now() * thing.a;
      for (int i = 0; i < 20; ++i) {
        world.send(rep::everyone, Spark{.bytes = noise(60)});
        peer.client.send(Poke{.bytes = noise(60)});
      }
    });
  }

  void expect_full_datagrams(std::size_t size) {
    for (const auto& kind : {std::pair(Direction::ToClient, Traffic::State),
                             {Direction::ToClient, Traffic::Messages},
                             {Direction::ToHost, Traffic::Messages}}) {
      EXPECT_LE(largest[kind], size);
      // Only the packed encoding, from wire level 2, has batches.
      const bool filled = kind.second == Traffic::State || (GetParam() == rep::Encoding::Packed && usual_level >= 2);
      EXPECT_GT(largest[kind], filled ? size - 100 : 0);
    }
  }

  std::size_t datagram_size = 0;
  std::map<std::pair<Direction, Traffic>, std::size_t> largest;
};

WITH_EACH_ENCODING(Datagrams);

TEST_P(Datagrams, PacketsAreFilledToTheirSize) {
  play(join_through(1000, false));
  expect_full_datagrams(1000);
}

TEST_P(Datagrams, EncryptionComesOutOfTheirSize) {
  play(join_through(1000, true));
  expect_full_datagrams(1000);
}

TEST_P(Datagrams, TheLeastSizeWorksOnABadLink) {
  play(join_through(0, true, kBadLink));
  expect_full_datagrams(512);
}

TEST_P(Datagrams, AResumeTakesTheSizeOfTheNewLink) {
  Peer& a = join_through(SIZE_MAX, true);
  play(a);
  expect_full_datagrams(1219);
  a.link.set({.loss = 1});
  datagram_size = 600;
  run_until([&] { return a.client.interrupted(); });
  a.link.set({});
  run_until([&] { return !a.client.interrupted(); });
  largest.clear();
  play(a);
  expect_full_datagrams(600);
}

TEST_P(Datagrams, AnEffectThatIsLargerIsCutAndARequestGoesWhole) {
  usual_level = 2;
  Peer& a = join_through(600, true);
  for (int size = 450; size < 650; ++size) {
    tick([&] { world.send(rep::everyone, Spark{.n = size, .bytes = noise(size)}); });
  }
  a.client.send(Poke{.n = 1, .bytes = noise(10)});
  a.client.send(Poke{.n = 2, .bytes = noise(1000)});
  a.client.send(Poke{.n = 3, .bytes = noise(10)});
  run(kSecond);
  EXPECT_EQ(a.sparks.size(), 200U);
  for (const auto& [size, bytes] : a.spark_bytes) EXPECT_TRUE(bytes == noise(size)) << size;
  EXPECT_LE((largest[{Direction::ToClient, Traffic::Messages}]), 600U);
  EXPECT_THAT(game.pokes, ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace scenario
