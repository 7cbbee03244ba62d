#include "host/settings.h"

#include "base/sized.h"

namespace replicate::impl {
namespace {

constexpr Time kLongestGrace = 24 * 3600 * kSecond;

rep_host_config with_defaults(const rep_host_config* given) {
  rep_host_config config = read_sized(given);
  default_to(config.tick_rate, 30);
  default_to(config.send_rate, config.tick_rate);
  default_to(config.max_connections, 64);
  default_to(config.budget, 1200);
  default_to(config.timeout, 10 * kSecond);
  default_to(config.verdict_timeout, 10 * kSecond);
  default_to(config.max_size, 1U << 20U);
  default_to(config.first_tick, 1);
  default_to(config.max_rewind, kSecond / 2);
  default_to(config.max_message_rate, 1000);
  default_to(config.max_packet_rate, 4000);
  default_to(config.max_resync_rate, 16000);
  default_to(config.max_open_messages, 4096);
  default_to(config.max_queued_bytes, 8 * std::clamp(config.max_size, 1U << 20U, 1U << 28U));
  default_to(config.handshake_timeout, config.timeout);
  return config;
}

rep_host_config checked(const rep_host_config* given) {
  fatal_if(HostSettings::check(given));
  return with_defaults(given);
}

}  // namespace

Error HostSettings::check(const rep_host_config* given) {
  const rep_host_config config = with_defaults(given);
  if (config.grace < 0 || config.grace > kLongestGrace) return invalid("a host's grace must be from 0 to 24 hours");
  if (config.max_rewind < 0 || config.max_rewind > 60 * kSecond) {
    return invalid("a host's max_rewind must be from 0 to 60 s");
  }
  if (config.tick_rate > kHighestTickRate) return invalid("a host's tick_rate must be from 1 to 1,000");
  if (config.budget < kLeastBudget) return invalid("a host's budget must be at least 32 bytes a tick");
  if (config.axes > REP_AXES_XZ) return invalid("a host's axes must be XYZ, XY or XZ");
  if (config.timeout < 0 || config.verdict_timeout < 0 || config.handshake_timeout < 0) {
    return invalid("a host's time-outs must not be negative");
  }
  if (config.max_size > 1U << 28U) return invalid("a host's max_size must be at most 256 MiB");
  return {};
}

HostSettings::HostSettings(const rep_host_config* given)
    : config(checked(given)),
      build_id(config.build_id != nullptr ? config.build_id : ""),
      send_interval(std::max(1U, (config.tick_rate + config.send_rate / 2) / config.send_rate)),
      period(kSecond / config.tick_rate),
      log(config.log),
      workers(config.executor),
      kernels(&choose_kernels(config.portable)) {
  config.build_id = nullptr;
}

}  // namespace replicate::impl
