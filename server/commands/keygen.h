// `replicate-server keygen`, which writes a new secret key for encryption and prints its public key. It runs no game.
#pragma once

#include "cli/process.h"

namespace replicate::server {

// Takes the arguments after the command's name. Returns the exit status, or throws.
int keygen_command(cli::Arguments arguments);

}  // namespace replicate::server
