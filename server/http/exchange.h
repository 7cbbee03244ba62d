// HTTP requests and responses as plain structs, so that the rest of the server need not include Beast. The HTTP thread
// makes a Request of each message that it reads, and writes out the Response that a route returns.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace replicate::server::http {

using Fields = std::map<std::string, std::string, std::less<>>;

struct Request {
  std::string method;  // A HEAD request appears as GET.
  std::string path;    // The path has no query, and is not percent-decoded.
  Fields query;        // Names and values are percent-decoded.
  Fields headers{};    // Names are in lower case. A repeated header's values are joined with commas.
};

struct Response {
  unsigned status = 200;
  std::string content_type;
  std::string body;
  Fields headers{};
};

// The second half of answering a request. A handler on the tick thread only copies the data that it needs into a
// Formatter. The HTTP thread then calls that to make the response, so formatting does not hold up a tick.
using Formatter = std::function<Response()>;

// Makes a Formatter of a response that is complete already.
Formatter ready(Response response);

// Makes a response of one line of plain text.
Response text_response(unsigned status, std::string_view line, Fields headers = {});

// Sets the request's path and query from a target such as "/api/object?id=7". Returns false if a percent sign lacks its
// two digits.
bool read_target(std::string_view target, Request& request);

std::string lower_case(std::string_view text);

}  // namespace replicate::server::http
