// The property test of saves. A game of random calls is saved at random moments, within steps and between them. Each
// save is loaded into a new host, and both play on with the same calls. They must keep the same objects in the same
// order, and give out the same ids.
#include <map>
#include <sstream>

#include <replicate/inspect.h>

#include "sample.h"
#include "sim/property/seeds.h"
#include "support/random.h"

namespace saves {
namespace {

const std::vector<std::string> kUsers{"ada", "bob", "cy"};

// Each choice follows from a seed and from what the world says, so a difference between two worlds spreads.
class RandomGame {
 public:
  explicit RandomGame(rep::Tick first_tick) : match({.first_tick = first_tick, .keep_owned = true}) {}
  // Carries on from a save of `original`, whose players connect again.
  RandomGame(const Bytes& save, const RandomGame& original) : match(save, {.keep_owned = true}) {
    for (const auto& [user, connection] : original.players) players[user] = match.join(user);
  }

  void admit(std::uint64_t seed) {
    random_ = support::BenchRandom(seed);
    const std::string& user = random_.pick(kUsers);
    if (!players.contains(user) && random_.chance(0.5)) players[user] = match.join(user);
  }

  void play(std::uint64_t seed) {
    random_ = support::BenchRandom(seed);
    ids_.assign(1, {});
    for (const rep::AnyId id : world_.all()) ids_.push_back(id);
    if (random_.chance(0.02)) flood_or_ebb();
    for (std::uint32_t left = random_.below(12); left > 0; --left) {
      random_.chance(0.55) ? change_objects() : change_rules();
    }
  }

  Match match;
  std::map<std::string, rep::Connection> players;
  std::vector<rep::AnyId> spawned;

 private:
  // No place is in the margin of a view radius, where what is seen depends on the past.
  Vec2 place() { return {10.0F * static_cast<float>(random_.below(5)) + random_.between(0, 0.01F), 0}; }
  rep::Connection player() {
    const auto found = players.find(random_.pick(kUsers));
    return found != players.end() ? found->second : rep::Connection();
  }
  rep::AnyId object() { return random_.pick(ids_); }

  // So many objects use more pages of the store, and the indices that are reused from the lowest up.
  void flood_or_ebb() {
    if (world_.count<Plan>() < 1000) {
      for (int i = 0; i < 1600; ++i) spawned.push_back(world_.spawn(Plan{}));
      return;
    }
    const double share = random_.one_of({0.5, 1.0});
    for (const auto& [id, plan] : world_.all<Plan>()) {
      if (random_.chance(share)) world_.destroy(id);
    }
  }

  rep::AnyId spawn() {
    const rep::SpawnOptions options{.owner = random_.chance(0.5) ? player() : rep::Connection()};
    switch (random_.below(5)) {
      case 0:
        return world_.spawn(random_.chance(0.5) ? sample_hero() : Hero{.at = place()}, options);
      case 1:
        return world_.spawn(Rock{.at = place()}, options);
      case 2:
        return world_.spawn(Flag{.score = random_.byte()}, options);
      default:
        return world_.spawn(Lamp{.at = place(), .holder = object()}, options);
    }
  }

  void edit(Hero& hero) {
    hero.at = place();
    hero.secret += random_.between(0, 1);
    hero.health = random_.byte();
    hero.rival = object();
    hero.items[random_.below(3)].contents[random_.below(200)].seed = random_.bits();
    hero.items.erase(random_.below(4));
    hero.notes.push_back(std::to_string(random_.bits()));
    hero.shape = random_.chance(0.5) ? Shape(Spell{.level = random_.byte()}) : Shape();
    hero.luck = random_.chance(0.5) ? rep::Optional(random_.between(0, 1)) : std::nullopt;
  }

  void change_objects() {
    if (random_.chance(0.35)) {
      spawned.push_back(ids_.emplace_back(spawn()));
    } else if (random_.chance(0.3)) {
      world_.destroy(object());
    } else if (const rep::AnyId id = object(); Hero* hero = world_.edit(rep::Id<Hero>{id.bits})) {
      edit(*hero);
    } else if (Lamp* lamp = world_.edit(rep::Id<Lamp>{id.bits})) {
      lamp->holder = object();
    }
  }

