#include "game.h"

#include <array>
#include <cmath>
#include <string>

namespace transcript {
namespace {

constexpr int kSide = 16;

net::Vec3 any_vector(Random& random, float limit) {
  return {random.between(-limit, limit), random.between(-limit, limit), random.between(-limit, limit)};
}

net::Vec3 moved(const net::Vec3& at, const net::Vec3& velocity, float dt) {
  return {at.x + velocity.x * dt, at.y + velocity.y * dt, at.z + velocity.z * dt};
}

// Turns about `axis`, by about its length in radians times `dt`.
net::Quat turned(const net::Quat& q, const net::Vec3& axis, float dt) {
  const float half = dt / 2;
  const net::Quat sum{q.x + half * (axis.x * q.w + axis.y * q.z - axis.z * q.y),
                      q.y + half * (axis.y * q.w + axis.z * q.x - axis.x * q.z),
                      q.z + half * (axis.z * q.w + axis.x * q.y - axis.y * q.x),
                      q.w - half * (axis.x * q.x + axis.y * q.y + axis.z * q.z)};
  const float length = std::sqrt(sum.x * sum.x + sum.y * sum.y + sum.z * sum.z + sum.w * sum.w);
  return {sum.x / length, sum.y / length, sum.z / length, sum.w / length};
}

void steer(net::Pilot& pilot, const net::Steer& input, float dt) { pilot.at = moved(pilot.at, input.stick, 20 * dt); }

struct Screen {
  static void on(const net::Hit& /*hit*/) {}
  static void on(const net::Spark& /*spark*/) {}
};

// Picks one of the replicas that a client shows, or none if it has none.
template <class T>
rep::Id<T> any_shown(const rep::Client& client, Random& random) {
  std::vector<rep::Id<T>> ids;
  for (const auto [id, object] : client.shown<T>()) ids.push_back(id);
  return ids.empty() ? rep::Id<T>() : random.pick(ids);
}

}  // namespace

// The drones start on a grid, so that many have the same distance and priority.
Game::Game(rep::World world) : world_(world), board_(world.spawn(net::Board{.motto = "caf\xC3\xA9"})) {
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      flights_.push_back(launch({static_cast<float>(row * 8 - 60), static_cast<float>(column * 8 - 60), 0}));
    }
  }
}

Game::Flight Game::launch(const net::Vec3& at) {
  const Flight flight{world_.spawn(net::Drone{.at = at}), any_vector(random_, 8)};
  if (random_.chance(0.2)) world_.spawn(net::Lamp{.at = any_vector(random_, 2), .holder = flight.drone});
  return flight;
}

void Game::fly(Flight& flight, float dt) {
  net::Drone& drone = *world_.edit(flight.drone);
  flight.velocity = moved(flight.velocity, drone.at, -0.1F * dt);
  drone.at = moved(drone.at, flight.velocity, dt);
  drone.turn = turned(drone.turn, flight.velocity, dt);
  drone.heading += flight.velocity.x * dt;
  drone.bearing -= 100.0 * flight.velocity.y * dt;
  drone.depth = drone.at.z / 3.0;
  if (random_.chance(0.05)) drone.charge = random_.between(-1e6F, 1e6F);
  if (random_.chance(0.01)) drone.mood = random_.one_of({net::Mood::Glum, net::Mood::Calm, net::Mood::Glad});
}

void Game::equip(net::Pilot& pilot) {
  // Some of these letters are negative where `char` has a sign.
  const std::string name = random_.one_of({"axe", "Axe", "\xC3\xA9p\xC3\xA9\x65", "zither", "\xE5\x89\xA3", "a"});
  const net::Spell spell{.name = "frost", .level = static_cast<std::int8_t>(random_.between(-5, 5))};
  if (random_.chance(0.3)) {
    pilot.items.erase(name);
    pilot.charm = spell;
    pilot.luck.reset();
    return;
  }
  net::Item& item = pilot.items[name];
  item.weight = random_.between(0, 1) / 7.0;
  item.spells.push_back(spell);
  pilot.charm = net::Shield{.strength = random_.between(0, 1)};
  pilot.luck = random_.between(-1, 1);
}

void Game::step(rep::Step step) {
  net::dispatch(world_, *this);
  // The last quarter of the drones stand still.
  for (std::size_t i = 0; i < flights_.size() * 3 / 4; ++i) fly(flights_[i], step.dt);
  for (auto [id, pilot] : world_.edit_all<net::Pilot>()) {
    steer(pilot, world_.input(id), step.dt);
    if (world_.input(id).fire) equip(pilot);
  }
  if (step.tick % 5 == 0) {
    Flight& doomed = flights_[random_.below(flights_.size())];
    const net::Vec3 at = world_.find(doomed.drone)->at;
    world_.send(rep::nearby, net::Spark{.at = at, .note = "crash"});
    world_.destroy(doomed.drone);
    doomed = launch(at);
    world_.edit(board_)->scores.push_back(static_cast<std::int64_t>(random_.bits()));
  }
  if (step.tick == 200) world_.travel(world_.connections().front(), rep::Space{7});
  if (step.tick == 230) world_.travel(world_.connections().front(), rep::Space{});
}

void Game::on(rep::Joined joined) { world_.spawn(net::Pilot{}, {.owner = joined.connection, .view_radius = 50}); }

void Game::on(rep::From<net::Aim> aim) {
  const net::Drone* drone = world_.rewind(aim, aim->drone);
  const net::Lamp* lamp = world_.rewind(aim, aim->lamp);
  if (drone == nullptr || lamp == nullptr) return;
  const std::array turn{drone->turn.x, drone->turn.y, drone->turn.z, drone->turn.w};
  world_.send(aim.sender,
              net::Hit{.drone_at = drone->at, .turn = turn, .heading = drone->heading, .lamp_at = lamp->at});
}

void play(rep::Client& client, rep::Time now, Random& random) {
  client.receive(now);
  Screen screen;
  net::dispatch(client, screen);
  for (const rep::Step step : client.steps()) {
    for (auto [id, pilot] : client.predicted<net::Pilot>()) {
      if (!step.replay && random.chance(0.2)) {
        const net::Vec3 stick = any_vector(random, 1);
        client.set_input(id, {.stick = stick, .look = turned({0, 0, 0, 1}, stick, 3), .fire = random.chance(0.5)});
      }
      steer(pilot, client.input(id), step.dt);
    }
  }
  if (client.ready() && random.chance(0.1)) {
    client.send(net::Aim{.drone = any_shown<net::Drone>(client, random), .lamp = any_shown<net::Lamp>(client, random)});
  }
  client.flush();
}

}  // namespace transcript
