// HTTP as the rest of the server sees it, without Beast.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace replicate::server::http {

struct Request {
  std::string method;
  std::string path;                                       // Without the query.
  std::map<std::string, std::string, std::less<>> query;  // Decoded.
};

struct Response {
  unsigned status = 200;
  std::string content_type;
  std::string body;
};

// The rest of an answer. The tick thread copies what it takes, and this formats the copy on the HTTP thread.
using Formatter = std::function<Response()>;

}  // namespace replicate::server::http
