#include "replay_controls.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace cubes {
namespace {

constexpr double kSlowest = 0.125;
constexpr double kFastest = 32;
constexpr double kJumpSeconds = 5;

}  // namespace

ReplayControls::ReplayControls(Replay& replay)
    : replay_(replay),
      paused_(replay.playback().status().speed == 0),
      speed_(paused_ ? 1 : replay.playback().status().speed) {}

void ReplayControls::apply(const Pad& pad) {
  const rep::PlaybackStatus status = replay_.playback().status();
  if (pad.pause) paused_ = !paused_;
  if (pad.speed != 0) speed_ = std::clamp(std::ldexp(speed_, pad.speed), kSlowest, kFastest);
  // The picture stands still while the time bar is held.
  replay_.playback().set_speed(paused_ || pad.time_bar ? 0 : speed_);

  if (pad.jump_in_time != 0) seek(status.position + pad.jump_in_time * kJumpSeconds * status.tick_rate);
  if (pad.restart) seek(0);
  if (pad.time_bar && pad.time_bar != held_) seek(std::lerp(status.first_tick, status.last_tick, *pad.time_bar));
  held_ = pad.time_bar;

  if (pad.next_player) view(next_player());
  if (pad.free_camera) view({});
}

void ReplayControls::move_camera(const Pad& pad, float elapsed) {
  if (const net::Player* shown = replay_.client().shown(player())) {
    camera_ = camera_of(*shown);
  } else {
    fly(camera_, pad, elapsed);
  }
}

// In a player's view the client owns that player's objects, just as the player's own client did.
rep::Id<net::Player> ReplayControls::player() const {
  for (auto [id, controller] : replay_.client().owned<net::PlayerController>()) return controller.player;
  return {};
}

void ReplayControls::seek(double tick) {
  replay_.playback().seek(static_cast<rep::Tick>(std::max(std::round(tick), 0.0)));
  replay_.clear_effects();
}

void ReplayControls::view(rep::Connection player) {
  if (player) {
    replay_.playback().view(player);
  } else {
    replay_.playback().view(rep::Space{});
  }
}

// After the last player comes none, which stands for the free camera.
rep::Connection ReplayControls::next_player() const {
  const std::vector<rep::Connection> players = replay_.playback().players();
  auto next = std::ranges::find(players, rep::Connection{replay_.playback().status().player});
  next = next != players.end() ? next + 1 : players.begin();
  return next != players.end() ? *next : rep::Connection{};
}

}  // namespace cubes
