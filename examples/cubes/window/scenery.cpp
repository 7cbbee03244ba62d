#include "scenery.h"

#include "figures.h"

namespace cubes {

void Scenery::update(const rep::Client& client, float elapsed) {
  if (stale_) build_level(client);
  grow_older(explosions_, elapsed, kExplosionLife, 64);
  grow_older(kills_, elapsed, 6, 5);
}

void Scenery::clear_effects() {
  explosions_.clear();
  kills_.clear();
}

void Scenery::on(const net::Died& died) {
  const std::string victim = died.victim_name.str();
  const std::string killer = died.killer_name.str();
  kills_.push_back({killer == victim ? victim + " blew up" : killer + " got " + victim});
}

// There is one object of each type, and nothing happens until the client holds both.
void Scenery::build_level(const rep::Client& client) {
  for (auto [info_id, info] : client.latest<net::GameInfo>()) {
    for (auto [id, modifications] : client.latest<net::Modifications>()) {
      landscape_.reset(info.seed, modifications);
      has_level_ = true;
      stale_ = false;
    }
  }
}

}  // namespace cubes
