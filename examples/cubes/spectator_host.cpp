#include "spectator_host.h"

#include <thread>

namespace cubes {
namespace {

// A spectator's camera may fly anywhere, so its viewpoint takes in the level's corners.
constexpr rep::Viewpoint kWholeIsland{.at = kSpectatorView.at, .radius = Level::kWidth};

rep::HostConfig config_with(rep::Log log) {
  rep::HostConfig config = Game::config;
  // A spectator sees about three times as much as a player.
  config.budget = 3600;
  config.log = log;
  return config;
}

}  // namespace

SpectatorHost::SpectatorHost(const rep::Recorder& recorder, rep::Time delay, rep::Log log)
    : host_(net::schema(), config_with(log)), feed_(recorder, host_.world(), delay) {}

// This host's clock is the game's steps. It is always told that exactly one more is due.
void SpectatorHost::step() {
  host_.receive(host_.next_step_time());
  for ([[maybe_unused]] const rep::Step step : host_.steps()) {
    net::dispatch(host_.world(), *this);
    feed_.step();
  }
  host_.flush();
}

void SpectatorHost::close() {
  constexpr rep::Time kFrame = std::chrono::milliseconds(5);
  host_.close("the game is over");
  for (rep::Time now = host_.next_step_time(); !host_.closed(); now += kFrame) {
    host_.receive(now);
    host_.flush();
    std::this_thread::sleep_for(kFrame);
  }
}

void SpectatorHost::on(rep::Joined joined) { host_.world().set_viewpoint(joined.connection, kWholeIsland); }

}  // namespace cubes
