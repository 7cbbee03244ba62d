// `replicate-server` without a command. It builds every part of the server, runs the tick loop until it is told to
// stop, and then closes the host. Start here to see how the parts fit together.
#pragma once

#include "cli/process.h"

namespace replicate::server {

// Returns the exit status, or throws.
int serve_command(cli::Arguments arguments);

}  // namespace replicate::server
