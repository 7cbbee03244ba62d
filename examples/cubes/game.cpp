#include "game.h"

#include <limits>

#include "combat.h"
#include "counters.h"
#include "movement.h"
#include "things.h"
#include "weapon.h"

namespace cubes {
namespace {

using net::Material;
using net::PlayerController;
using net::Refusal;

// The cell that a request names, if it is in the level and the player can reach it.
std::optional<Coord> reachable_cell(const net::Player& player, const net::Offset& offset) {
  const auto [x, y, z] = cell_of(to_vec(player.at));
  const Coord cell{x + offset.x, y + offset.y, z + offset.z};
  if (!Level::contains(cell) || distance(eye(player), Box::around(cell).centre()) > kReach) return std::nullopt;
  return cell;
}

bool is_building_material(Material material) { return is_solid(material) && material != Material::Bedrock; }

}  // namespace

Game::Game(rep::World world, const Options& options)
    : world_(world), editor_(world, options.seed), random_(options.seed) {
  editor_.scatter(options.modifications);
  for (const net::Position& home : thing_homes()) world_.spawn(make_thing(home, level(), random_));
}

void Game::step(rep::Step step) {
  net::dispatch(world_, *this);
  // A step has no length while the world is paused.
  if (step.dt == 0) return;

  for (auto [id, controller] : world_.edit_all<PlayerController>()) {
    count_down(controller.fire_wait, step.dt);
    count_down(controller.hand_wait, step.dt);
    count_down(controller.respawn_wait, step.dt);
  }
  for (auto [id, player] : world_.edit_all<net::Player>()) move(player, world_.input(id), level(), step.dt);
  for (auto [id, thing] : world_.edit_all<net::Thing>()) roam(thing, level(), random_, step.dt);
}

void Game::on(rep::From<net::Hello> hello) {
  names_[hello.sender] = hello->name.empty() ? "Player " + std::to_string(hello.sender.id) : hello->name.str();
}

void Game::on(rep::Joined joined) { world_.set_viewpoint(joined.connection, kSpectatorView); }

// The host destroys the connection's controllers and players by itself.
void Game::on(const rep::Left& left) { names_.erase(left.connection); }

Game::Verdict Game::on(rep::From<net::AddController> command) {
  const std::optional<rep::ConnectionStats> stats = world_.stats(command.sender);
  if (!stats || !stats->ready) return rep::refuse(Refusal::NotLoaded);
  std::size_t held = 0;
  for ([[maybe_unused]] auto controller : world_.owned<PlayerController>(command.sender)) ++held;
  if (held >= kControllersPerClient) return rep::refuse(Refusal::TooManyControllers);

  world_.clear_viewpoint(command.sender);
  spawn_player(world_.spawn(PlayerController{}, {.owner = command.sender}));
  return rep::accept;
}

// Each life is a new object, so no client ever draws a player sliding from its grave to the spawn point.
Game::Verdict Game::on(rep::From<net::Respawn> command) {
  const PlayerController* controller = world_.find(command->controller);
  if (controller == nullptr || world_.owner(command->controller) != command.sender) {
    return rep::refuse(Refusal::NotYours);
  }
  if (!world_.find(controller->player)->dead) return rep::refuse(Refusal::StillAlive);
  if (controller->respawn_wait > 0) return rep::refuse(Refusal::TooSoon);

  world_.destroy(controller->player);
  spawn_player(command->controller);
  return rep::accept;
}

Game::Verdict Game::on(rep::From<net::PlaceCube> request) {
  if (auto why = check_actor(request.sender, request->controller, &PlayerController::hand_wait)) {
    return rep::refuse(*why);
  }
  PlayerController& controller = *world_.edit(request->controller);
  const std::optional<Coord> cell = reachable_cell(*world_.find(controller.player), request->offset);
  if (!cell) return rep::refuse(Refusal::OutOfReach);
  if (!is_building_material(request->material)) return rep::refuse(Refusal::BadMaterial);
  if (controller.cubes == 0) return rep::refuse(Refusal::NoCubesLeft);
  if (level().solid(*cell) || anyone_in(Box::around(*cell))) return rep::refuse(Refusal::Occupied);
  if (!editor_.set(*cell, request->material)) return rep::refuse(Refusal::LevelFull);

  add(controller.cubes, -1);
  controller.hand_wait = kHandInterval;
  return rep::accept;
}

Game::Verdict Game::on(rep::From<net::RemoveCube> request) {
  if (auto why = check_actor(request.sender, request->controller, &PlayerController::hand_wait)) {
    return rep::refuse(*why);
  }
  PlayerController& controller = *world_.edit(request->controller);
  const std::optional<Coord> cell = reachable_cell(*world_.find(controller.player), request->offset);
  if (!cell) return rep::refuse(Refusal::OutOfReach);
  if (!level().solid(*cell)) return rep::refuse(Refusal::NothingThere);
  if (!is_building_material(level().at(*cell))) return rep::refuse(Refusal::BadMaterial);
  if (!editor_.set(*cell, Material::Air)) return rep::refuse(Refusal::LevelFull);

  add(controller.cubes, 1);
  controller.hand_wait = kHandInterval;
  return rep::accept;
}

Game::Verdict Game::on(rep::From<net::Fire> request) {
  if (auto why = check_actor(request.sender, request->controller, &PlayerController::fire_wait)) {
    return rep::refuse(*why);
  }
  PlayerController& controller = *world_.edit(request->controller);
  const Ray ray = aim(eye(*world_.find(controller.player)), request->yaw, request->pitch);
  shoot(world_, request, controller.player, ray, level(), random_);
  controller.fire_wait = kFireInterval;
  return rep::accept;
}

Game::Verdict Game::on(rep::From<net::PickUp> request) {
  if (auto why = check_actor(request.sender, request->controller, &PlayerController::hand_wait)) {
    return rep::refuse(*why);
  }
  PlayerController& controller = *world_.edit(request->controller);
  net::Player& player = *world_.edit(controller.player);
  const rep::Id<net::Thing> id = request->thing ? request->thing : nearest_pickup(eye(player));
  const net::Thing* thing = world_.find(id);
  if (thing == nullptr) return rep::refuse(Refusal::Gone);
  if (distance(eye(player), body(*thing).centre()) > kReach) return rep::refuse(Refusal::OutOfReach);
  if (!is_pickup(thing->species)) return rep::refuse(Refusal::NotAPickup);

  collect(thing->species, controller, player);
  replace_thing(world_, id, level(), random_);
  controller.hand_wait = kHandInterval;
  return rep::accept;
}

std::optional<Refusal> Game::check_actor(rep::Connection sender, ControllerId id, float PlayerController::*wait) const {
  const PlayerController* controller = world_.find(id);
  if (controller == nullptr || world_.owner(id) != sender) return Refusal::NotYours;
  if (world_.find(controller->player)->dead) return Refusal::Dead;
  if (controller->*wait > 0) return Refusal::TooSoon;
  return std::nullopt;
}

// Gives the controller a new player. Once this has run, the controller always has a player, alive or dead, so the
// handlers need not check for one. The host destroys both together when their connection ends.
void Game::spawn_player(ControllerId id) {
  const rep::Connection owner = world_.owner(id);
  const net::Player player{.at = spawn_point(), .name = names_[owner], .controller = id};
  world_.edit(id)->player = world_.spawn(player, {.owner = owner, .view_radius = kViewRadius});
}

// Picks a place near the middle of the island, where spectators can see it. It tries a few times to avoid a treetop.
net::Position Game::spawn_point() {
  constexpr int kSpread = 20;
  constexpr int kTries = 8;
  Coord ground{};
  for (int attempt = 0; attempt < kTries; ++attempt) {
    const int x = Level::kWidth / 2 + random_.between(-kSpread, kSpread);
    const int y = Level::kWidth / 2 + random_.between(-kSpread, kSpread);
    ground = {x, y, level().surface(x, y) - 1};
    if (level().at(ground) != Material::Leaves) break;
  }
  const Box cube = Box::around(ground);
  return {cube.centre()[0], cube.centre()[1], cube.high[2]};
}

bool Game::anyone_in(const Box& box) const {
  for (auto [id, player] : world_.all<net::Player>()) {
    if (body(player).overlaps(box)) return true;
  }
  return false;
}

rep::Id<net::Thing> Game::nearest_pickup(const Vec3& from) const {
  rep::Id<net::Thing> nearest;
  float least = std::numeric_limits<float>::infinity();
  for (auto [id, thing] : world_.all<net::Thing>()) {
    const float length = distance(from, body(thing).centre());
    if (is_pickup(thing.species) && length < least) {
      nearest = id;
      least = length;
    }
  }
  return nearest;
}

}  // namespace cubes
