#include "player.h"

#include <algorithm>

#include "riding.h"

namespace arena {
namespace {

// A crate is predicted from the first of these distances, and until the second, so that it does not flit in and out.
constexpr float kNear = 7;
constexpr float kFar = 8;

}  // namespace

Player::Player(const rep::Endpoint& host) {
  client_.set_corrections(kCorrections);
  client_.connect(host);
}

void Player::frame(rep::Time now, const std::function<Controls()>& read_controls) {
  client_.receive(now);
  net::dispatch(client_, *this);
  choose_what_to_predict();
  for (const rep::Step step : client_.steps()) {
    if (!step.replay) {
      const Controls controls = read_controls();
      for (auto [id, car] : client_.owned<net::Car>()) client_.set_input(id, controls.drive);
      for (auto [id, walker] : client_.owned<net::Walker>()) client_.set_input(id, controls.walk);
    }
    Scene scene;
    for (auto [id, car] : client_.predicted<net::Car>()) scene.cars.push_back({id, car, client_.input(id)});
    for (auto [id, walker] : client_.predicted<net::Walker>()) scene.walkers.push_back({id, walker, client_.input(id)});
    for (auto prop : client_.predicted<net::Prop>()) scene.props.push_back(prop);
    for (auto platform : client_.predicted<net::Platform>()) scene.platforms.push_back(platform);
    physics_.step(scene, step.dt);
    move_riders(scene, step.dt);
  }
  client_.flush();
}

// Predicts the platform, the cars and the ball, and each crate that a car or the ball may soon run into.
void Player::choose_what_to_predict() {
  std::vector<net::Place> movers;
  for (auto [id, platform] : client_.latest<net::Platform>()) client_.set_predicted(id, true);
  for (auto [id, car] : client_.latest<net::Car>()) {
    client_.set_predicted(id, true);
    movers.push_back(car.at);
  }
  for (auto [id, prop] : client_.latest<net::Prop>()) {
    if (prop.kind == net::PropKind::Ball) movers.push_back(prop.at);
  }
  for (auto [id, prop] : client_.latest<net::Prop>()) {
    const float reach = client_.predicted(id) != nullptr ? kFar : kNear;
    const auto is_near = [&, at = prop.at](net::Place mover) { return distance(mover, at) < reach; };
    client_.set_predicted(id, std::ranges::any_of(movers, is_near));
  }
}

}  // namespace arena
