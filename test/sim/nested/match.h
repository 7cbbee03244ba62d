// The fixture of the tests of nested tables, unions and maps: a host and two players on virtual time, in each encoding
// and at each wire level.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/simulator.h>
#include <replicate/value.h>

#include "nested.net.h"

namespace nested {

namespace rep = replicate;
using namespace net;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Wire {
  const char* name;
  rep::Encoding encoding;
  std::uint32_t level;

  friend std::ostream& operator<<(std::ostream& out, const Wire& wire) { return out << wire.name; }
};

inline constexpr Wire kPacked1{"Packed1", rep::Encoding::Packed, 1};
inline constexpr Wire kPacked2{"Packed2", rep::Encoding::Packed, 2};
inline constexpr Wire kTables1{"Tables1", rep::Encoding::Tables, 1};
inline constexpr Wire kTables2{"Tables2", rep::Encoding::Tables, 2};

inline void move(Hero& hero, const Move& input, float dt) {
  if (input.stick) hero.motion.at.x += 6 * input.stick->x * dt;
  if (input.buttons.jump) ++hero.motion.jumps;
}

// A jump starts a glide, which climbs by less than half a wire step in each tick.
inline void move(Bird& bird, const Move& input, float dt) {
  if (input.buttons.jump) bird.glide.emplace();
  if (bird.glide) bird.glide->height += 0.1F * dt;
}

struct Player {
  explicit Player(const Wire& wire) : client(schema(), {.encoding = wire.encoding, .wire_level = wire.level}) {}

  void on(rep::Changed<Creature> creature) const {
    if (changed) changed(creature);
  }
  void on(rep::Rebound<Creature> creature) { rebound.push_back(creature.target); }
  void on(rep::Outcome<Trade> outcome) { outcomes.push_back(outcome.status); }
  void on(const rep::Disconnected& notice) { ended = notice.error.message(); }
  void on(const Gift& gift) { gifts.push_back(gift); }

  rep::SimulatedLink link{{.latency = 20ms}, 1};
  rep::Client client;
  std::function<void(const rep::Changed<Creature>&)> changed;
  std::function<void()> draw;
  std::vector<rep::AnyId> rebound;
  std::vector<rep::OutcomeStatus> outcomes;
  std::vector<Gift> gifts;
  std::string ended;
};

class Match : public testing::TestWithParam<Wire> {
 public:
  void on(rep::Joined joined) { world.set_viewpoint(joined.connection, {.radius = 100}); }
  void on(rep::From<Greeting> /*greeting*/) {}
  void on(rep::From<Trade> trade) { trades.push_back(rep::to_json(*trade)); }

 protected:
  Match() {
    for (Player* player : {&owner, &other}) player->client.connect(player->link.to(host.local()));
    run(1s);
    id = world.spawn(Creature{}, {.owner = owner.client.connection()});
    run(1s);
  }

  Creature& edit() { return *world.edit(id); }
  std::uint64_t bytes_to(const Player& player) const { return world.stats(player.client.connection())->bytes_out; }

  void run(rep::Time length) {
    for (const rep::Time end = now_ + length; now_ < end; now_ += 10ms) {
      host.receive(now_);
      for (const rep::Step step : host.steps()) {
        dispatch(world, *this);
        for (auto [hero_id, hero] : world.edit_all<Hero>()) move(hero, world.input(hero_id), step.dt);
        for (auto [bird_id, bird] : world.edit_all<Bird>()) move(bird, world.input(bird_id), step.dt);
        if (script) script();
      }
      host.flush();
      for (Player* player : {&owner, &other}) run_frame(*player);
    }
  }

  std::vector<std::string> warnings;
  rep::Host host{schema(),
                 {.budget = 20000,
                  .log = {[](void* user, rep_log_level level, const char* line) {
                            if (level >= REP_LOG_WARNING)
                              static_cast<std::vector<std::string>*>(user)->emplace_back(line);
                          },
                          &warnings}}};
  rep::World world = host.world();
  Player owner{GetParam()};
  Player other{GetParam()};
  rep::Id<Creature> id;
  std::function<void()> script;  // Runs in each of the host's steps.
  std::vector<std::string> trades;

 private:
  void run_frame(Player& player) const {
    rep::Client& client = player.client;
    client.receive(now_);
    dispatch(client, player);
    for (const rep::Step step : client.steps()) {
      for (auto [hero_id, hero] : client.predicted<Hero>()) move(hero, client.input(hero_id), step.dt);
      for (auto [bird_id, bird] : client.predicted<Bird>()) move(bird, client.input(bird_id), step.dt);
    }
    if (player.draw) player.draw();
    client.flush();
  }

  rep::Time now_{};
};

}  // namespace nested

#define ON_EACH_WIRE(Suite)                                                                        \
  INSTANTIATE_TEST_SUITE_P(Nested, Suite, testing::Values(kPacked1, kPacked2, kTables1, kTables2), \
                           testing::PrintToStringParamName())
