#include "spectator.h"

namespace cubes {
namespace {

using PlayerId = replicate::Id<net::Player>;

// Returns the player with the next higher id, or none after the last.
PlayerId player_after(const replicate::Client& client, PlayerId present) {
  PlayerId next;
  for (auto [id, player] : client.shown<net::Player>()) {
    if (id.bits > present.bits && (!next || id.bits < next.bits)) next = id;
  }
  return next;
}

PlayerId player_named(const replicate::Client& client, const std::string& name) {
  for (auto [id, player] : client.shown<net::Player>()) {
    if (player.name.str() == name) return id;
  }
  return {};
}

}  // namespace

void Spectator::update(const replicate::Client& client, const Pad& pad, float elapsed) {
  if (!name_.empty() && client.shown(player_) == nullptr) player_ = player_named(client, name_);
  if (pad.next_player || pad.free_camera) {
    player_ = pad.next_player ? player_after(client, player_) : PlayerId{};
    name_.clear();
  }
  if (const net::Player* player = client.shown(player_)) {
    name_ = player->name.str();
    camera_ = camera_of(*player);
  } else {
    fly(camera_, pad, elapsed);
  }
}

}  // namespace cubes
