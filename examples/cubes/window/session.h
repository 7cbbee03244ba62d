// The client's side of Cubes: it joins, predicts its player, and keeps what the notices tell until it has been seen.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include <replicate/client.h>
#include <replicate/simulator.h>

#include "landscape.h"
#include "settings.h"

namespace cubes {

namespace rep = replicate;

template <class T>
struct Recent {
  T value;
  // Seconds.
  float age = 0;
};

class Session {
 public:
  Session(const rep::Endpoint& host, const std::string& name, std::string_view token, const Settings& settings);

  void apply(const Settings& settings);
  // Takes in what has arrived, `elapsed` seconds after the last time.
  void receive(rep::Time now, float elapsed);
  // Runs the steps that are due, and sends. False if none was new, so that `input` went unused.
  bool step(const net::Move& input);
  void leave();
  // Until the client is closed. It hears no more notices.
  void continue_leaving(rep::Time now);
  // Shows a line for a moment.
  void toast(const char* text);

  // Sends a request or command in the name of this client's controller.
  template <class T>
  void ask(T message) {
    message.controller = controller_;
    client_.send(message);
  }

  const rep::Client& client() const { return client_; }
  Landscape& landscape() { return landscape_; }
  const Level& level() const { return landscape_.level(); }
  // As shown. Each is null until the host has let this client play.
  const net::PlayerController* controller() const { return client_.shown(controller_); }
  const net::Player* player() const { return client_.shown(player_id()); }
  rep::Id<net::Player> player_id() const;

  const std::deque<Recent<net::Explosion>>& explosions() const { return explosions_; }
  const std::deque<Recent<std::string>>& kills() const { return kills_; }
  const std::deque<Recent<std::string>>& toasts() const { return toasts_; }
  // 1 when the player was just hurt, fading to 0.
  float pain() const { return pain_; }
  // Why the connection ended, once it has.
  const std::optional<rep::Error>& ending() const { return ending_; }

  void on(rep::Ready ready);
  void on(const rep::Disconnected& disconnected) { ending_ = disconnected.error; }
  void on(rep::Appeared<net::PlayerController> appeared) { controller_ = appeared.id; }
  void on(rep::Changed<net::Modifications> modifications) { landscape_.apply(*modifications); }
  void on(rep::Changed<net::Player> player);
  void on(const net::Explosion& explosion) { explosions_.push_back({explosion}); }
  void on(const net::Died& died);
  template <rep::OfKind<rep::Kind::Request, rep::Kind::Command> T>
  void on(rep::Outcome<T> outcome) {
    if (outcome.refusal) toast(explain(*outcome.refusal));
    if (outcome.status == rep::OutcomeStatus::Paused) toast("The game is paused");
  }

 private:
  static const char* explain(net::Refusal refusal);

  rep::SimulatedLink link_;
  rep::Client client_{net::schema()};
  Landscape landscape_;
  rep::Id<net::PlayerController> controller_;
  std::deque<Recent<net::Explosion>> explosions_;
  std::deque<Recent<std::string>> kills_;
  std::deque<Recent<std::string>> toasts_;
  float pain_ = 0;
  std::optional<rep::Error> ending_;
};

}  // namespace cubes
