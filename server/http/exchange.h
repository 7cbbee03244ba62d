// HTTP as the rest of the server sees it, without Beast.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace replicate::server::http {

using Fields = std::map<std::string, std::string, std::less<>>;

struct Request {
  std::string method;  // GET for a HEAD too.
  std::string path;    // Without the query, and not decoded.
  Fields query;        // Decoded.
  Fields headers{};    // By their names in lower case. The values of a repeated one are joined with commas.
};

struct Response {
  unsigned status = 200;
  std::string content_type;
  std::string body;
  Fields headers{};
};

// The rest of an answer. The tick thread copies what it takes, and this formats the copy on the HTTP thread.
using Formatter = std::function<Response()>;

// For an answer that needs no more work.
Formatter ready(Response response);

// A line of plain text.
Response text_response(unsigned status, std::string_view line, Fields headers = {});

// Sets the path and the query. False if a percent sign lacks its two digits.
bool read_target(std::string_view target, Request& request);

std::string lower_case(std::string_view text);

}  // namespace replicate::server::http