  void change_rules() {
    const rep::AnyId id = object();
    const rep::Connection connection = player();
    const rep::Team team{random_.below(3)};
    const rep::Space space{random_.below(3)};
    const float priority = random_.between(0, 4);
    const bool show = random_.chance(0.5);
    const std::vector<std::function<void()>> calls{
        [&] { world_.set_owner(id, connection); },
        [&] { world_.set_team(id, team); },
        [&] { world_.set_team(connection, team); },
        [&] { world_.set_space(id, show ? space : rep::all_spaces); },
        [&] { world_.travel(connection, space); },
        [&] { show ? world_.show(id) : world_.hide(id); },
        [&] { show ? world_.show(id, team) : world_.hide(id, team); },
        [&] { show ? world_.show(id, connection) : world_.hide(id, connection); },
        [&] { show ? world_.set_priority(id, priority) : world_.set_priority(id, connection, priority); },
        [&] { world_.set_view_radius(id, 25); },
        [&] { world_.set_save_data(Bytes(random_.below(4), random_.byte())); },
        [&] {
          if (!show) return;
          world_.kick(connection, "goodbye");
          std::erase_if(players, [&](const auto& each) { return each.second == connection; });
        }};
    random_.pick(calls)();
  }

  rep::World world_ = match.world;
  support::BenchRandom random_{0};
  std::vector<rep::AnyId> ids_;  // The first is null.
};

// Everything that the game can ask of a world, but the objects' values.
std::string describe(const RandomGame& game) {
  const rep::World world = game.match.world;
  std::ostringstream out;
  out << "tick " << world.tick() << ", data";
  for (const int byte : world.save_data()) out << ' ' << byte;
  out << '\n';
  for (const rep::AnyId id : world.all()) {
    out << std::hex << id.bits << ": space " << world.space(id).id << ", team " << world.team(id).id << ", user "
        << world.user(id) << '\n';
  }
  for (const auto& [user, connection] : game.players) {
    out << user << ": space " << world.space(connection).id << ", team " << world.team(connection).id << ", owns";
    for (const rep::AnyId id : world.owned(connection)) out << ' ' << id.bits;
    out << '\n';
  }
  return out.str();
}

std::string describe_sight(const RandomGame& game) {
  const rep::World world = game.match.world;
  std::ostringstream out;
  for (const auto& [user, connection] : game.players) {
    for (const rep::AnyId id : world.all()) {
      if (world.find(rep::Id<Plan>{id.bits}) != nullptr) continue;
      const rep::Explanation seen = rep::Inspector(world).explain(connection, id).value();
      out << user << ' ' << std::hex << id.bits << ": " << seen.in_view << ' ' << seen.why << ' ' << seen.decided_by
          << ' ' << seen.object_priority << ' ' << seen.connection_priority << '\n';
    }
  }
  return out.str();
}

template <class... T>
void expect_same_values(rep::World original, rep::World loaded) {
  const auto compare = [&](auto objects) {
    for (const auto& [id, value] : objects) {
      ASSERT_TRUE(loaded.alive(id) && *loaded.find(id) == value) << original.json(id) << '\n' << loaded.json(id);
    }
  };
  (compare(original.all<T>()), ...);
}

class CarryOn : public testing::TestWithParam<std::uint64_t> {
 protected:
  // Plays one tick in each game, with calls both before the step and in it.
  void play_tick(std::initializer_list<RandomGame*> games) {
    const std::uint64_t seed = random.bits();
    for (RandomGame* game : games) {
      game->admit(seed);
      if (seed % 4 == 0) game->play(seed + 1);
      game->match.step([&] { game->play(seed + 2); });
    }
  }

  Bytes save_at_a_random_moment() {
    for (std::uint32_t ticks = random.below(20); ticks > 0; --ticks) play_tick({&original});
    Bytes save;
    const auto play_and_save = [&] {
      if (random.chance(0.8)) original.play(random.bits());
      save = original.match.save();
    };
    random.chance(0.5) ? play_and_save() : original.match.step(play_and_save);
    return save;
  }

  support::TestRandom random{GetParam()};
  // The host frees its unused pages in tick 256, which changes their next ids.
  RandomGame original{100 + random.below(150)};
};

TEST_P(CarryOn, ALoadedWorldPlaysOnAsTheSavedOneDoes) {
  for (int round = 0; round < 5; ++round) {
    RandomGame loaded(save_at_a_random_moment(), original);
    original.spawned.clear();
    for (int tick = 0; tick < 12; ++tick) {
      play_tick({&original, &loaded});
      ASSERT_EQ(loaded.spawned, original.spawned) << "in round " << round;
      ASSERT_EQ(describe(loaded), describe(original)) << "in round " << round;
      ASSERT_NO_FATAL_FAILURE((expect_same_values<Hero, Rock, Lamp, Flag>(original.match.world, loaded.match.world)));
    }
    for (RandomGame* game : {&original, &loaded}) game->match.steps(12);
    ASSERT_EQ(describe_sight(loaded), describe_sight(original)) << "in round " << round;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, CarryOn, property::chosen_seeds(16));

}  // namespace
}  // namespace saves
