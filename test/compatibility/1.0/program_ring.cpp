// Rings in one process, and a film.
#include <cmath>
#include <map>

#include <replicate/ring.h>
#include <replicate/udp.h>

#include "program.h"

namespace frozen {
namespace {

int count_turns(rep::Ring<net::Helm>& ring) {
  int steered = 0;
  for (rep::Time now{}; now < 10s && ring.state() != rep::RingState::Ended; now += kFrame) {
    ring.receive(now);
    for (const rep::Turn<net::Helm> turn : ring.turns()) {
      steered += static_cast<int>(turn.has(0) && turn.inputs[0].beat == 3);
      ring.set_hash(turn.tick);
      if (turn.tick == 20) ring.finish();
    }
    ring.flush();
  }
  while (const auto notice = ring.poll()) EXPECT(!notice->error && notice->kind != rep::RingNotice::Kind::Desync);
  return steered;
}

}  // namespace

void use_film(const std::string& film) {
  rep::Ring<net::Helm> ring(net::schema(), {.match_key = "shared", .timeout = 2s});
  EXPECT(!ring.record(film));
  ring.play_alone({.tick_rate = 10, .seed = 42});
  ring.set_input(helm_for(3));
  const int steered = count_turns(ring);
  EXPECT(steered > 10 && ring.stats().complete >= 20);

  rep::Ring<net::Helm> replay(net::schema());
  EXPECT(!replay.play_film(film));
  replay.set_speed(INFINITY);
  EXPECT(count_turns(replay) == steered && replay.match().setup.seed == 42);
}

void use_rings() {
  EXPECT(!rep::RingConfig{}.check() && rep::RingConfig{.timeout = -1s}.check().code() == rep::Code::Invalid);
  rep::Ring<net::Helm> lonely(net::schema());
  EXPECT(!lonely.listen("127.0.0.1:0") && lonely.address().starts_with("127.0.0.1:"));

  const std::vector<std::string> addresses{"first", "second"};
  std::map<std::string, rep::Endpoint> endpoints;
  const rep::RingConfig config{.dial = [&](std::string_view address) { return endpoints.at(std::string(address)); }};
  std::vector<rep::Ring<net::Helm>> rings;
  for (std::uint32_t player = 0; player < addresses.size(); ++player) {
    rep::Ring<net::Helm>& ring = rings.emplace_back(net::schema(), config);
    endpoints.emplace(addresses[player], ring.local(addresses[player]));
    ring.meet(player, addresses, {.seed = 7 + player});
  }
  rep::Ring<net::Helm> late(net::schema(), config);
  EXPECT(!late.listen(rep::udp("127.0.0.1:0")));
  late.join("first");
  rings.push_back(std::move(late));
  for (rep::Time now{}; now < 2s; now += kFrame) {
    for (rep::Ring<net::Helm>& ring : rings) {
      ring.receive(now);
      ring.flush();
    }
  }
  EXPECT(rings[1].state() == rep::RingState::Playing && rings[1].match().setup.seed == 7);
  EXPECT(rings[2].state() == rep::RingState::Ended && rings[2].poll().value().error);
}

}  // namespace frozen
