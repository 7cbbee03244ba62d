#include "kill_cam_sender.h"

#include <algorithm>
#include <utility>

namespace cubes {
namespace {

// The schema's limit on a clip, in bytes. A larger one would come too late anyway.
constexpr std::size_t kLargestClip = 32768;

}  // namespace

void KillCamSender::add(rep::Id<net::Player> victim, rep::Id<net::Player> killer) {
  deaths_.push_back({.tick = world_.tick(),
                     .victim = victim,
                     .killer = killer,
                     .killer_connection = world_.owner(killer),
                     .victim_at = to_vec(world_.find(victim)->at),
                     .killer_at = to_vec(world_.find(killer)->at)});
}

bool KillCamSender::ask(rep::Id<net::Player> victim) {
  const auto death = std::ranges::find(deaths_, victim, &Death::victim);
  return death != deaths_.end() && !std::exchange(death->asked, true);
}

// A step cuts at most one clip, so that a blast that kills many does not make one tick long.
void KillCamSender::step() {
  const auto age = [&](const Death& death) { return world_.tick() - death.tick; };
  std::erase_if(deaths_, [&](const Death& death) { return age(death) > kTicksToAsk || !world_.alive(death.victim); });
  const auto due =
      std::ranges::find_if(deaths_, [&](const Death& death) { return death.asked && age(death) > kTicksAfter; });
  if (due == deaths_.end()) return;
  send(*due);
  deaths_.erase(due);
}

// The clip leaves out whatever is private to the killer, which is the default. It also leaves out the level, because
// the victim has that already.
void KillCamSender::send(const Death& death) {
  const std::vector<rep::AnyId> objects = objects_to_show(death);
  const auto allow = [&](rep_type type, rep::AnyId id) {
    return type == rep::Traits<net::Explosion>::type || std::ranges::find(objects, id) != objects.end();
  };
  const std::span<const std::uint8_t> clip =
      recorder_.clip({.first_tick = death.tick - std::min(death.tick, kTicksBefore),
                      .last_tick = death.tick + kTicksAfter,
                      .player = death.killer_connection,
                      .allow = allow});
  if (clip.empty() || clip.size() > kLargestClip) return;
  world_.send(world_.owner(death.victim), net::KillCam{.killer = death.killer.bits, .clip = clip});
}

// Picks the killer, the victim, and the bystanders that are nearest to the line of fire.
std::vector<rep::AnyId> KillCamSender::objects_to_show(const Death& death) const {
  struct Bystander {
    rep::AnyId id;
    float detour;
  };
  std::vector<Bystander> bystanders;
  const auto consider = [&](rep::AnyId id, const net::Position& at) {
    bystanders.push_back({id, distance(death.killer_at, to_vec(at)) + distance(to_vec(at), death.victim_at)});
  };
  for (auto [id, player] : world_.all<net::Player>()) {
    if (id != death.killer && id != death.victim && world_.owner(id)) consider(id, player.at);
  }
  for (auto [id, thing] : world_.all<net::Thing>()) consider(id, thing.at);
  std::ranges::sort(bystanders, {}, &Bystander::detour);
  bystanders.resize(std::min(bystanders.size(), kBystanders));

  std::vector<rep::AnyId> objects{death.killer, death.victim};
  for (const Bystander& bystander : bystanders) objects.push_back(bystander.id);
  return objects;
}

}  // namespace cubes
