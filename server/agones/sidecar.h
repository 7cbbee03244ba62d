// Makes one HTTP request to the REST interface of the Agones sidecar. Lifecycle calls it on the Agones thread.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <replicate/base.h>

namespace replicate::server::agones {

struct Request {
  std::string_view method;
  std::string_view path;
  std::string json = "{}";  // The sidecar refuses a POST with an empty body.
};

struct Reply {
  unsigned status = 0;  // 0 if there was no answer.
  std::string text;     // The body, or why there was no answer.

  bool answered() const { return status != 0; }
  bool accepted() const { return status / 100 == 2; }
};

// Asks 127.0.0.1 on a new connection, and blocks for at most `timeout`. A failure is returned as a Reply, and not
// thrown.
Reply ask_sidecar(std::uint16_t port, const Request& request, Time timeout);

}  // namespace replicate::server::agones
