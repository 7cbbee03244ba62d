// The `play` command. It shows a recording to an ordinary client, with the schema that the recording holds, and prints
// what that client is sent as `watch` does.
#pragma once

#include "cli/process.h"

namespace replicate::client {

// Takes the arguments after the command's name, and returns the exit status.
int play(cli::Arguments arguments);

}  // namespace replicate::client
