// The arena program's command line.
#pragma once

#include <optional>
#include <string>

#include <replicate/simulator.h>
#include <replicate/udp.h>

#include "cli/process.h"
#include "layout.h"

namespace arena {

inline constexpr const char* kProgram = "arena";

struct Options {
  std::optional<std::string> join;  // Without it, the host runs in this process.
  rep::Encryption encryption;
  std::size_t bots = 0;
  std::size_t crates = kUsualCrates;
  rep::LinkConditions link;
  bool headless = false;
  bool log_corrections = false;
  std::optional<rep::Time> length;
  std::optional<std::string> screenshot;
};

// Returns nothing if it has printed the help or the version. Throws UsageError.
std::optional<Options> read_options(rep::cli::Arguments arguments);

}  // namespace arena
