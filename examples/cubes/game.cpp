#include "game.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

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

// Players whose users have gone wait in this space, where nobody sees them.
constexpr rep::Space kWaitingRoom{1};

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
  const rep::Error error = recorder_.start(world_, {.keep = std::max(options.keep, KillCamSender::kMemory)});
  if (error) throw std::runtime_error(error.message());
  if (world_.loaded()) {
    keep_seats();
    return;
  }
  editor_.scatter(options.modifications);
  for (const net::Position& home : thing_homes()) world_.spawn(make_thing(home, level(), random_));
}

void Game::step(rep::Step step) {
  net::dispatch(world_, *this);
  kill_cams_.step();
  // A step has no length while the world is paused.
  if (step.dt == 0) return;

  for (auto [id, controller] : world_.edit_all<PlayerController>()) {
    count_down(controller.fire_wait, step.dt);
    count_down(controller.hand_wait, step.dt);
    count_down(controller.respawn_wait, step.dt);
  }
  for (auto [id, player] : world_.edit_all<net::Player>()) {
    if (world_.owner(id)) move(player, world_.input(id), level(), step.dt);
  }
  for (auto [id, thing] : world_.edit_all<net::Thing>()) roam(thing, level(), random_, step.dt);
}

void Game::on(rep::From<net::Hello> hello) { visitors_[hello.sender].name = hello->name.str(); }

// A player is known by the user of its token, or else by its name, and so gets back the seats that were kept for it. A
// name proves nothing, so it never takes the seats of someone who is playing.
void Game::on(rep::Joined joined) {
  const rep::Connection connection = joined.connection;
  Visitor& visitor = visitors_[connection];
  const auto has_that_name = [&](rep::Connection other) { return world_.identity(other).user == visitor.name; };
  if (world_.identity(connection).user.empty() && std::ranges::none_of(world_.connections(), has_that_name)) {
    world_.set_user(connection, visitor.name);
  }
  for (auto [id, player] : world_.owned<net::Player>(connection)) {
    world_.set_space(id, {});
    ++visitor.returned_seats;
  }
  if (visitor.returned_seats == 0) world_.set_viewpoint(connection, kSpectatorView);
}

// The host destroys the connection's controllers and players by itself, unless it keeps them for a server that saves.
void Game::on(const rep::Left& left) {
  visitors_.erase(left.connection);
  for (auto [id, player] : world_.owned<net::Player>(left.connection)) world_.set_space(id, kWaitingRoom);
}

Game::Verdict Game::on(rep::From<net::AddController> command) {
  const std::optional<rep::ConnectionStats> stats = world_.stats(command.sender);
  if (!stats || !stats->ready) return rep::refuse(Refusal::NotLoaded);
  // A client cannot know that it has a seat from before, and asks for one as usual.
  if (std::size_t& returned = visitors_[command.sender].returned_seats; returned > 0) {
    --returned;
    return rep::accept;
  }
  std::size_t held = 0;
  for ([[maybe_unused]] auto controller : world_.owned<PlayerController>(command.sender)) ++held;
  if (held >= kControllersPerClient) return rep::refuse(Refusal::TooManyControllers);

  world_.clear_viewpoint(command.sender);
  spawn_player(world_.spawn(PlayerController{}, {.owner = command.sender}));
  return rep::accept;
}

// Each life is a new object, so no client ever draws a player sliding from its grave to the spawn point.
Game::Verdict Game::on(rep::From<net::Respawn> command) {
  if (auto why = check_dead(command.sender, command->controller)) return rep::refuse(*why);
  const PlayerController* controller = world_.find(command->controller);
  if (controller->respawn_wait > 0) return rep::refuse(Refusal::TooSoon);

  world_.destroy(controller->player);
  spawn_player(command->controller);
  return rep::accept;
}

Game::Verdict Game::on(rep::From<net::AskKillCam> command) {
  if (auto why = check_dead(command.sender, command->controller)) return rep::refuse(*why);
  const PlayerController* controller = world_.find(command->controller);
  if (command->victim != controller->player.bits || !kill_cams_.ask(controller->player))
    return rep::refuse(Refusal::Gone);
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
  for (const rep::Id<net::Player> victim : shoot(world_, request, controller.player, ray, level(), random_)) {
    kill_cams_.add(victim, controller.player);
  }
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

std::optional<Refusal> Game::check_dead(rep::Connection sender, ControllerId id) const {
  const PlayerController* controller = world_.find(id);
  if (controller == nullptr || world_.owner(id) != sender) return Refusal::NotYours;
  if (!world_.find(controller->player)->dead) return Refusal::StillAlive;
  return std::nullopt;
}

// A loaded world has the controllers and players of those who were playing. Each pair waits until its
// user comes back. Nobody can come back for a pair that has no user.
void Game::keep_seats() {
  for (auto [id, controller] : world_.all<PlayerController>()) {
    if (world_.user(id).empty() || world_.find(controller.player) == nullptr) world_.destroy(id);
  }
  for (auto [id, player] : world_.all<net::Player>()) {
    if (world_.find(player.controller) == nullptr) {
      world_.destroy(id);
    } else {
      world_.set_space(id, kWaitingRoom);
    }
  }
}

// Gives the controller a new player. Once this has run, the controller always has a player, alive or dead, so the
// handlers need not check for one. The host destroys both together when their connection ends.
void Game::spawn_player(ControllerId id) {
  const rep::Connection owner = world_.owner(id);
  const std::string& name = visitors_[owner].name;
  const net::Player player{
      .at = spawn_point(), .name = name.empty() ? "Player " + std::to_string(owner.id) : name, .controller = id};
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
    if (world_.owner(id) && body(player).overlaps(box)) return true;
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
