// Opens the addresses of --listen when the server starts, and tells the log who can reach them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <replicate/encryption.h>
#include <replicate/host.h>

#include "server/options.h"

namespace replicate::server {

// Returns the addresses as they were bound, with the ports that the system chose. Throws if one cannot be opened.
std::vector<std::string> listen(Host& host, const Options& options, const Encryption& encryption);

void log_listeners(std::span<const std::string> addresses);

}  // namespace replicate::server
