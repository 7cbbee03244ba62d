#include "session.h"

#include "counters.h"
#include "figures.h"
#include "movement.h"

namespace cubes {
namespace {

// Forgets what is older than `life` seconds, and all but the `most` newest.
template <class T>
void grow_older(std::deque<Recent<T>>& list, float elapsed, float life, std::size_t most) {
  for (Recent<T>& item : list) item.age += elapsed;
  while (!list.empty() && (list.front().age > life || list.size() > most)) list.pop_front();
}

}  // namespace

Session::Session(const rep::Endpoint& host, const std::string& name, std::string_view token, const Settings& settings) {
  apply(settings);
  client_.set_token(token);
  client_.connect(link_.to(host), net::Hello{.name = name});
}

void Session::apply(const Settings& settings) {
  link_.set({.latency = settings.lag / 2, .loss = settings.loss});
  client_.set_smoothing(settings.smoothing);
}

void Session::receive(rep::Time now, float elapsed) {
  client_.receive(now);
  net::dispatch(client_, *this);
  grow_older(explosions_, elapsed, kExplosionLife, 64);
  grow_older(kills_, elapsed, 6, 5);
  grow_older(toasts_, elapsed, 2, 3);
  count_down(pain_, 2 * elapsed);
}

// This is the prediction loop. After a correction from the host, steps() first replays the steps that the host has not
// yet confirmed, each with the input that it had before. Only a new step takes this frame's input. Both kinds run the
// same move() as the host.
bool Session::step(const net::Move& input) {
  bool used = false;
  for (const rep::Step step : client_.steps()) {
    if (!step.replay) {
      for (auto [id, player] : client_.owned<net::Player>()) client_.set_input(id, input);
      used = true;
    }
    for (auto [id, player] : client_.predicted<net::Player>()) move(player, client_.input(id), level(), step.dt);
  }
  client_.flush();
  return used;
}

void Session::leave() {
  // The simulated lag and loss would only keep the player waiting.
  link_.set({});
  client_.disconnect();
}

void Session::continue_leaving(rep::Time now) {
  client_.receive(now);
  client_.flush();
}

rep::Id<net::Player> Session::player_id() const {
  const net::PlayerController* seat = controller();
  return seat != nullptr ? seat->player : rep::Id<net::Player>{};
}

// The first download is complete, so the client builds the level and asks for a player.
void Session::on(rep::Ready /*ready*/) {
  for (auto [id, info] : client_.latest<net::GameInfo>()) landscape_.generate(info.seed);
  for (auto [id, modifications] : client_.latest<net::Modifications>()) landscape_.apply(modifications);
  client_.send(net::AddController{});
}

void Session::on(rep::Changed<net::Player> player) {
  if (client_.owns(player.id) && player->health < player.before.health) pain_ = 1;
}

void Session::on(const net::Died& died) {
  const std::string victim = died.victim_name.str();
  const std::string killer = died.killer_name.str();
  kills_.push_back({killer == victim ? victim + " blew up" : killer + " got " + victim});
}

void Session::toast(const char* text) {
  if (!toasts_.empty() && toasts_.back().value == text) toasts_.pop_back();
  toasts_.push_back({text});
}

const char* Session::explain(net::Refusal refusal) {
  using enum net::Refusal;
  switch (refusal) {
    case NotLoaded:
      return "Still loading";
    case TooManyControllers:
      return "No seat is left";
    case NotYours:
      return "That is not your player";
    case Dead:
      return "You are dead";
    case StillAlive:
      return "You are still alive";
    case TooSoon:
      return "Not so fast";
    case OutOfReach:
      return "Out of reach";
    case Gone:
      return "It is gone";
    case NotAPickup:
      return "You cannot pick that up";
    case Occupied:
      return "Something is in the way";
    case NothingThere:
      return "Nothing is there";
    case NoCubesLeft:
      return "No cubes left: dig, or find a crate";
    case BadMaterial:
      return "Bedrock does not move";
    case LevelFull:
      return "The level cannot take more changes";
  }
  return "Refused";
}

}  // namespace cubes
