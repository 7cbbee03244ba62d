#pragma once

#include "cli/process.h"

namespace replicate::server {

// `replicate-server keygen`, given the arguments after its name.
int keygen_command(cli::Arguments arguments);

}  // namespace replicate::server
