// `replicate-client compare`, which checks a client's dump against the host's. It reads the two files, and joins no
// server.
#pragma once

#include "cli/process.h"

namespace replicate::client {

// Takes the arguments after the command's name. Returns the exit status, or throws.
int compare(cli::Arguments arguments);

}  // namespace replicate::client
