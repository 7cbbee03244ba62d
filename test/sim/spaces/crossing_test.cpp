// Nothing crosses between spaces. Each seed is a random match over lossy links, in which objects move, change space and
// parent, and players travel. Player checks every frame and notice. This file keeps its own account of where everything
// is, and checks by it who got each message and what each client holds in the end.
#include <cmath>

#include "sim/property/seeds.h"
#include "sim/spaces/match.h"
#include "support/random.h"

namespace spaces {
namespace {

constexpr float kFurthest = 60;  // Of any coordinate, but for the riders' in the world.
constexpr std::size_t kMostObjects = 70;
constexpr std::array kSpaces{rep::Space{}, kCave, kCrypt, rep::Space{4'000'000'000}};

struct Known {
  rep::Space space;
  rep::Connection owner;
  rep::AnyId parent;  // As its field names it. It is always an older object, so there are no loops.
  rep::AnyId linked;  // The parent that it had when the last step ended.
};

struct Visit {
  rep::Space space;
  std::set<std::uint32_t> allowed;  // The messages that it may get.
  std::set<std::uint32_t> direct;   // The events that it must get.
  std::set<std::uint32_t> local;    // Those that it must get unless it travels on.
};

class RandomMatch : public Match {
 public:
  explicit RandomMatch(std::uint64_t seed) : random_(seed) {
    link_seed = 100 * seed;
    start({.budget = random_.one_of({300U, 1200U, 1200U}),
           .send_rate = random_.one_of({0U, 0U, 15U, 10U}),
           .grace = 60s});
    for (const Wire& wire :
         {Wire{}, Wire{rep::Encoding::Tables}, Wire{rep::Encoding::InPlace}, Wire{.old_schema = true},
          Wire{random_.one_of({rep::Encoding::Packed, rep::Encoding::Tables}), 1}}) {
      const rep::Space space = random_.pick(kSpaces);
      Player& player = join(wire, {}, space);
      world.set_team(player.id(), {1});
      visits_[player.id()].space = space;
    }
  }

  void play() {
    for (int second = 0; second < 16 && !testing::Test::HasFailure(); ++second) {
      if (second % 4 == 0) change_links();
      run(kSecond, [&] { step(); });
      for (const auto& [id, known] : objects_) EXPECT_EQ(world.space(id), known.space);
    }
    for (Player& player : players) player.link.set({});
    run(12 * kSecond);
    for (const Player& player : players) {
      EXPECT_TRUE(player.client.ready()) << player.ended.message();
      check_messages(player);
      check_objects(player);
    }
  }

 private:
  void change_links() {
    for (Player& player : players) {
      const rep::LinkConditions lossy{.latency = random_.below(120) * 1ms,
                                      .jitter = random_.below(150) * 1ms,
                                      .loss = random_.between(0, 0.25),
                                      .duplicates = 0.1};
      player.link.set(random_.chance(0.1) ? kCut : lossy);
    }
  }

  void step() {
    for (const auto& [id, known] : objects_) wander(id);
    for (int i = 0; i < 3; ++i) act();
    if (random_.chance(0.3) && !objects_.empty()) change_parent();
    for (auto& [id, known] : objects_) {
      if (!objects_.contains(known.parent)) known.parent = {};
      if (std::exchange(known.linked, known.parent) == known.parent || !known.parent) continue;
      if (objects_[known.parent].space != rep::all_spaces) move(id, objects_[known.parent].space);
    }
    for (const auto& [id, known] : objects_) label(id, known.space);
  }

  void act() {
    const double choice = random_.between(0, 1);
    if (choice < 0.015) return travel_somewhere();
    if (choice < 0.35) return send_something();
    if (choice < 0.6 && objects_.size() < kMostObjects) return spawn_something();
    if (choice < 0.85 || objects_.empty()) return;
    const rep::AnyId id = random_.pick(objects_).first;
    if (choice < 0.92) {
      world.destroy(id);
      objects_.erase(id);
      return;
    }
    const rep::Space space = random_.chance(0.1) ? rep::all_spaces : random_.pick(kSpaces);
    world.set_space(id, space);
    move(id, space);
  }

  // Every type with a position has it where Thing does.
  Vec2* position(rep::AnyId id) {
    if (world.find(id.as<Level>()) != nullptr || world.find(id.as<Plan>()) != nullptr) return nullptr;
    return reinterpret_cast<Vec2*>(static_cast<char*>(rep_world_edit(world.handle(), id.bits, 0)) +
                                   offsetof(Thing, at));
  }

  void wander(rep::AnyId id) {
    Vec2* at = position(id);
    if (at == nullptr) return;
    const auto angle = static_cast<float>(world.tick() + 40 * (id.bits % 97)) / 50;
    const float radius = kFurthest * static_cast<float>(id.bits % 7) / 7;
    *at = {radius * std::cos(angle), radius * std::sin(angle)};
  }

  void spawn_something() {
    const rep::Connection owner = random_.chance(0.25) ? random_.pick(players).id() : rep::Connection{};
    rep::SpawnOptions options{.owner = owner, .team = {1}, .group = random_.chance(0.1) ? 1U : 0U};
    if (!owner || random_.chance(0.2)) options.space = random_.pick(kSpaces);
    Level level;
    level.cells.resize(random_.chance(0.2) ? 400 : 1, 0x12345678);
    const std::array<std::function<rep::AnyId()>, 7> spawners{
        [&] { return world.spawn(Thing{}, options); }, [&] { return world.spawn(Bird{}, options); },
        [&] { return world.spawn(Tower{}, options); }, [&] { return world.spawn(Rider{}, options); },
        [&] { return world.spawn(Hero{}, options); },  [&] { return world.spawn(level, options); },
        [&] { return world.spawn(Plan{}, options); }};
    const rep::AnyId id = random_.pick(spawners)();
    objects_[id] = {options.space ? *options.space : visits_[owner].space, owner, {}, {}};
    ages_.push_back(id);
  }

  void change_parent() {
    const std::size_t age = ages_.size() - 1 - random_.below(std::min(ages_.size(), kMostObjects));
    const rep::AnyId id = ages_[age];
    rep::AnyId parent =
        age != 0 && random_.chance(0.8) ? ages_[age - 1 - random_.below(std::min<std::size_t>(age, 20))] : rep::AnyId{};
    if (!objects_.contains(parent) || position(parent) == nullptr) parent = {};
    if (Thing* thing = world.edit(id.as<Thing>())) {
      objects_[id].parent = thing->parent = parent;
    } else if (Rider* rider = world.edit(id.as<Rider>())) {
      objects_[id].parent = rider->parent = parent;
    }
  }

  // The documented rule for an object and its descendants.
  void move(rep::AnyId id, rep::Space space) {
    if (std::exchange(objects_[id].space, space) == space || space == rep::all_spaces) return;
    for (const auto& [child, known] : objects_) {
      if (known.parent == id && known.linked == id) move(child, space);
    }
  }

  void travel_somewhere() {
    const rep::Connection connection = random_.pick(players).id();
    const rep::Space space = random_.pick(kSpaces);
    world.travel(connection, space);
    Visit& visit = visits_[connection];
    if (std::exchange(visit.space, space) == space) return;
    visit.local.clear();
    for (const rep::AnyId id : world.owned(connection)) {
      if (objects_[id].space != rep::all_spaces) move(id, space);
    }
  }

  void send_something() {
    const std::uint32_t n = ++messages_;
    const bool is_event = random_.chance(0.5);
    const rep::Connection addressee = random_.chance(0.2) ? random_.pick(players).id() : rep::Connection{};
    const rep::Space space = addressee || random_.chance(0.1) ? rep::all_spaces : random_.pick(kSpaces);
    const bool to_nearby = !addressee && random_.chance(0.3);
    const rep::Recipients to =
        addressee ? rep::Recipients(addressee) : (to_nearby ? rep::nearby : rep::everyone).in(space);
    const std::vector<std::uint8_t> bytes(random_.chance(0.02) ? 1500 : 0);
    const rep::AnyId about = objects_.empty() ? rep::AnyId{} : random_.pick(objects_).first;
    if (is_event) {
      world.send(to, News{.where = space.id, .n = n, .about = about, .bytes = bytes});
    } else {
      world.send(to, Spark{.where = space.id, .n = n, .bytes = bytes});
    }
    for (auto& [connection, visit] : visits_) {
      if (addressee ? connection != addressee : space != visit.space && space != rep::all_spaces) continue;
      visit.allowed.insert(n);
      if (is_event) (space == rep::all_spaces ? visit.direct : visit.local).insert(n);
    }
  }

  void check_messages(const Player& player) {
    const Visit& visit = visits_[player.id()];
    EXPECT_EQ(std::ranges::adjacent_find(player.news, std::greater_equal()), player.news.end());
    EXPECT_TRUE(std::ranges::includes(visit.allowed, player.news));
    EXPECT_TRUE(std::ranges::includes(visit.allowed, std::set(player.sparks.begin(), player.sparks.end())));
    EXPECT_TRUE(std::ranges::includes(player.news, visit.direct));
    EXPECT_TRUE(std::ranges::includes(player.news, visit.local));
    EXPECT_GT(player.news.size(), 10U);
  }

  // Returns nothing for an object that lies in the margin of the radius, where either is right.
  std::optional<bool> should_see(const Player& player, rep::AnyId id) {
    const Known& known = objects_[id];
    const bool is_tower = world.find(id.as<Tower>()) != nullptr;
    if (known.space != visits_[player.id()].space && known.space != rep::all_spaces) return false;
    if (is_tower && player.wire.old_schema) return false;
    if (known.owner == player.id()) return true;
    if (known.parent) return should_see(player, known.parent);
    const Vec2* at = position(id);
    if (known.space == rep::all_spaces || at == nullptr) return true;
    const float radii = std::hypot(at->x, at->y) / (is_tower ? 200 : kRadius);
    return radii > 0.99F && radii < 1.11F ? std::nullopt : std::optional(radii < 1);
  }

  void check_objects(const Player& player) {
    const std::set<rep::AnyId> shown = player.shown();
    for (const rep::AnyId id : shown) EXPECT_TRUE(objects_.contains(id));
    for (const auto& [id, known] : objects_) {
      const bool held = shown.contains(id);
      EXPECT_EQ(held, should_see(player, id).value_or(held)) << id << " for connection " << player.id().id;
    }
    EXPECT_TRUE(player.wire.level < 2 || player.client.space() == visits_[player.id()].space);
  }

  support::TestRandom random_;
  std::map<rep::AnyId, Known> objects_;
  std::vector<rep::AnyId> ages_;  // Every object that there has been, oldest first.
  std::map<rep::Connection, Visit> visits_;
  std::uint32_t messages_ = 0;
};

class Crossing : public testing::TestWithParam<std::uint64_t> {};

TEST_P(Crossing, NothingCrossesAndNoFrameShowsTwoSpaces) {
  RandomMatch match(GetParam());
  match.play();
  // The checks make allowances, and this shows that those leave enough to check.
  std::size_t checked = 0;
  for (const Player& player : match.players) checked += player.objects_checked;
  EXPECT_GT(checked, 10'000U);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Crossing, property::chosen_seeds(20), testing::PrintToStringParamName());

}  // namespace
}  // namespace spaces
