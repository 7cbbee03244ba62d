// program FOLDER FILM: uses much of the C++ API, with the keys in FOLDER. FILM is a file that it may write.
#include <cmath>
#include <fstream>

#include <replicate/encryption.h>
#include <replicate/inspect.h>
#include <replicate/ring.h>
#include <replicate/simulator.h>
#include <replicate/thread_pool.h>
#include <replicate/token.h>
#include <replicate/udp.h>
#include <replicate/virtual_clock.h>

#include "tape.h"

#define EXPECT(condition) frozen::expect(static_cast<bool>(condition), #condition)

namespace frozen {
namespace {

void expect(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(std::string("expected ") + what);
}

std::string read(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

void use_schemas(const std::string& folder) {
  rep::Schema schema;
  EXPECT(!schema.load({folder + "/game.fbs"}));
  EXPECT(schema.fingerprint() == net::schema().fingerprint());
  EXPECT(schema.types().size() == 11 && schema.hello()->type == rep::Traits<net::Hail>::type);
  const rep::TypeInfo buoy = schema.find("Buoy").value();
  EXPECT(buoy.type == rep::Traits<net::Buoy>::type && schema.fields(buoy).size() == 3);
  EXPECT(rep::variables(buoy.layout).at(3).bits == 10);

  rep::Value value(schema, buoy.type);
  EXPECT(!value.parse(R"({"lit":true})") && static_cast<const net::Buoy*>(value.data())->lit);
  EXPECT(rep::rounded(net::Helm{.rudder = 0.3F}).rudder == 0.25F);

  EXPECT(schema.parse("table").code() == rep::Code::BadSchema);
  EXPECT(!schema.parse(R"(include "replicate.fbs"; namespace cubes; table Player (event) {})"));
  EXPECT(schema.find("cubes.Player").value().type == 0x146fe3e0);
  EXPECT(rep::version().starts_with("1."));
}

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
}

// Encrypted, with a token, on workers, over a transport of its own and a slow link.
void use_host_and_client(const std::string& folder) {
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

void use_ring(const std::string& film) {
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

}  // namespace
}  // namespace frozen

int main(int count, char** words) {
  if (count != 3) return 2;
  frozen::use_schemas(words[1]);
  frozen::use_host_and_client(words[1]);
  frozen::use_ring(words[2]);
}
