// The options that override a number in the game's HostConfig: its budget, time-outs and limits.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include <replicate/c/host.h>

#include "cli/command_line.h"

namespace replicate::server {

// By the option's name.
struct ConfigOverrides {
  std::map<std::string_view, std::optional<std::uint64_t>> counts;
  std::map<std::string_view, std::optional<Time>> times;
};

void add_override_options(cli::CommandLine& line, ConfigOverrides& overrides);
void apply_overrides(const ConfigOverrides& overrides, rep_host_config& config);

}  // namespace replicate::server
