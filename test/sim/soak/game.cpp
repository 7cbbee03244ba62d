#include "sim/soak/game.h"

#include <cmath>

namespace soak {
namespace {

constexpr std::uint32_t kWidth = 256;
constexpr float kViewRadius = 48;
// An object that has come into view stays there a little further out.
constexpr float kFarthestHeld = 1.1F * kViewRadius + 0.01F;

template <class T>
const char* fault_of(const rep::Client& client, net::Place eye, rep::Id<T> id, const T& expected) {
  const float distance = std::hypot(expected.at.x - eye.x, expected.at.y - eye.y);
  if (!client.holds(id)) return distance < kViewRadius ? "it lacks an object that is in view" : nullptr;
  if (distance > kFarthestHeld) return "it holds an object that is out of view";
  const T* shown = client.shown(id);
  return *client.latest(id) == expected && shown != nullptr && *shown == expected ? nullptr : "a replica is wrong";
}

}  // namespace

net::Comet comet_at(std::uint32_t phase) {
  const float angle = 0.01F * static_cast<float>(phase % 628);
  return {.phase = phase,
          .at = {0.125F * static_cast<float>(phase % 2048), 0.25F * static_cast<float>(phase % 1021)},
          .turn = {0.6F * std::sin(angle), 0, 0.8F * std::sin(angle), std::cos(angle)}};
}

Game::Game(rep::World world, std::uint64_t seed, Totals& totals)
    : world_(world), random_(seed), totals_(&totals), board_(world_.spawn(net::Board{})) {
  for (std::uint32_t page = 0; page < 600; ++page) world_.edit(board_)->pages.push_back(page);
  for (Flight& flight : flights_) flight.comet = world_.spawn(comet_at(0));
  for (auto& stone : stones_) stone = world_.spawn(net::Stone{.at = somewhere()});
}

net::Place Game::somewhere() {
  return {static_cast<float>(random_.below(kWidth)), static_cast<float>(random_.below(kWidth))};
}

void Game::step(bool busy) {
  net::dispatch(world_, *this);
  if (busy) change_world();
  for (auto& [connection, log] : logs_) {
    require(log.away_since == 0 || world_.tick() - log.away_since <= rep::Tick{(kGrace + 1s) / kTick},
            "a connection outlived its grace period");
    if (busy) serve(connection, log);
  }
}

void Game::change_world() {
  rep::Id<net::Stone>& stone = stones_[random_.below(stones_.size())];
  if (every(1s, random_)) {
    world_.destroy(stone);
    stone = world_.spawn(net::Stone{.at = somewhere()});
  } else if (every(500ms, random_)) {
    world_.edit(stone)->at = somewhere();
  } else {
    ++world_.edit(stone)->mark;
  }
  for (Flight& flight : flights_) {
    if (every(3s, random_)) flight.stride = random_.one_of({0U, 1U, 3U, 10U});
    if (flight.stride != 0) *world_.edit(flight.comet) = comet_at(world_.find(flight.comet)->phase + flight.stride);
  }
  if (every(2s, random_)) {
    auto& pages = world_.edit(board_)->pages;
    pages.set(random_.below(pages.size()), random_.below(1000));
  }
}

void Game::serve(rep::Connection connection, ConnectionLog& log) {
  if (const int stride = world_.input(log.avatar).stride; stride != 0) {
    float& x = world_.edit(log.avatar)->at.x;
    x = std::clamp(x + static_cast<float>(stride), 0.0F, float{kWidth});
  }
  if (every(500ms, random_)) {
    const std::uint32_t n = log.news++;
    world_.send(connection, net::News{.n = n, .about = random_.pick(stones_), .padding = padding_of(n)});
  }
  if (every(1s, random_)) {
    const std::uint32_t n = log.sparks++;
    world_.send(connection, net::Spark{.n = n, .padding = padding_of(n)});
  }
}

const Game::ConnectionLog* Game::log(rep::Connection connection) const {
  const auto found = logs_.find(connection);
  return found != logs_.end() ? &found->second : nullptr;
}

const char* Game::difference(const rep::Client& client) const {
  for (const rep::AnyId id : client.latest()) {
    if (!world_.alive(id)) return "it holds a dead object";
  }
  if (!client.holds(board_) || *client.latest(board_) != *world_.find(board_)) return "its board is wrong";
  for (const auto [id, comet] : world_.all<net::Comet>()) {
    if (!client.holds(id) || client.latest(id)->phase != comet.phase) return "a comet is behind";
  }
  const rep::Id<net::Avatar> own = logs_.at(client.connection()).avatar;
  if (!client.owns(own)) return "it does not own its avatar";
  const net::Place eye = world_.find(own)->at;
  for (const auto [id, stone] : world_.all<net::Stone>()) {
    if (const char* fault = fault_of(client, eye, id, stone)) return fault;
  }
  for (const auto [id, avatar] : world_.all<net::Avatar>()) {
    const net::Avatar visible{.at = avatar.at, .orders = id == own ? avatar.orders : 0};
    if (const char* fault = fault_of(client, eye, id, visible)) return fault;
  }
  return nullptr;
}

void Game::on(rep::Joined joined) {
  const auto avatar =
      world_.spawn(net::Avatar{.at = somewhere()}, {.owner = joined.connection, .view_radius = kViewRadius});
  require(logs_.emplace(joined.connection, ConnectionLog{avatar}).second, "a connection joined twice");
}

void Game::on(const rep::Away& away) {
  require(std::exchange(logs_.at(away.connection).away_since, world_.tick()) == 0, "a connection went away twice");
}

void Game::on(rep::Returned returned) {
  require(std::exchange(logs_.at(returned.connection).away_since, 0) != 0, "a connection returned twice");
}

void Game::on(const rep::Left& left) {
  require(logs_.erase(left.connection) == 1, "a connection left twice");
  if (left.error.code() == rep::Code::BadPacket || left.error.code() == rep::Code::OverLimit) {
    throw std::runtime_error("the host dropped an honest client: " + left.error.message());
  }
}

void Game::on(rep::From<net::Order> order) {
  ConnectionLog& log = logs_.at(order.sender);
  log.orders.take("command", order->n, order->padding);
  world_.edit(log.avatar)->orders = log.orders.count();
  ++totals_->commands;
}

void Game::on(rep::From<net::Poke> poke) {
  logs_.at(poke.sender).pokes.take("request", poke->n);
  ++totals_->requests;
}

}  // namespace soak
