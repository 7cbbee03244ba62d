#pragma once

#include <optional>
#include <string>
#include <vector>

namespace replicate::server::http {

// The values of --http, --http-token and --http-host.
struct Options {
  std::optional<std::string> address;
  std::optional<std::string> token_file;
  std::vector<std::string> hosts;
};

}  // namespace replicate::server::http
