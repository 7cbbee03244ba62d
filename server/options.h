// The server's options. They are read once at start-up, from flags, environment variables and the config file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/endpoints.h"
#include "cli/key_file.h"
#include "cli/process.h"
#include "server/config_overrides.h"
#include "server/http/options.h"

namespace replicate::server {

// An option that was not given is empty, and is left to the game module or to the defaults.
struct Options {
  std::optional<std::string> game;
  std::vector<std::string> listen;  // It is empty only in a build without ENet.
  cli::KeyOptions keys;
  cli::WebOptions web;
  std::optional<std::uint64_t> threads;
  std::optional<std::string> build_id;
  std::vector<std::string> accepted_schemas;
  std::optional<std::string> token_key;
  std::optional<std::string> token_audience;
  http::Options http;
  std::optional<Time> drain;
  std::optional<Time> stop_when_empty;
  std::optional<Time> allocation_timeout;
  std::optional<Time> length;  // The value of --seconds.
  std::optional<Tick> pause_at;
  std::optional<std::string> dump;
  std::optional<std::string> save;
  std::optional<Time> save_every;
  std::optional<std::string> record;
  ConfigOverrides overrides;
  bool json = false;
  std::vector<std::string> game_arguments;

  // How long the players of an Agones allocation have to join: --allocation-timeout, or its default.
  Time time_to_join() const;
};

constexpr const char* kProgram = "replicate-server";

// Returns nothing after --help or --version. Throws cli::UsageError.
std::optional<Options> read_options(cli::Arguments arguments);

}  // namespace replicate::server
