#pragma once

#include <memory>
#include <string>

#include "base/log.h"
#include "link/link.h"
#include "ring/match.h"

namespace replicate::impl::ring {

// A ring's configuration, checked and with its defaults filled in.
struct Settings {
  explicit Settings(const rep_ring_config* given);
  static Error check(const rep_ring_config* given);

  std::shared_ptr<const Endpoint> udp(const std::string& address) const;
  // To another player.
  Error connect(const std::string& address, std::shared_ptr<NameLookup> lookup, std::unique_ptr<Link>& link) const;
  LinkOptions link_options() const;

  rep_ring_config config;
  std::string key;
  std::string build_id;
  Log log;
};

inline std::string string_of(rep_text text) {
  return text.size != 0 ? std::string(text.data, text.size) : std::string();
}

}  // namespace replicate::impl::ring
