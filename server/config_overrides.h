// The options that override a number in the game's HostConfig: its budget, time-outs and limits. They are applied once
// at start-up, before the host is made.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include <replicate/c/host.h>

#include "cli/command_line.h"

namespace replicate::server {

// Both maps are keyed by the option's name. A value is empty if the option was not given.
struct ConfigOverrides {
  std::map<std::string_view, std::optional<std::uint64_t>> counts;
  std::map<std::string_view, std::optional<Time>> times;
};

// Declares the options. Parsing the command line then fills in `overrides`.
void add_override_options(cli::CommandLine& line, ConfigOverrides& overrides);
void apply_overrides(const ConfigOverrides& overrides, rep_host_config& config);

}  // namespace replicate::server
