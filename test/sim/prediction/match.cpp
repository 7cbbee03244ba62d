#include "match.h"

#include <cmath>
#include <stdexcept>

namespace prediction {

void walk(net::Avatar& avatar, const net::Move& move, float dt) {
  avatar.velocity.x = std::lerp(avatar.velocity.x, move.stick.x * kSpeed, 0.75F);
  avatar.velocity.y = std::lerp(avatar.velocity.y, move.stick.y * kSpeed, 0.75F);
  avatar.at.x += avatar.velocity.x * dt;
  avatar.at.y += avatar.velocity.y * dt;
  if (move.jump) ++avatar.jumps;
}

net::Move fidget(std::uint64_t step) {
  const float angle = static_cast<float>(step) * 0.3F;
  return {.stick = {std::cos(angle), std::sin(angle)}, .jump = step % 7 == 0};
}

Player::Player(const PlayerSetup& setup, const rep::Endpoint& host, rep::Time now)
    : link(setup.link, setup.seed),
      client(net::schema(), {.encoding = setup.encoding}),
      setup_(setup),
      next_frame_(now + 1ms) {
  client.connect(link.to(host));
}

void Player::frame() {
  // The player's clock shares neither its origin nor its rate with the host's.
  client.receive(1h + std::chrono::duration_cast<rep::Time>(next_frame_ * (1 + setup_.drift)));
  net::dispatch(client, *this);
  for (const rep::Step step : client.steps()) run_step(step);
  if (draw) draw();
  client.flush();
  next_frame_ += rep::Time(1s) / setup_.frame_rate;
}

void Player::run_step(rep::Step step) {
  if (!step.replay) {
    ++steps;
    for (auto [id, latest] : client.owned<net::Avatar>()) {
      const net::Move move = pad ? pad(id) : net::Move{};
      client.set_input(id, move);
      presses += move.jump ? 1 : 0;
    }
  }
  for (auto [id, predicted] : client.predicted<net::Avatar>()) walk(predicted, client.input(id), step.dt);
  for (auto [id, rocket] : client.predicted<net::Rocket>()) rocket.at.x += kSpeed * step.dt;
  if (stepped) stepped(step);
}

Player& Match::connect(const PlayerSetup& setup) {
  Player& player = players_.emplace_back(setup, host.local(), now_);
  newest_avatar_ = {};
  for (const rep::Time limit = now_ + 10s; !newest_avatar_; run(kTick)) {
    if (now_ > limit) throw std::runtime_error("the player never joined");
  }
  player.avatar = newest_avatar_;
  return player;
}

Player& Match::join(const PlayerSetup& setup) {
  Player& player = connect(setup);
  run(3s);
  if (!player.client.ready()) throw std::runtime_error("the player never became ready");
  return player;
}

void Match::run(rep::Time length) {
  const rep::Time end = now_ + length;
  while (true) {
    const auto first = std::ranges::min_element(players_, {}, &Player::next_frame);
    const bool hosts_turn = first == players_.end() || next_tick_ <= first->next_frame();
    now_ = std::min(end, hosts_turn ? next_tick_ : first->next_frame());
    if (now_ == end) return;
    if (hosts_turn) {
      tick();
    } else {
      first->frame();
    }
  }
}

double Match::ticks() const { return last_tick() + millis(now_ - stepped_at_) / millis(kTick); }

void Match::on(rep::Joined joined) {
  newest_avatar_ = world.spawn(net::Avatar{}, {.owner = joined.connection, .view_radius = 200});
}

void Match::tick() {
  host.receive(now_);
  for (const rep::Step step : host.steps()) {
    stepped_at_ = now_;
    net::dispatch(world, *this);
    for (auto [id, avatar] : world.edit_all<net::Avatar>()) walk(avatar, world.input(id), step.dt);
    for (auto [id, rocket] : world.edit_all<net::Rocket>()) rocket.at.x += kSpeed * step.dt;
    for (const auto& script : scripts) script(step);
  }
  host.flush();
  next_tick_ = host.next_step_time();
}

}  // namespace prediction
