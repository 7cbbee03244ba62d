#include "bot.h"

#include <algorithm>

#include "pose.h"

namespace arena {
namespace {

// The angle through which the client's car would have to turn left to face the ball.
float bearing_of_ball(const rep::Client& client) {
  for (auto [car_id, latest] : client.owned<net::Car>()) {
    const net::Car* car = client.shown(car_id);
    for (auto [id, prop] : client.shown<net::Prop>()) {
      if (car == nullptr || prop.kind != net::PropKind::Ball) continue;
      const net::Place ball = pose_of(*car).to_local(prop.at);
      return std::atan2(ball.y, ball.x);
    }
  }
  return 0;
}

}  // namespace

Controls Bot::decide(const rep::Client& client) {
  if (steps_left_ == 0) {
    steps_left_ = 6 + static_cast<unsigned>(random_() % 10);
    const float bearing = bearing_of_ball(client);
    drive_ = {.throttle = std::abs(bearing) > 1.5F ? 0.3F : 1, .steering = std::clamp(1.5F * bearing, -1.0F, 1.0F)};
    // Reversing now and then gets it out of corners.
    if (random_() % 12 == 0) drive_.throttle = -1;
  }
  --steps_left_;
  return {.drive = drive_, .walk = {}};
}

}  // namespace arena
