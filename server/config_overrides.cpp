#include "server/config_overrides.h"

#include <array>

namespace replicate::server {
namespace {

using Config = rep_host_config;

struct CountOption {
  const char* name;
  const char* help;
  std::uint32_t Config::*member;
  std::uint64_t least = 1;
  std::uint64_t most = 1'000'000'000;
};

struct DurationOption {
  const char* name;
  const char* help;
  rep_time Config::*member;
};

constexpr std::array kCounts{
    CountOption{"max-clients", "most clients at once", &Config::max_connections, 1, 1'000'000},
    CountOption{"budget", "payload bytes a tick for each client", &Config::budget, 32, 1'000'000},
    CountOption{"max-message-rate", "requests and commands a second from a client", &Config::max_message_rate},
    CountOption{"max-packet-rate", "packets a second from a client", &Config::max_packet_rate},
    CountOption{"max-resync-rate", "full updates that a client may ask for a second", &Config::max_resync_rate},
    CountOption{"max-open-messages", "messages of a client that may await an answer", &Config::max_open_messages},
    CountOption{"max-queued-bytes", "reliable bytes that a client may leave unread", &Config::max_queued_bytes},
    CountOption{"max-clients-per-address", "clients from one IP address", &Config::max_connections_per_address},
    CountOption{"max-handshakes-per-address", "unfinished handshakes from one IP address",
                &Config::max_handshakes_per_address},
};

constexpr std::array kDurations{
    DurationOption{"grace", "how long a client may take to resume; 0 for not at all", &Config::grace},
    DurationOption{"timeout", "silence after which a client is dropped", &Config::timeout},
    DurationOption{"handshake-timeout", "time for each stage of a handshake", &Config::handshake_timeout},
};

// An operator may not override these parts of HostConfig. They are listed so that the error can say so.
constexpr std::array kGameOnlyOptions{"tick-rate",   "send-rate",  "axes",       "verdict-timeout", "max-size",
                                      "check-edits", "first-tick", "max-rewind", "fixed-budget",    "portable"};

std::string with_default(const char* help) { return std::string(help) + " (default: the game's)"; }

}  // namespace

void add_override_options(cli::CommandLine& line, ConfigOverrides& overrides) {
  for (const CountOption& count : kCounts) {
    line.count({count.name, "N", with_default(count.help)}, overrides.counts[count.name], count.least, count.most);
  }
  for (const DurationOption& option : kDurations) {
    line.duration({option.name, "SECONDS", with_default(option.help)}, overrides.times[option.name],
                  std::chrono::seconds(1), std::chrono::hours(24));
  }
  for (const char* name : kGameOnlyOptions) line.refuse(name, "can only be set by the game, in its HostConfig");
  line.refuse("max-connections", "is called max-clients here");
}

void apply_overrides(const ConfigOverrides& overrides, rep_host_config& config) {
  for (const CountOption& count : kCounts) {
    if (const auto& value = overrides.counts.at(count.name)) config.*count.member = static_cast<std::uint32_t>(*value);
  }
  for (const DurationOption& option : kDurations) {
    if (const auto& value = overrides.times.at(option.name)) config.*option.member = value->count();
  }
}

}  // namespace replicate::server
