#include "ring/settings.h"

#include <replicate/c/udp.h>

#include "base/sized.h"

namespace replicate::impl::ring {
namespace {

constexpr std::size_t kMostBuildIdBytes = 256;

// Frees the handle, and returns the endpoint that it held.
std::shared_ptr<const Endpoint> take(rep_endpoint* handle) {
  return handle != nullptr ? std::unique_ptr<rep_endpoint>(handle)->endpoint : nullptr;
}

}  // namespace

Settings::Settings(const rep_ring_config* given)
    : config(read_sized(given)),
      key(string_of(config.match_key)),
      build_id(string_of(config.build_id)),
      log(config.log) {
  fatal_if(check(given));
  config.match_key = config.build_id = {};
  default_to(config.timeout, 3 * kSecond / 2);
  default_to(config.join_timeout, 30 * kSecond);
}

Error Settings::check(const rep_ring_config* given) {
  const rep_ring_config config = read_sized(given);
  if (config.timeout != 0 && (config.timeout < kSecond / 5 || config.timeout > 3600 * kSecond)) {
    return invalid("a ring's timeout must be from 0.2 s to an hour");
  }
  if (config.join_timeout < 0) return invalid("a ring's join_timeout must not be negative");
  if (config.build_id.size > kMostBuildIdBytes) return invalid("a ring's build_id must be at most 256 bytes");
  return {};
}

std::shared_ptr<const Endpoint> Settings::udp(const std::string& address) const {
  rep_encryption options{};
  options.size = sizeof(options);
  options.match_key = {key.data(), key.size()};
  return take(rep_udp({address.data(), address.size()}, &options));
}

Error Settings::connect(const std::string& address, std::shared_ptr<NameLookup> lookup,
                        std::unique_ptr<Link>& link) const {
  const auto endpoint =
      config.dial != nullptr ? take(config.dial(config.user, {address.data(), address.size()})) : udp(address);
  if (!endpoint) return {REP_UNREACHABLE, "the game's dial function has no way to " + address};
  LinkOptions options = link_options();
  options.handshake_timeout = config.join_timeout;
  options.lookup = std::move(lookup);
  return endpoint->connect(options, link);
}

LinkOptions Settings::link_options() const { return {2 * kMaxPlayers, std::max(5 * kSecond, 4 * config.timeout), log}; }

}  // namespace replicate::impl::ring
