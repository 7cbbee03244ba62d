// The options of `watch` and `bots`, which are read once at start-up.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/endpoints.h"
#include "cli/process.h"

namespace replicate::client {

constexpr const char* kProgram = "replicate-client";

enum class Command { Watch, Bots };

struct Options {
  Command command = Command::Watch;
  std::string address;
  cli::MakeEndpoint endpoint_at;  // It has the keys and the trusted certificates.
  std::vector<std::string> schemas;
  std::vector<std::string> include_dirs;
  std::optional<std::string> build_id;
  std::optional<std::string> hello;
  std::vector<std::string> tokens;  // One for each client. A token is empty if none was given.
  std::size_t count = 1;
  std::optional<Time> length;  // The value of --seconds.
  double loss = 0;
  Time latency{};  // Delay that is added to the round trip.
  Time jitter{};   // The most that is added to a round trip at random, beyond the latency.
  std::uint64_t seed = 1;
  std::optional<std::string> dump;
  bool json = false;
};

// Takes the arguments after the command's name. Returns nothing after --help or --version. Throws cli::UsageError.
std::optional<Options> read_options(Command command, cli::Arguments arguments);

}  // namespace replicate::client
