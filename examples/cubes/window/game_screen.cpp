#include "game_screen.h"

#include <stdexcept>

#include <fmt/core.h>

#include "hud.h"

namespace cubes {

namespace cli = rep::cli;

GameScreen::GameScreen(Canvas& canvas, const Launch& launch, LocalHost* host)
    : canvas_(canvas),
      host_(host),
      settings_(launch.settings),
      session_(host != nullptr ? host->endpoint() : rep::udp(*launch.join, launch.encryption), launch.name,
               launch.token, settings_) {}

bool GameScreen::update(Window& window, rep::Time now, float elapsed) {
  const Pad pad = window.read_pad(settings_, elapsed);
  session_.apply(settings_);
  if (host_ != nullptr) host_->run(now);
  session_.receive(now, elapsed);
  if (session_.spectating()) {
    spectator_.update(session_.client(), pad, elapsed);
    session_.step({});
  } else {
    pilot_.drive(session_, pad, elapsed);
  }
  graphs_.record(session_.client().stats(), elapsed);

  const net::Player* player = session_.player();
  if (!began_ && session_.has_level() && (player != nullptr || session_.spectating())) {
    cli::log(player != nullptr ? "playing as " + player->name.str() : "watching as a spectator");
    began_ = true;
  }
  return !pad.quit && !session_.ending();
}

void GameScreen::draw(float elapsed) {
  ++frames_;
  if (!began_) return draw_loading(canvas_, session_);
  if (const net::Player* killer = session_.kill_cam().killer()) {
    // The clip has no level, so it is shown in the live one.
    const Replay& replay = *session_.kill_cam().replay();
    scene_.draw({replay.client(), session_.landscape(), replay.explosions(), camera_of(*killer),
                 session_.kill_cam().killer_id()},
                elapsed);
    return draw_kill_cam_hud(canvas_, *killer, replay);
  }
  draw_play(elapsed);
  if (settings_.graphs) graphs_.draw(canvas_);
}

void GameScreen::draw_play(float elapsed) {
  View view{session_.client(),    session_.landscape(), session_.explosions(), pilot_.camera(),
            session_.player_id(), pilot_.recoil(),      settings_.ghosts};
  if (session_.spectating()) {
    view.camera = spectator_.camera();
    view.player = spectator_.player();
  }
  scene_.draw(view, elapsed);
  if (session_.spectating()) {
    draw_spectator_hud(canvas_, session_, session_.client().shown(view.player));
  } else {
    draw_hud(canvas_, session_, settings_);
  }
}

void GameScreen::leave() {
  constexpr rep::Time kLongestGoodbye = std::chrono::seconds(2);
  session_.leave();
  for (const rep::Time end = cli::now() + kLongestGoodbye; !session_.client().closed() && cli::now() < end;) {
    cli::sleep_until(cli::now() + kShortestFrame);
    session_.continue_leaving(cli::now());
  }
}

void GameScreen::report() const {
  if (const std::optional<rep::Error>& ending = session_.ending()) {
    if (ending->code() != rep::Code::HostClosed) throw std::runtime_error(ending->message());
    cli::log(ending->message());
  } else if (!began_) {
    cli::log("left before the game began");
  }
  const rep::ClientStats stats = session_.client().stats();
  fmt::print("{} frames, {} steps, {} corrections\n", frames_, stats.steps, stats.corrections);
}

}  // namespace cubes
