#include "match.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace moment {
namespace {

// A little off 120 a second, so that frames fall at every phase of a tick.
constexpr rep::Time kFrame = 8330us;

rep::ClientConfig config_with_log(const Setting& setting, std::vector<std::string>& log) {
  rep::ClientConfig config = setting.client;
  config.log.user = &log;
  config.log.write = [](void* user, rep_log_level, const char* line) {
    static_cast<std::vector<std::string>*>(user)->emplace_back(line);
  };
  return config;
}

void move(Car& car, const Drive& drive, float dt) {
  car.at.x += (car.speed + kStickSpeed * drive.stick) * dt;
  car.heading = std::remainder(car.heading + car.spin * dt, 360.0F);
  if (drive.honk) ++car.honks;
}

// The movement that host and client share. `side` is a World or a Client, and `each` gives its objects of one type.
template <class Side, class Each>
void simulate(const Match& match, Side& side, Each each, float dt) {
  for (auto [id, ball] : each(Ball{})) ball.at.x += ball.speed * dt;
  for (auto [id, walker] : each(Walker{})) walker.at.x += kStickSpeed * side.input(id).stick * dt;
  for (auto [id, car] : each(Car{})) {
    move(car, side.input(id), dt);
    if (match.portal && match.portal(car)) side.teleport(id);
    if (!match.collide) continue;
    for (auto [ball_id, ball] : each(Ball{})) match.collide(car, ball);
  }
}

}  // namespace

Player::Player(const Setting& setting, std::uint64_t seed)
    : link(setting.link, seed), client(schema(), config_with_log(setting, log)), conditions_(setting.link) {}

int Player::count(Notice::Kind kind, rep::AnyId id) const {
  const auto matches = [&](const Notice& notice) { return notice.kind == kind && (!id || notice.id == id); };
  return static_cast<int>(std::ranges::count_if(notices, matches));
}

void Player::note(const Notice& notice) {
  notices.push_back(notice);
  if (heard) heard(notice);
}

Match::Match(const Setting& setting) : host(schema(), setting.host), setting_(setting) {
  for (int i = 0; i < setting.crowd; ++i) crowd_.push_back(world.spawn(Bystander{.at = {0, static_cast<float>(i)}}));
}

Player& Match::connect() {
  Player& player = players_.emplace_back(setting_, players_.size() + 1);
  player.client.connect(player.link.to(host.local()));
  return player;
}

Player& Match::join() {
  Player& player = connect();
  for (const rep::Time limit = now_ + 20s; !player.client.ready(); run_frame()) {
    if (now_ > limit) throw std::runtime_error("the player never became ready");
  }
  run(3s);
  return player;
}

void Match::run(rep::Time length) {
  for (const rep::Time end = now_ + length; now_ < end;) run_frame();
}

void Match::in_step(std::function<void()> action) {
  for (action_ = std::move(action); action_;) run_frame();
}

void Match::interrupt(Player& player, const std::function<void()>& meanwhile) {
  const std::uint64_t resumed = player.client.stats().resumed;
  player.set_cut(true);
  run(2s);
  in_step(meanwhile);
  run(2s);
  player.set_cut(false);
  run(4s);
  if (player.client.stats().resumed == resumed) throw std::runtime_error("the player did not resume");
}

rep::Verdict<> Match::on(rep::From<Fire> fire) {
  on_fire(fire);
  return rep::accept;
}

rep::Verdict<> Match::on(rep::From<Throw> thrown) {
  on_throw(thrown);
  return rep::accept;
}

void Match::run_frame() {
  now_ += kFrame;
  host.receive(now_);
  for (const rep::Step step : host.steps()) step_host(step);
  host.flush();
  for (Player& player : players_) {
    player.client.receive(now_);
    if (player.dispatches) dispatch(player.client, player);
    if (player.steps) {
      for (const rep::Step step : player.client.steps()) step_client(player, step);
    }
    if (player.draw) player.draw();
    player.client.flush();
  }
}

void Match::step_host(rep::Step step) {
  dispatch(world, *this);
  const auto each = [&]<class T>(const T&) { return world.edit_all<T>(); };
  simulate(*this, world, each, step.dt);
  // The crowd wanders, so that the host cannot send it in a few bits.
  for (const rep::Id<Bystander> id : crowd_) {
    Vec2& at = world.edit(id)->at;
    at.x += std::sin(static_cast<float>(step.tick) * at.y);
  }
  if (script) script(step);
  if (action_) std::exchange(action_, {})();
}

void Match::step_client(Player& player, rep::Step step) {
  rep::Client& client = player.client;
  if (step.replay) ++player.replayed_steps;
  if (!step.replay && player.pad) {
    const Drive drive = player.pad();
    for (auto [id, car] : client.owned<Car>()) client.set_input(id, drive);
    for (auto [id, walker] : client.owned<Walker>()) client.set_input(id, Walk{drive.stick});
  }
  if (player.before_step) player.before_step(step);
  const auto each = [&]<class T>(const T&) { return client.predicted<T>(); };
  simulate(*this, client, each, step.dt);
  if (player.after_step) player.after_step(step);
}

void Track::add(double x) {
  if (frames++ != 0) {
    most_forward = std::max(most_forward, x - last);
    most_back = std::max(most_back, last - x);
    still = x == last ? still + 1 : 0;
    most_still = std::max(most_still, still);
  }
  last = x;
}

}  // namespace moment
