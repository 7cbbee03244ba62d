// Who sees what in worlds that are too large for the random matches: hundreds of viewpoints, radii of every size, long
// chains, crowds that come and go, and places far from the origin. After each tick every pair of an object and a
// connection is checked by brute force.
#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <set>

#include <gtest/gtest.h>
#include <relevance.net.h>
#include <replicate/client.h>
#include <replicate/host.h>
#include <replicate/inspect.h>

#include "sim/property/seeds.h"
#include "support/random.h"

namespace relevance {
namespace {

namespace rep = replicate;
using namespace std::chrono_literals;
using net::Place;

// Every type has the layout of a Unit.
struct Kind {
  rep_type type;
  double radius = 0;
};
const Kind kKinds[] = {{rep::Traits<net::Unit>::type},       {rep::Traits<net::Pebble>::type, 12},
                       {rep::Traits<net::Bush>::type, 17},   {rep::Traits<net::Tree>::type, 23},
                       {rep::Traits<net::Tower>::type, 150}, {rep::Traits<net::Banner>::type},
                       {rep::Traits<net::Notice>::type}};

struct Object {
  Kind kind;
  Place at;
  Place velocity = {};
  rep_id parent = 0;
  int owner = -1;
  float view_radius = 0;
  std::uint32_t team = 0;
  std::map<std::uint32_t, bool> shown_to_team = {};
};

struct Player {
  rep::Client client{net::schema()};
  std::uint32_t team = 0;
  int expected_events = 0;
  int events = 0;
  std::set<rep_id> seen;
  std::map<rep_id, int> late;  // For how many ticks an object has been relevant and not in view.

  void on(const net::Shout& /*event*/) { ++events; }
  void on(const net::Whisper& /*event*/) { ++events; }
};

enum class Sees : std::uint8_t { No, OnlyIfItDid, Yes };

class Relevance : public testing::TestWithParam<std::uint64_t> {
 protected:
  Relevance() {
    for (Player& player : players_) player.client.connect(host_.local());
    for (int i = 0; i < 5; ++i) tick();
  }

  void tick() {
    host_.receive(now_);
    for ([[maybe_unused]] const rep::Step step : host_.steps()) {
      auto notice = rep::detail::sized<rep_world_notice>();
      while (rep_world_poll(world_.handle(), &notice)) {
      }
    }
    host_.flush();
    for (Player& player : players_) {
      player.client.receive(now_);
      net::dispatch(player.client, player);
      player.client.flush();
    }
    now_ += rep::Time(1s) / 30;
  }

  Place random_place(double reach) {
    return {origin_ + random_.between(-reach, reach), origin_ + random_.between(-reach, reach),
            random_.between(-reach, reach) / 8};
  }
  rep_id random_id() { return random_.pick(objects_).first; }
  rep::Connection connection(int player) const { return players_[player].client.connection(); }

  void write(rep_id id) {
    auto* value = static_cast<net::Unit*>(rep_world_edit(world_.handle(), id, 0));
    *value = {.at = objects_.at(id).at, .of = {objects_.at(id).parent}};
  }

  rep_id spawn(Object object) {
    const rep_id id = rep_world_spawn(world_.handle(), object.kind.type, nullptr, nullptr);
    objects_.emplace(id, object);
    write(id);
    if (object.owner >= 0) world_.set_owner({id}, connection(object.owner));
    world_.set_view_radius({id}, object.view_radius);
    return id;
  }

  void destroy(rep_id id) {
    world_.destroy({id});
    objects_.erase(id);
  }

  Object random_object() {
    Object object{kKinds[random_.chance(0.5) ? 0 : random_.below(std::size(kKinds))], random_place(side_)};
    const double speed = random_.one_of({0.0, 0.0, 0.02, 0.3, 3.0});
    object.velocity = {random_.between(-speed, speed), random_.between(-speed, speed), 0};
    return object;
  }

  float random_radius() { return random_.one_of({0.5F, 10.0F, 10.0F, 10.0F, 14.0F, 30.0F}); }

  // The first player has one viewpoint, the second a few, and the third very many, of which few may move.
  void populate() {
    for (int i = 0; i < 500; ++i) spawn(random_object());
    const double moving = random_.one_of({0.03, 1.0});
    for (const auto& [owner, count] : {std::pair(0, 1), std::pair(1, 4), std::pair(2, 120)}) {
      for (int i = 0; i < count; ++i) {
        const double speed = owner < 2 || random_.chance(moving) ? random_.one_of({0.05, 0.4}) : 0;
        spawn({kKinds[0], random_place(side_), {speed, speed / 3, 0}, 0, owner, random_radius()});
      }
    }
  }

