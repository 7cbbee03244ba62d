#include "sim/scenario/scenario.h"

#include <cstdlib>
#include <numeric>
#include <random>

#include "sim/scenario/allocations.h"

namespace scenario {

std::uint32_t wire_level() {
  const char* level = std::getenv("WIRE_LEVEL");  // NOLINT(concurrency-mt-unsafe): nothing sets a variable.
  return level != nullptr ? static_cast<std::uint32_t>(std::stoi(level)) : 2;
}

Verdict Game::on(rep::From<Poke> poke) {
  pokes.push_back(poke->n);
  return on_poke ? on_poke(poke) : rep::accept;
}

Verdict Game::on(rep::From<Order> order) {
  orders.push_back(order->n);
  return on_order ? on_order(order) : rep::accept;
}

void Game::on(const rep::Left& notice) {
  EXPECT_TRUE(left.emplace(notice.connection, notice.error).second) << "a connection left twice";
  if (on_left) on_left(notice.connection);
}

void Scenario::start(rep::HostConfig config) {
  config.log = {[](void* lines, rep_log_level level, const char* line) {
                  if (level != REP_LOG_INFO) static_cast<std::vector<std::string>*>(lines)->emplace_back(line);
                },
                &warnings};
  host = std::make_unique<rep::Host>(schema(), config);
  world = host->world();
  rules_ = {};
  rules_.axes = config.axes;
  game = {};
  game.on_joined = [this](rep::Connection who) { look(who, {}); };
}

Peer& Scenario::add(const rep::LinkConditions& conditions, rep::ClientConfig config, const rep::Schema& its_schema) {
  config.encoding = GetParam();
  if (config.wire_level == 0) config.wire_level = usual_level;
  return peers.emplace_back(its_schema, config, conditions, peers.size() + 1);
}

void Scenario::connect(Peer& peer, const Hello& hello) {
  peer.may_be_out = false;
  peer.client.connect(peer.link.to(host->local()), hello);
}

Peer& Scenario::join(const rep::LinkConditions& conditions) { return join_as(GetParam(), conditions); }

Peer& Scenario::join_unsmoothed() {
  Peer& peer = join();
  peer.client.set_smoothing({.interpolation = false});
  return peer;
}

Peer& Scenario::join_as(rep::Encoding encoding, const rep::LinkConditions& conditions) {
  const rep::ClientConfig config{.encoding = encoding, .wire_level = usual_level};
  Peer& peer = peers.emplace_back(schema(), config, conditions, peers.size() + 1);
  if (encoding == rep::Encoding::InPlace) {
    peer.client.connect(host->local());
  } else {
    connect(peer);
  }
  run_until([&] { return peer.client.ready(); });
  return peer;
}

Peer& Scenario::join_at(std::uint32_t level, const rep::LinkConditions& conditions) {
  Peer& peer = add(conditions, {.wire_level = level});
  connect(peer);
  run_until([&] { return peer.client.ready(); });
  return peer;
}

void Scenario::tick(const Action& step) {
  const std::size_t before = allocations();
  clock_.advance(kTick);
  if (!host_stalled) {
    host->receive(clock_.now());
    for ([[maybe_unused]] const rep::Step due : host->steps()) {
      dispatch(world, game);
      if (step) step();
    }
    host->flush();
  }
  host_allocations += allocations() - before;
  for (Peer& peer : peers) peer.run_frame(clock_.now());
}

void Scenario::run(int ticks, const Action& step) {
  for (int i = 0; i < ticks; ++i) tick(step);
}

int Scenario::run_until(const std::function<bool()>& done, int most, const Action& step) {
  int ticks = 0;
  for (; ticks < most && !done(); ++ticks) tick(step);
  EXPECT_TRUE(done()) << "still waiting after " << most << " ticks";
  return ticks;
}

std::string Scenario::difference() const {
  for (const Peer& peer : peers) {
    const std::string name = "connection " + std::to_string(peer.id().id) + ": ";
    if (peer.client.state() == rep::ClientState::Disconnected) {
      if (!peer.may_be_out) return name + "ended: " + peer.ended.message();
      if (peer.client.stats().objects != 0) return name + "holds objects after its end";
    } else if (!peer.client.ready()) {
      return name + "is not ready";
    } else if (const std::string found = first_difference(world, rules_, peer); !found.empty()) {
      return name + found;
    }
  }
  return {};
}

void Scenario::settle() {
  for (Peer& peer : peers) {
    peer.link.set({});
    peer.link.set_filter({});
  }
  // The first run lets whatever is on its way arrive and do its harm.
  run(kSecond);
  for (int seconds = 0; seconds < 60 && !difference().empty(); ++seconds) run(kSecond);
  EXPECT_EQ(difference(), "");
}

void Scenario::TearDown() {
  // The handlers may refer to the test's local variables, which are gone by now.
  game.on_hello = {};
  game.on_poke = {};
  game.on_order = {};
  game.on_left = {};
  for (Peer& peer : peers) {
    peer.steer = {};
    peer.on_thing_changed = {};
    peer.on_wide_changed = {};
  }
  settle();
}

void Scenario::expect_ended(Peer& peer, rep::Code code, const std::string& reason) {
  peer.may_be_out = true;
  tick();
  run_until([&] { return peer.client.state() == rep::ClientState::Disconnected; }, 15 * kSecond);
  EXPECT_EQ(peer.ended.code(), code) << peer.ended.message();
  EXPECT_THAT(peer.ended.message(), HasSubstr(reason));
}

void Scenario::set_shown(rep::AnyId id, bool shown, const Peer* peer) {
  rules_.shown[{id, peer != nullptr ? peer->id() : rep::Connection{}}] = shown;
  if (peer == nullptr) return shown ? world.show(id) : world.hide(id);
  return shown ? world.show(id, peer->id()) : world.hide(id, peer->id());
}

void Scenario::reset_visibility(rep::AnyId id, const Peer* peer) {
  rules_.shown.erase({id, peer != nullptr ? peer->id() : rep::Connection{}});
  return peer != nullptr ? world.reset_visibility(id, peer->id()) : world.reset_visibility(id);
}

void Scenario::look(rep::Connection who, Vec3 from, float radius, std::uint32_t index) {
  const rep::Viewpoint camera{{from.x, from.y, from.z}, radius};
  rules_.cameras[{who, index}] = camera;
  world.set_viewpoint(who, camera, index);
}

Id<Player> Scenario::spawn_avatar(const Peer& owner, Vec3 at, float view_radius) {
  const Id<Player> id = world.spawn(Player{.at = at}, {.owner = owner.id(), .view_radius = view_radius});
  rules_.view_radii[id] = view_radius;
  return id;
}

std::vector<Id<Thing>> Scenario::spawn_things(int count) {
  std::vector<Id<Thing>> ids(count);
  for (int i = 0; i < count; ++i) ids[i] = world.spawn(Thing{.at = {static_cast<float>(i % 50), 0, 0}});
  return ids;
}

Bytes noise(std::size_t size, std::uint32_t seed) {
  std::mt19937 random(seed);
  Bytes bytes(size);
  for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
  return bytes;
}

std::vector<int> first_numbers(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::vector<int> numbers_of(const std::vector<Heard>& news) {
  std::vector<int> numbers(news.size());
  std::ranges::transform(news, numbers.begin(), &Heard::n);
  return numbers;
}

std::string name_of(const testing::TestParamInfo<rep::Encoding>& info) {
  return info.param == rep::Encoding::Packed ? "Packed" : "Tables";
}

}  // namespace scenario
