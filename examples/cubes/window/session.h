// The client's side of Cubes. It joins the host, handles the client's notices, and predicts the player. It also
// remembers recent explosions, kills and messages for as long as they are on the screen.
//
// Each frame calls receive() and then step(), and draws afterwards.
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
  // How long ago it happened, in seconds.
  float age = 0;
};

class Session {
 public:
  Session(const rep::Endpoint& host, const std::string& name, std::string_view token, const Settings& settings);

  void apply(const Settings& settings);
  // Takes in what has arrived, and passes each notice to an on() handler. `elapsed` is the seconds since the last call.
  void receive(rep::Time now, float elapsed);
  // Runs the prediction steps that are due, and then sends. Returns false if no new step was due, in which case `input`
  // went unused.
  bool step(const net::Move& input);
  void leave();
  // After leave(), call this until the client is closed. It handles no more notices.
  void continue_leaving(rep::Time now);
  // Shows a line of text on the HUD for a moment.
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
  // This client's controller and player, as they should be drawn. Each is null until the host has let this client play.
  const net::PlayerController* controller() const { return client_.shown(controller_); }
  const net::Player* player() const { return client_.shown(player_id()); }
  rep::Id<net::Player> player_id() const;

  const std::deque<Recent<net::Explosion>>& explosions() const { return explosions_; }
  const std::deque<Recent<std::string>>& kills() const { return kills_; }
  const std::deque<Recent<std::string>>& toasts() const { return toasts_; }
  // Is 1 when the player has just been hurt, and fades to 0.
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