  bool descends_from(rep_id id, rep_id ancestor) const {
    while (id != ancestor && objects_.contains(id)) id = objects_.at(id).parent;
    return id == ancestor;
  }

  void change_something() {
    const rep_id id = random_id();
    Object& object = objects_.at(id);
    const std::uint32_t team = 1 + random_.below(3);
    switch (random_.below(10)) {
      case 0:
        return destroy(id);
      case 1:
        spawn(random_object());
        return;
      case 2:
        object.at = random_place(side_);
        return write(id);
      case 3:
        if (object.owner < 0) return;
        object.view_radius = random_.chance(0.1) ? random_.one_of({0.0F, 5000.0F}) : random_radius();
        return world_.set_view_radius({id}, object.view_radius);
      case 4:
        object.velocity = {};
        return;
      case 5:
        object.team = team;
        return world_.set_team(rep::AnyId{id}, rep::Team{team});
      case 6:
        if (object.shown_to_team.erase(team) != 0) return world_.reset_visibility({id}, rep::Team{team});
        object.shown_to_team[team] = random_.chance(0.5);
        if (object.shown_to_team[team]) return world_.show({id}, rep::Team{team});
        return world_.hide({id}, rep::Team{team});
      default:
        const rep_id parent = random_.chance(0.2) ? 0 : random_id();
        if (parent == 0 || !descends_from(parent, id)) object.parent = parent;
        return write(id);
    }
  }

  void spawn_chain() {
    std::vector<rep_id> links(40);
    for (rep_id& link : links) link = spawn(random_object());
    for (std::size_t i = links.size(); i > 1; --i) std::swap(links[i - 1], links[random_.below(i)]);
    for (std::size_t i = 1; i < links.size(); ++i) {
      objects_.at(links[i]).parent = links[i - 1];
      write(links[i]);
    }
  }

  template <class Event>
  void send_nearby(double radius) {
    const Place at = random_place(side_);
    world_.send(rep::nearby, Event{.at = at});
    const auto eyes = viewpoints();
    for (std::size_t i = 0; i < players_.size(); ++i) players_[i].expected_events += radii(eyes[i], at, radius) <= 1;
  }

  void play_step(int number) {
    for (auto& [id, object] : objects_) {
      if (object.velocity == Place{}) continue;
      object.at = {object.at.x + object.velocity.x, object.at.y + object.velocity.y, object.at.z};
      write(id);
    }
    for (std::uint32_t i = random_.below(number % 40 < 20 ? 12 : 1); i != 0; --i) change_something();
    if (number % 50 == 10) spawn_chain();
    if (random_.chance(0.1)) {
      const int player = static_cast<int>(random_.below(players_.size()));
      players_[player].team = random_.below(3);
      world_.set_team(connection(player), rep::Team{players_[player].team});
    }
    // This crowd is larger than the library keeps memory for. A few of its objects stay when the rest go.
    for (int i = 0; number == 30 && i < 2500; ++i) crowd_.push_back(spawn({kKinds[0], random_place(side_ / 4)}));
    for (std::size_t i = 0; number == 36 && i < crowd_.size(); ++i) {
      if (i % 700 != 699 && objects_.contains(crowd_[i])) destroy(crowd_[i]);
    }
    send_nearby<net::Shout>(0);
    send_nearby<net::Whisper>(14);
  }

  std::vector<std::vector<const Object*>> viewpoints() const {
    std::vector<std::vector<const Object*>> eyes(players_.size());
    for (const auto& [id, object] : objects_) {
      if (object.owner >= 0 && object.view_radius > 0) eyes[object.owner].push_back(&object);
    }
    return eyes;
  }

  // The distance to the nearest viewpoint, in radii.
  double radii(const std::vector<const Object*>& eyes, const Place& at, double own_radius) const {
    double least = INFINITY;
    for (const Object* eye : eyes) {
      const double x = eye->at.x - at.x;
      const double y = eye->at.y - at.y;
      const double z = flat_ ? 0 : eye->at.z - at.z;
      const double radius = own_radius > 0 ? own_radius : eye->view_radius;
      least = std::min(least, (x * x + y * y + z * z) / (radius * radius));
    }
    return std::sqrt(least);
  }

