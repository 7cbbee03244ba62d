#include "fuzz/host_game.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "fuzz/arena.h"
#include "fuzz/signed_tokens.h"

namespace fuzz {
namespace {

template <class T>
constexpr rep_type kType = rep::Traits<T>::type;

// An id that the packed encoding cannot shorten.
constexpr rep::AnyId kLongId{0x7654321076543210};

rep::HostConfig config() {
  // The limits are low enough for a short script to pass them, and the low 16 bits of the first tick soon wrap.
  return {.max_connections = 3,
          .max_size = 1U << 16U,
          .first_tick = 65530,
          .log = checking_log(),
          .grace = std::chrono::seconds(20),
          .limits = {.message_rate = 4, .packet_rate = 12, .resync_rate = 8, .open_messages = 6}};
}

}  // namespace

HostGame::HostGame(const rep::TokenOptions* tokens)
    : host_(arena_schema(), config()), world_(host_.world()), requires_tokens_(tokens != nullptr) {
  if (tokens != nullptr) {
    require(!host_.require_tokens(*tokens), "the host refuses its key");
    awaited_.assign(SignedTokens::kUsers.begin(), SignedTokens::kUsers.end());
  }
  require(!host_.listen(network_.endpoint()), "the host cannot listen");
  sampler_ = world_.spawn(sample<net::Sampler>());
  world_.spawn(sample<net::Chest>());
}

void HostGame::play(const Op& op) {
  random_.activate();
  if (op.kind == Op::Kind::Act) return act(static_cast<Act>(op.argument % kActs));
  if (op.kind != Op::Kind::Frame) return network_.deliver(op);
  host_.receive(network_.advance(op));
  for ([[maybe_unused]] const rep::Step each : host_.steps()) step();
  host_.flush();
}

void HostGame::step() {
  for (auto notice = rep::detail::sized<rep_world_notice>(); rep_world_poll(world_.handle(), &notice);) handle(notice);
  for (auto [id, avatar] : world_.edit_all<net::Avatar>()) {
    const net::Steer& steer = world_.input(id);
    arena_validator().check(kType<net::Steer>, &steer);
    heard_ += steer.jump ? 1 : 0;
    // The avatar moves further than the client predicts, so that the client is corrected.
    avatar.at.x = std::clamp(avatar.at.x + steer.stick.x + 0.25F, -100.0F, 100.0F);
    avatar.turn = steer.look;
    avatar.heading += steer.yaw;
    avatar.speed = steer.force;
  }
  for (std::size_t i = 0; i < swarm_.size(); ++i) {
    const float angle = 0.02F * static_cast<float>(i * (world_.tick() % 1000));
    world_.edit(swarm_[i])->at = {9 * std::sin(angle), 9 * std::cos(angle), 3};
  }
  if (world_.tick() % 4 == 0) return;
  net::Sampler& sampler = *world_.edit(sampler_.as<net::Sampler>());
  sampler.at.y += 0.5F;
  sampler.depth += 1;
  sampler.pose.yaw += 50;
  sampler.numbers.fine -= 0.001;
}

void HostGame::handle(const rep_world_notice& notice) {
  const rep::Connection from{notice.connection};
  if (notice.kind == REP_WORLD_NOTICE_MESSAGE) {
    arena_validator().check(notice.type, notice.message);
    ++heard_;
    if (deferring_) return deferred_.push_back(notice);
    answer(notice);
  } else if (notice.kind == REP_WORLD_NOTICE_JOINED) {
    check_identity(from);
    net::Hat hat = sample<net::Hat>();
    hat.wearer = world_.spawn(sample<net::Avatar>(), {.owner = from, .view_radius = 30});
    world_.spawn(hat);
    world_.spawn(net::Wheel{.mount = world_.spawn(net::Wheel{.mount = hat.wearer, .at = {1, 0, 0}})});
    world_.set_team(from, {1});
  } else {
    check_printable(rep::detail::view(notice.reason), "a reason for leaving");
  }
}

void HostGame::check_identity(rep::Connection joined) {
  const rep::Identity identity = world_.identity(joined);
  if (!requires_tokens_) return require(identity.user.empty() && identity.claims.empty(), "an unchecked identity");
  require(std::erase(awaited_, identity.user) == 1, "a client joined with no token, or a forged or used one");
  check_utf8(identity.claims, "claims");
}

void HostGame::answer(const rep_world_notice& notice) {
  bool accepted = true;
  if (notice.type == kType<net::Hello>) {
    accepted = static_cast<const net::Hello*>(notice.message)->stay != 0;
  } else if (notice.type == kType<net::Shoot>) {
    const auto& shoot = *static_cast<const net::Shoot*>(notice.message);
    for (const rep_id id : {shoot.target.bits, sampler_.bits}) {
      const void* then = rep_world_rewind(world_.handle(), notice.connection, notice.ticket, id, kType<net::Sampler>);
      if (then != nullptr) arena_validator().check(kType<net::Sampler>, then);
    }
    for (auto [id, wheel] : world_.all<net::Wheel>()) {
      const void* then =
          rep_world_rewind(world_.handle(), notice.connection, notice.ticket, id.bits, kType<net::Wheel>);
      if (then != nullptr) arena_validator().check(kType<net::Wheel>, then);
    }
    accepted = shoot.numbers.flag;
    if (accepted) world_.spawn(sample<net::Rocket>(), {.owner = {notice.connection}, .ticket = {notice.ticket}});
    world_.send(rep::nearby, net::Bang{.pose = shoot.pose, .numbers = shoot.numbers});
  } else {
    const auto& order = *static_cast<const net::Order*>(notice.message);
    world_.send(rep::everyone, net::News{.text = order.text, .items = order.items, .tags = order.tags});
    if (net::Wizard* wizard = world_.edit(wizard_)) wizard->spells = order.spells;
    for (auto [id, chest] : world_.edit_all<net::Chest>()) chest.bits.assign({order.bits.data(), order.bits.size()});
  }
  rep_world_answer(world_.handle(), notice.connection, notice.ticket, accepted, 1);
}

void HostGame::act(Act act) {
  const std::vector<rep::Connection> connections = world_.connections();
  const rep::Connection first = connections.empty() ? rep::Connection{} : connections.front();
  switch (act) {
    case Act::Grow:
      for (auto [id, chest] : world_.edit_all<net::Chest>()) chest.keys.resize(chest.keys.size() + 160, kLongId);
      return;
    case Act::LongEvent: {
      const std::string text(1300, 'n');
      world_.send(rep::everyone, net::News{.text = text, .about = sampler_});
      world_.send(rep::everyone, net::Bang{.text = text});
      return;
    }
    case Act::Replace:
      world_.destroy(sampler_);
      sampler_ = world_.spawn(sample<net::Sampler>(), {.group = 1});
      return;
    case Act::Teleport:
      for (auto [id, avatar] : world_.edit_all<net::Avatar>()) {
        avatar.at.z = -avatar.at.z;
        avatar.name = "Moved";
        avatar.bag.edit(1).count = 3;
        world_.teleport(id);
      }
      return;
    case Act::Hide:
      return world_.hide(sampler_, first);
    case Act::Defer:
      deferring_ = !deferring_;
      for (const rep_world_notice& notice : std::exchange(deferred_, {})) {
        rep_world_answer(world_.handle(), notice.connection, notice.ticket, true, 0);
      }
      return;
    case Act::Starve:
      return world_.set_budget(first, 32);
    case Act::Pause:
      return host_.set_paused(paused_ = !paused_);
    case Act::Kick:
      return world_.kick(first, "enough");
    case Act::Close:
      return host_.close();
    case Act::Hoard:
      return spawn_chests(6, 170, 0);
    case Act::Bundle:
      return spawn_chests(4, 60, 2);
    case Act::Swarm:
      while (swarm_.size() < 32) swarm_.push_back(world_.spawn(sample<net::Rocket>()));
      return;
    case Act::Conjure:
      return conjure();
    case Act::Travel:
      world_.travel(first, {(world_.space(first).id + 1) % 3});
      world_.set_space(sampler_, world_.space(first));
      world_.send(rep::everyone.in(world_.space(first)), net::News{.about = sampler_});
      return;
  }
}

// Spawns the wizard, or else changes it from one of its two states to the other.
void HostGame::conjure() {
  const auto& first = sample<net::Wizard>();
  if (net::Wizard* wizard = world_.edit(wizard_)) {
    *wizard = *wizard == first ? *static_cast<const net::Wizard*>(changed_wizard()) : first;
  } else {
    wizard_ = world_.spawn(first, {.team = {1}});
  }
}

// The chests of the last such call are destroyed, so that no script makes the world large, and so that their transfers
// are cancelled.
void HostGame::spawn_chests(int count, std::size_t keys, std::uint32_t group) {
  for (const rep::AnyId id : std::exchange(chests_, {})) world_.destroy(id);
  for (const rep::Connection connection : world_.connections()) world_.set_budget(connection, 9000);
  net::Chest chest;
  chest.keys.resize(keys, kLongId);
  for (int i = 0; i < count; ++i) chests_.push_back(world_.spawn(chest, {.group = group}));
}

}  // namespace fuzz
