#include "server/tuning.h"

#include <array>

namespace replicate::server {
namespace {

using Config = rep_host_config;

struct Count {
  const char* name;
  const char* help;
  std::uint32_t Config::*member;
  std::uint64_t least = 1;
  std::uint64_t most = 1'000'000'000;
};

struct Span {
  const char* name;
  const char* help;
  rep_time Config::*member;
};

constexpr std::array kCounts{
    Count{"max-clients", "most clients at once", &Config::max_connections, 1, 1'000'000},
    Count{"budget", "payload bytes a tick for each client", &Config::budget, 32, 1'000'000},
    Count{"max-message-rate", "requests and commands a second from a client", &Config::max_message_rate},
    Count{"max-packet-rate", "packets a second from a client", &Config::max_packet_rate},
    Count{"max-resync-rate", "full updates that a client may ask for a second", &Config::max_resync_rate},
    Count{"max-open-messages", "messages of a client that may await an answer", &Config::max_open_messages},
    Count{"max-queued-bytes", "reliable bytes that a client may leave unread", &Config::max_queued_bytes},
    Count{"max-clients-per-address", "clients from one IP address", &Config::max_connections_per_address},
    Count{"max-handshakes-per-address", "unfinished handshakes from one IP address",
          &Config::max_handshakes_per_address},
};

constexpr std::array kSpans{
    Span{"grace", "how long a client may take to resume; 0 for not at all", &Config::grace},
    Span{"timeout", "silence after which a client is dropped", &Config::timeout},
    Span{"handshake-timeout", "time for each stage of a handshake", &Config::handshake_timeout},
};

constexpr std::array kGamesOwn{"tick-rate",   "send-rate",  "axes",       "verdict-timeout", "max-size",
                               "check-edits", "first-tick", "max-rewind", "fixed-budget",    "portable"};

std::string with_default(const char* help) { return std::string(help) + " (default: the game's)"; }

}  // namespace

void add_tuning(cli::CommandLine& line, Tuning& tuning) {
  for (const Count& count : kCounts) {
    line.count({count.name, "N", with_default(count.help)}, tuning.counts[count.name], count.least, count.most);
  }
  for (const Span& span : kSpans) {
    line.duration({span.name, "SECONDS", with_default(span.help)}, tuning.times[span.name], std::chrono::seconds(1),
                  std::chrono::hours(24));
  }
  for (const char* name : kGamesOwn) line.refuse(name, "can only be set by the game, in its HostConfig");
  line.refuse("max-connections", "is called max-clients here");
}

void apply_tuning(const Tuning& tuning, rep_host_config& config) {
  for (const Count& count : kCounts) {
    if (const auto& value = tuning.counts.at(count.name)) config.*count.member = static_cast<std::uint32_t>(*value);
  }
  for (const Span& span : kSpans) {
    if (const auto& value = tuning.times.at(span.name)) config.*span.member = value->count();
  }
}

}  // namespace replicate::server
