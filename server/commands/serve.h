#pragma once

#include "cli/process.h"

namespace replicate::server {

// `replicate-server` without a command: runs a game until it is told to stop.
int serve_command(cli::Arguments arguments);

}  // namespace replicate::server
