// A host and a client in one process: notices, prediction, and the ways in which a connection ends.
#include <replicate/simulator.h>
#include <replicate/udp.h>

#include "program.h"

namespace frozen {
namespace {

struct Keeper {
  static rep::VerdictFor<net::Hail> on(rep::From<net::Hail> /*hail*/) { return rep::accept; }
  static rep::VerdictFor<net::Load> on(rep::From<net::Load> /*load*/) { return rep::refuse(net::Why::Busy); }
  rep::VerdictFor<net::Ping> on(rep::From<net::Ping> ping) {
    world.spawn(ping, net::Lamp{.watts = 5});
    return rep::accept;
  }
  rep::VerdictFor<net::Shot> on(rep::From<net::Shot> shot) {
    if (world.rewind(shot, rep::Id<net::Buoy>{shot->target.bits}) == nullptr) return rep::refuse();
    return rep::accept;
  }
  void on(rep::Joined joined) {
    guest = joined.connection;
    world.spawn(net::Boat{}, {.owner = guest, .view_radius = 80});
  }
  void on(rep::Loaded loaded) { has_loaded = loaded.connection == guest; }
  void on(const rep::Left& left) { ended = left.error.code(); }

  rep::World world;
  rep::Connection guest = {};
  bool has_loaded = false;
  rep::Code ended = rep::Code::Ok;
};

struct Visitor {
  void on(const net::Splash& /*splash*/) {}
  void on(const net::Report& /*report*/) {}
  void on(const rep::Changed<net::Buoy>& /*buoy*/) {}
  void on(const rep::Appeared<net::Boat>& appeared) { boat = appeared.id; }
  void on(const rep::Rebound<net::Lamp>& lamp) { unbound = lamp.present ? rep::AnyId{} : lamp.target; }
  void on(const rep::Vanished<net::Lamp>& lamp) { matched = matched || lamp.cause == rep::VanishCause::Matched; }
  void on(const rep::Outcome<net::Shot>& outcome) { hit = outcome.accepted(); }
  void on(const rep::Interrupted& interrupted) { ended = interrupted.error; }
  void on(const rep::Disconnected& disconnected) { ended = disconnected.error; }

  rep::Id<net::Boat> boat;
  rep::AnyId unbound;
  bool matched = false;
  bool hit = false;
  rep::Error ended;
};

struct Visit {
  void play_a_second() {
    for (const rep::Time end = now + 1s; now < end; now += kFrame) {
      host.receive(now);
      for ([[maybe_unused]] const rep::Step step : host.steps()) net::dispatch(world, keeper);
      host.flush();
      client.receive(now);
      net::dispatch(client, visitor);
      for ([[maybe_unused]] const rep::Step step : client.steps()) continue;
      client.flush();
    }
  }
  void join() {
    client.connect(link.to(host.local()), net::Hail{});
    play_a_second();
  }

  rep::Host host{net::schema()};
  rep::World world = host.world();
  rep::SimulatedLink link{{.latency = 20ms}};
  rep::Client client{net::schema()};
  Keeper keeper{world};
  Visitor visitor;
  rep::Time now = {};
};

void play(Visit& visit) {
  auto& [host, world, link, client, keeper, visitor, now] = visit;
  const rep::Id<net::Buoy> buoy = world.spawn(net::Buoy{});
  const rep::Id<net::Lamp> lamp = world.spawn(net::Lamp{.on = buoy});
  world.set_group(buoy, 1);
  world.set_team(lamp, rep::Team{3});
  visit.join();
  EXPECT(keeper.has_loaded && client.holds(buoy) && world.sees(keeper.guest, buoy) && !client.interrupted());
  EXPECT(client.tick() > 0 && client.tick() <= world.tick() && host.next_step_time() > now - 2 * kFrame);

  world.set_team(keeper.guest, rep::Team{3});
  world.set_budget(keeper.guest, 500);
  world.set_owner(lamp, keeper.guest);
  world.set_priority(lamp, keeper.guest, 2);
  client.set_input(visitor.boat, helm_for(3));
  const rep::Id<net::Lamp> stand_in = client.predict_spawn(client.send(net::Ping{}), net::Lamp{.watts = 5});
  EXPECT(client.shown(stand_in)->watts == 5);
  client.send(net::Shot{.target = buoy});
  visit.play_a_second();
  EXPECT(client.input(visitor.boat).beat == 3 && world.input(visitor.boat).beat == 3);
  EXPECT(visitor.matched && visitor.hit);
  EXPECT(world.team(keeper.guest) == world.team(lamp) && world.stats(keeper.guest).value().budget <= 500);

  world.hide(buoy);
  visit.play_a_second();
  EXPECT(visitor.unbound == buoy && link.stats(rep::Direction::ToClient).delivered > 10);
}

void part(Visit& visit) {
  auto& [host, world, link, client, keeper, visitor, now] = visit;
  client.disconnect();
  visit.play_a_second();
  EXPECT(keeper.ended == rep::Code::Left && client.state() == rep::ClientState::Disconnected);

  host.refuse_joins("later");
  visit.join();
  EXPECT(!client.ready() && visitor.ended.message().find("later") != std::string::npos);
  host.allow_joins();
  visit.join();
  world.kick(keeper.guest, "out");
  visit.play_a_second();
  EXPECT(keeper.ended == rep::Code::Kicked && visitor.ended.code() == rep::Code::Kicked);

  visit.join();
  link.inject(rep::Direction::ToHost, rep::Traffic::Reliable, std::vector<std::uint8_t>{1, 2, 3});
  visit.play_a_second();
  EXPECT(keeper.ended == rep::Code::BadPacket && host.stats().bad_packets == 1 && host.stats().joined == 3);
}

}  // namespace

void use_local_client() {
  EXPECT(!rep::HostConfig{}.check() && rep::HostConfig{.tick_rate = 1000000}.check().code() == rep::Code::Invalid);
  EXPECT(!rep::ClientConfig{}.check() && rep::ClientConfig{.timeout = -1s}.check().code() == rep::Code::Invalid);
  Visit visit;
  play(visit);
  part(visit);
  EXPECT(!visit.host.listen(rep::udp("127.0.0.1:0")) && visit.host.address().starts_with("127.0.0.1:"));
}

}  // namespace frozen
