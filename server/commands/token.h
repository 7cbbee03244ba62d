// `replicate-server token`, which makes signing keys and mints connect tokens for development. It runs no game.
#pragma once

#include "cli/process.h"

namespace replicate::server {

// Takes the arguments after the command's name. Returns the exit status, or throws.
int token_command(cli::Arguments arguments);

}  // namespace replicate::server
