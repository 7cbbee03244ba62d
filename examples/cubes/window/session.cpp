#include "session.h"

#include "counters.h"
#include "movement.h"

namespace cubes {

Session::Session(const rep::Endpoint& host, std::string_view name, std::string_view token, const Settings& settings)
    : endpoint_(link_.to(host)), name_(name), token_(token) {
  apply(settings);
  connect();
}

void Session::connect() {
  client_.set_token(token_);
  client_.connect(endpoint_, net::Hello{.name = name_});
}

void Session::apply(const Settings& settings) {
  link_.set({.latency = settings.lag / 2, .loss = settings.loss});
  client_.set_smoothing(settings.smoothing);
}

void Session::receive(rep::Time now, float elapsed) {
  client_.receive(now);
  net::dispatch(client_, *this);
  // A host cannot serve a schema that is newer than its own, so the client tries again with that of the first release.
  if (ending_ && ending_->code() == rep::Code::SchemaMismatch && !first_release_) {
    first_release_ = true;
    ending_.reset();
    client_ = rep::Client(net::schema().accepted().front());
    connect();
  }
  update(client_, elapsed);
  kill_cam_.update(now, elapsed);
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

void Session::on(rep::Changed<net::Player> player) {
  if (client_.owns(player.id) && player->health < player.before.health) pain_ = 1;
}

void Session::on(const net::Died& died) {
  Scenery::on(died);
  if (died.victim != player_id() || first_release_) return;
  ask(net::AskKillCam{.victim = died.victim.bits});
  kill_cam_.expect();
}

void Session::on(rep::Outcome<net::AskKillCam> outcome) {
  if (!outcome.accepted()) kill_cam_.stop();
}

void Session::on(rep::Outcome<net::AddController> outcome) {
  spectating_ = outcome.refusal == net::Refusal::TooManyControllers;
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
