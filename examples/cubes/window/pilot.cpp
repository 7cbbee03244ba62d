#include "pilot.h"

#include <algorithm>
#include <cmath>

#include "combat.h"
#include "counters.h"
#include "game.h"
#include "movement.h"

namespace cubes {
namespace {

// This keeps an Offset within the schema's range.
constexpr int kFarthestOffset = 4;
// The client waits this many seconds longer than the host's cooldowns. Jitter then seldom brings two requests from a
// held key so close together that the host refuses the second.
constexpr float kSlack = 0.1F;

net::Offset offset_to(const Coord& cell, const net::Player& player) {
  const Coord feet = cell_of(to_vec(player.at));
  const auto along = [&](int axis) { return static_cast<std::int8_t>(cell[axis] - feet[axis]); };
  return {along(0), along(1), along(2)};
}

}  // namespace

std::optional<Target> target_of(const Ray& ray, const Level& level) {
  constexpr float kHair = 0.002F;
  // Reach is measured to the middle of a cube, which lies up to this much behind its surface.
  constexpr float kHalfDiagonal = 0.87F;
  const std::optional<float> length = trace(ray, level, kReach - kHalfDiagonal - 0.2F);
  if (!length) return std::nullopt;
  return Target{cell_of(ray.at(*length + kHair)), cell_of(ray.at(*length - kHair))};
}

void Pilot::drive(Session& session, const Pad& pad, float elapsed) {
  // During a kill-cam the view is the killer's, so the mouse must not turn the player's own.
  if (session.kill_cam().replay() == nullptr) {
    turn(camera_, pad);
  } else if (pad.pause) {
    session.kill_cam().stop();
  }
  jump_ = jump_ || pad.jump;
  for (float* wait : {&fire_wait_, &hand_wait_, &respawn_wait_}) count_down(*wait, elapsed);

  if (const net::Player* player = session.player()) act(session, *player, pad);
  if (session.step({.walk = pad.walk, .look = true, .yaw = camera_.yaw, .pitch = camera_.pitch, .jump = jump_}))
    jump_ = false;
  if (const net::Player* player = session.player()) camera_.at = eye(*player);
}

float Pilot::recoil() const { return fire_wait_ / (kFireInterval + kSlack); }

void Pilot::act(Session& session, const net::Player& player, const Pad& pad) {
  // The respawn timer is held at its full length while the player lives, so it starts to run at death. Each time it
  // runs out, the client asks to respawn, but not before the kill-cam is over.
  if (!player.dead || (respawn_wait_ == 0 && !session.kill_cam().busy())) {
    if (player.dead) session.ask(net::Respawn{});
    respawn_wait_ = kRespawnDelay + kSlack;
  }
  if (player.dead) return;

  if (pad.fire && fire_wait_ == 0) {
    session.ask(net::Fire{.yaw = camera_.yaw, .pitch = camera_.pitch});
    fire_wait_ = kFireInterval + kSlack;
  }
  if ((pad.build || pad.dig || pad.pick_up) && hand_wait_ == 0) {
    use_hands(session, player, pad);
    hand_wait_ = kHandInterval + kSlack;
  }
}

void Pilot::use_hands(Session& session, const net::Player& player, const Pad& pad) const {
  if (pad.pick_up) {
    session.ask(net::PickUp{});
    return;
  }
  const std::optional<Target> target = target_of(aim(eye(player), camera_.yaw, camera_.pitch), session.level());
  if (!target) {
    session.toast("No cube is within reach");
    return;
  }
  // The request names a cell by its offset from the player. The host measures that from where the player is when the
  // request takes effect, and the predicted position is the best guess at that.
  const net::Player* predicted = session.client().predicted(session.player_id());
  const net::Player& actor = predicted != nullptr ? *predicted : player;
  const net::Offset offset = offset_to(pad.build ? target->before : target->cube, actor);
  if (std::max({std::abs(offset.x), std::abs(offset.y), std::abs(offset.z)}) > kFarthestOffset) return;
  if (pad.build) {
    session.ask(net::PlaceCube{.offset = offset});
  } else {
    session.ask(net::RemoveCube{.offset = offset});
  }
}

}  // namespace cubes
