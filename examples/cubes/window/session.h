// The client's side of Cubes. It joins the host, handles the client's notices, and predicts the player. It also
// asks for a kill-cam when the player dies, and remembers recent messages for as long as they are on the screen.
//
// Each frame calls receive() and then step(), and draws afterwards.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include <replicate/client.h>
#include <replicate/simulator.h>

#include "kill_cam.h"
#include "scenery.h"
#include "settings.h"

namespace cubes {

class Session : public Scenery {
 public:
  Session(const rep::Endpoint& host, std::string_view name, std::string_view token, const Settings& settings);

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
  KillCam& kill_cam() { return kill_cam_; }
  // Whether the host has no seat for this client, and only lets it watch.
  bool spectating() const { return spectating_; }
  // This client's controller and player, as they should be drawn. Each is null until the host has let this client play.
  const net::PlayerController* controller() const { return client_.shown(controller_); }
  const net::Player* player() const { return client_.shown(player_id()); }
  rep::Id<net::Player> player_id() const;

  const std::deque<Recent<std::string>>& toasts() const { return toasts_; }
  // Is 1 when the player has just been hurt, and fades to 0.
  float pain() const { return pain_; }
  // Why the connection ended, once it has.
  const std::optional<rep::Error>& ending() const { return ending_; }

  using Scenery::on;
  void on(rep::Ready /*ready*/) { client_.send(net::AddController{}); }
  void on(const rep::Disconnected& disconnected) { ending_ = disconnected.error; }
  void on(rep::Appeared<net::PlayerController> appeared) { controller_ = appeared.id; }
  void on(rep::Changed<net::Player> player);
  void on(const net::Died& died);
  void on(const net::KillCam& kill_cam) { kill_cam_.start(kill_cam); }
  void on(rep::Outcome<net::AskKillCam> outcome);
  void on(rep::Outcome<net::AddController> outcome);
  template <rep::OfKind<rep::Kind::Request, rep::Kind::Command> T>
  void on(rep::Outcome<T> outcome) {
    if (outcome.refusal) toast(explain(*outcome.refusal));
    if (outcome.status == rep::OutcomeStatus::Paused) toast("The game is paused");
  }

 private:
  void connect();
  static const char* explain(net::Refusal refusal);

  rep::SimulatedLink link_;
  rep::Endpoint endpoint_;
  std::string name_;
  std::string token_;
  rep::Client client_{net::schema()};
  // Whether the host runs the first release, which has no kill-cam.
  bool first_release_ = false;
  bool spectating_ = false;
  KillCam kill_cam_;
  rep::Id<net::PlayerController> controller_;
  std::deque<Recent<std::string>> toasts_;
  float pain_ = 0;
  std::optional<rep::Error> ending_;
};

}  // namespace cubes
