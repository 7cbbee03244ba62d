#include "game.h"

#include <bit>

#include "riding.h"

namespace arena {

Game::Game(rep::World world, std::size_t crates) : world_(world) {
  world_.spawn(platform_at(0));
  world_.spawn(net::Prop{.kind = net::PropKind::Ball});
  for (const net::Place at : starts_of_crates(crates)) world_.spawn(net::Prop{.kind = net::PropKind::Crate, .at = at});
}

// Each player has a car, and a walker who starts at its wheel. Both go when the player leaves.
void Game::on(rep::Joined joined) {
  unsigned taken = 0;
  for (auto [id, car] : world_.all<net::Car>()) taken |= 1U << car.player;
  const auto player = static_cast<std::uint8_t>(std::countr_one(taken));
  if (player == kMostPlayers) return world_.kick(joined.connection, "the arena is full");

  const rep::SpawnOptions owned{.owner = joined.connection};
  const auto car = world_.spawn(net::Car{.player = player, .at = start_of_car(player), .driven = true}, owned);
  world_.spawn(net::Walker{.player = player, .carrier = car, .at = kSeats[0]}, owned);
}

void Game::step(rep::Step step) {
  net::dispatch(world_, *this);
  Scene scene;
  for (auto [id, car] : world_.edit_all<net::Car>()) scene.cars.push_back({id, car, world_.input(id)});
  for (auto [id, walker] : world_.edit_all<net::Walker>()) scene.walkers.push_back({id, walker, world_.input(id)});
  for (auto prop : world_.edit_all<net::Prop>()) scene.props.push_back(prop);
  for (auto platform : world_.edit_all<net::Platform>()) scene.platforms.push_back(platform);
  physics_.step(scene, step.dt);
  move_riders(scene, step.dt);
}

}  // namespace arena