  Sees expected(int player, const std::vector<const Object*>& eyes, rep_id id) const {
    const Object& object = objects_.at(id);
    const std::uint32_t team = players_[player].team;
    const std::uint32_t its_team = object.team != 0 || object.owner < 0 ? object.team : players_[object.owner].team;
    const bool for_team = object.kind.type == rep::Traits<net::Banner>::type;
    if (for_team && (team == 0 || team != its_team)) return Sees::No;
    if (object.shown_to_team.contains(team)) return object.shown_to_team.at(team) ? Sees::Yes : Sees::No;
    if (object.owner == player) return Sees::Yes;
    if (objects_.contains(object.parent)) return expected(player, eyes, object.parent);
    if (for_team || object.kind.type == rep::Traits<net::Notice>::type) return Sees::Yes;
    const double distance = radii(eyes, object.at, object.kind.radius);
    if (distance <= 1 || (distance <= 1.038 && players_[player].seen.contains(id))) return Sees::Yes;
    return distance <= 1.1 && players_[player].seen.contains(id) ? Sees::OnlyIfItDid : Sees::No;
  }

  void check_views() {
    const auto eyes = viewpoints();
    for (int i = 0; i < std::ssize(players_); ++i) {
      Player& player = players_[i];
      std::set<rep_id> seen;
      std::map<rep_id, int> late;
      for (const auto& [id, object] : objects_) {
        const Sees should = expected(i, eyes[i], id);
        if (world_.sees(connection(i), {id})) {
          ASSERT_NE(should, Sees::No) << "player " << i << " sees " << id;
          seen.insert(id);
        } else if (should == Sees::Yes) {
          // An object that has just left the view comes back only when the client has confirmed its removal.
          ASSERT_TRUE(rep::Inspector(world_).explain(connection(i), {id})->held) << "player " << i << " lacks " << id;
          ASSERT_LT(late[id] = player.late[id] + 1, 8);
        }
      }
      player.seen = std::move(seen);
      player.late = std::move(late);
    }
  }

  void check_box() {
    const Place middle = random_place(side_);
    const auto x = static_cast<float>(middle.x);
    const rep::Box box{{x - 8, -INFINITY, -INFINITY}, {x + 8, static_cast<float>(middle.y), INFINITY}};
    const auto inside = std::ranges::count_if(objects_, [&](const auto& entry) {
      const auto along = static_cast<float>(entry.second.at.x);
      return along >= box.low[0] && along <= box.high[0] && static_cast<float>(entry.second.at.y) <= box.high[1];
    });
    ASSERT_EQ(std::ssize(rep::Inspector(world_).objects(box)), inside);
  }

  support::TestRandom random_{GetParam()};
  double origin_ = random_.one_of({0.0, 0.0, 1e7, -1e9, 1e13});
  double side_ = random_.one_of({40.0, 120.0});
  bool flat_ = random_.chance(0.5);
  rep::Host host_{net::schema(),
                  {.budget = 38400, .axes = flat_ ? rep::Axes::XY : rep::Axes::XYZ, .fixed_budget = true}};
  rep::World world_ = host_.world();
  std::deque<Player> players_{3};
  std::map<rep_id, Object> objects_;
  std::vector<rep_id> crowd_;
  rep::Time now_{};
};

TEST_P(Relevance, EachConnectionSeesWhatTheRulesSayAndHearsWhatIsNearby) {
  populate();
  // This runs past the first time that the host gives memory back.
  for (int number = 0; number < 280; ++number) {
    play_step(number);
    tick();
    ASSERT_NO_FATAL_FAILURE(check_views()) << "in step " << number;
    ASSERT_NO_FATAL_FAILURE(check_box()) << "in step " << number;
  }
  for (int i = 0; i < 30; ++i) tick();
  for (int i = 0; i < std::ssize(players_); ++i) {
    EXPECT_EQ(players_[i].events, players_[i].expected_events);
    EXPECT_EQ(players_[i].client.stats().objects, world_.stats(connection(i))->relevant);
  }
}

INSTANTIATE_TEST_SUITE_P(Seed, Relevance, property::chosen_seeds(10), testing::PrintToStringParamName());

}  // namespace
}  // namespace relevance
