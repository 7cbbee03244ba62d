#pragma once

#include "cli/process.h"

namespace replicate::server {

// `replicate-server token`, given the arguments after its name.
int token_command(cli::Arguments arguments);

}  // namespace replicate::server
