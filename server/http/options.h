// The values of --http, --http-token and --http-host. The HTTP server and its guard read them at start-up.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace replicate::server::http {

struct Options {
  std::optional<std::string> address;
  std::optional<std::string> token_file;
  std::vector<std::string> hosts;
};

}  // namespace replicate::server::http
