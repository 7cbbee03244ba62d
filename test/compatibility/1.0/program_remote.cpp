// A host and a client as they are deployed, and the inspector.
#include <replicate/encryption.h>
#include <replicate/inspect.h>
#include <replicate/simulator.h>
#include <replicate/thread_pool.h>
#include <replicate/token.h>
#include <replicate/udp.h>
#include <replicate/virtual_clock.h>

#include "program.h"
#include "tape.h"

namespace frozen {
namespace {

void use_world(rep::World world, rep::Connection guest) {
  const rep::Id<net::Buoy> buoy = world.spawn(net::Buoy{.heading = 90}, {.team = {2}, .group = 1});
  world.set_owner(buoy, guest);
  world.set_priority(buoy, 2);
  world.set_view_radius(buoy, 10);
  world.hide(buoy, rep::Team{2});
  world.show(buoy, guest);
  world.reset_visibility(buoy);
  EXPECT(world.owner(buoy) == guest && world.team(buoy) == rep::Team{2} && world.find(buoy)->heading == 90);
  EXPECT(world.count<net::Buoy>() == 5 && world.connections() == std::vector{guest});
  EXPECT(world.identity(guest).user == "pilot" && world.stats(guest).value().relevant > 5);
  EXPECT(world.destroy(buoy) && !world.alive(buoy));
}

void use_inspector(const rep::Inspector& inspector, rep::Connection guest, rep::AnyId boat) {
  EXPECT(inspector.explain(guest, boat).value().why == REP_RELEVANCE_OWNER);
  EXPECT(inspector.details(guest).value().encoding == REP_ENCODING_PACKED);
  EXPECT(inspector.viewpoints(guest).at(0).radius == 80);
  EXPECT(inspector.objects().size() > inspector.view(guest).size() && inspector.view(guest).size() > 5);
  EXPECT(inspector.metering() && !inspector.costs(guest).empty() && inspector.axes() == rep::Axes::XYZ);
  EXPECT(inspector.cell_size(rep::Traits<net::Buoy>::type) > 0);
  EXPECT(inspector.cell_size(rep::Traits<net::Sample>::type) == 0);
}

}  // namespace

// Encrypted, with a token, on workers, over a transport of its own and a slow link.
void use_remote_client(const std::string& folder) {
  rep::SecretKey key{};
  rep::PublicKey pin{};
  EXPECT(!rep::parse_key(read(folder + "/server.key"), key) && !rep::parse_key(read(folder + "/server.pub"), pin));
  EXPECT(rep::key_text(rep::public_key(key)) == rep::key_text(pin));
  EXPECT(rep::key_text(rep::generate_key()) != rep::key_text(key));
  EXPECT(rep::key_text(rep::public_key(rep::udp("127.0.0.1:0", {.key = key})).value()) == rep::key_text(pin));
  std::string token;
  EXPECT(!rep::mint_token(read(folder + "/token.key"), {.user = "pilot", .audience = "port"}, token));
  EXPECT(rep::split_tokens(token + "\n").at(0) == token && !rep::make_token_keys().public_key.empty());

  Tape tape;
  rep::ThreadPool pool(2);
  rep::HostConfig config = Harbour::config;
  config.executor = pool.executor();
  config.limits = {.open_messages = 16};
  rep::Host host(net::schema(), config);
  EXPECT(!host.require_tokens({.public_key = read(folder + "/token.key.pub"), .audience = "port"}));
  EXPECT(!host.listen(rep::encrypted(tape.endpoint("host"), {.key = key})));
  Harbour harbour(host.world());
  rep::Inspector inspector(host.world());
  inspector.set_metering(true);

  rep::SimulatedLink link({.latency = 10ms, .duplicates = 0.1}, 7);
  int packets = 0;
  link.set_filter([&](const rep::SimulatedPacket& packet) {
    return rep::PacketFate{.drop = ++packets % 20 == 0 && packet.traffic == rep::Traffic::State};
  });
  Sailor sailor(link.to(rep::encrypted(tape.endpoint("host"), {.server_key = pin})), rep::Encoding::Packed);
  rep::Client& client = sailor.client;
  client.set_token(token);
  client.set_smoothing({});
  rep::VirtualClock clock(500ms);
  const auto play_until = [&](rep::Time end) {
    for (; clock.now() < end; clock.advance(kFrame)) {
      tape.now = clock.now();
      run_frame(host, harbour, clock.now());
      sailor.run_frame(clock.now());
    }
  };

  play_until(8s);
  EXPECT(client.ready() && client.progress() == 1 && client.connection() == harbour.guest && client.tick_rate() == 10);
  EXPECT(packets > 50 && client.stats().bytes_in > 5000 && client.shown_time() < client.host_time());
  rep::Id<net::Boat> own;
  for (auto [id, boat] : client.predicted<net::Boat>()) own = id;
  EXPECT(client.owns(own) && client.shown(own)->cargo == 2 && client.latest(own)->luck == 0);
  for (auto [id, sample] : host.world().all<net::Sample>()) EXPECT(client.json(id) == host.world().json(id));
  use_inspector(inspector, harbour.guest, own);
  use_world(host.world(), harbour.guest);
  play_until(15s);
  EXPECT(host.closed() && sailor.notes.lines.contains("disconnected 12"));
}

}  // namespace frozen
