#include "ring/settings.h"

#include <replicate/c/udp.h>

#include "base/sized.h"

namespace replicate::impl::ring {
namespace {

constexpr std::size_t kMostBuildIdBytes = 256;

std::shared_ptr<const Endpoint> take(rep_endpoint* handle) {
  if (handle == nullptr) fatal("a ring's dial function must return an endpoint");
  return std::unique_ptr<rep_endpoint>(handle)->endpoint;
}

}  // namespace

Settings::Settings(const rep_ring_config* given)
    : config(read_sized(given)), key(string_of(config.key)), build_id(string_of(config.build_id)), log(config.log) {
  config.key = config.build_id = {};
  default_to(config.timeout, 3 * kSecond / 2);
  default_to(config.join_timeout, 30 * kSecond);
  if (config.timeout < kSecond / 5 || config.timeout > 3600 * kSecond) {
    fatal("a ring's timeout must be from 0.2 s to an hour");
  }
  if (config.join_timeout < 0) fatal("a ring's join_timeout must not be negative");
  if (build_id.size() > kMostBuildIdBytes) fatal("a ring's build_id must be at most 256 bytes");
}

std::shared_ptr<const Endpoint> Settings::udp(const std::string& address) const {
  rep_encryption options{};
  options.size = sizeof(options);
  options.match_key = {key.data(), key.size()};
  return take(rep_udp({address.data(), address.size()}, &options));
}

std::shared_ptr<const Endpoint> Settings::endpoint_for(const std::string& address) const {
  return config.dial != nullptr ? take(config.dial(config.user, {address.data(), address.size()})) : udp(address);
}

LinkOptions Settings::link_options() const { return {2 * kMaxPlayers, std::max(5 * kSecond, 4 * config.timeout), log}; }

}  // namespace replicate::impl::ring
