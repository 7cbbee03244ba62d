// A ring's configuration, checked and with its defaults filled in, and the links that follow from it. rep_ring makes it
// once, when it is created.
#pragma once

#include <memory>
#include <string>

#include "base/log.h"
#include "link/link.h"
#include "ring/match.h"

namespace replicate::impl::ring {

struct Settings {
  explicit Settings(const rep_ring_config* given);
  static Error check(const rep_ring_config* given);

  // A UDP endpoint for this address, encrypted with the match key.
  std::shared_ptr<const Endpoint> udp(const std::string& address) const;
  // Starts a link to another player: through the game's dial function if it gave one, or else over UDP.
  Error connect(const std::string& address, std::shared_ptr<NameLookup> lookup, std::unique_ptr<Link>& link) const;
  LinkOptions link_options() const;

  rep_ring_config config;  // Its texts are cleared. `key` and `build_id` hold copies.
  std::string key;
  std::string build_id;
  Log log;
};

inline std::string string_of(rep_text text) {
  return text.size != 0 ? std::string(text.data, text.size) : std::string();
}

}  // namespace replicate::impl::ring
