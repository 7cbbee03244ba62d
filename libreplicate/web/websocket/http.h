// The little HTTP that a WebSocket listener speaks (RFC 9112). A connection makes one request, which either upgrades it
// or gets an answer and ends it. This file chooses between the two.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace replicate::web_impl {
class Context;
}

namespace replicate::web_impl::websocket {

inline constexpr std::string_view kSubprotocol = "replicate";

// What matters to us of a well-formed request. It borrows from the parser.
struct Request {
  std::string_view method;
  std::string_view target;
  std::optional<std::string_view> origin = {};
  bool upgrade = false;  // It asks for a WebSocket.
  bool offers_subprotocol = false;
};

struct Answer {
  int status = 0;
  std::string body;  // JSON if the status is 200, and otherwise a sentence for a person.
};

// Returns nothing if the connection may become a WebSocket.
std::optional<Answer> answer_to(const Request& request, const Context& context);

// Makes a whole response, which a page of any origin may read. The response to HEAD must have no body.
std::string response_text(const Answer& answer, bool with_body = true);

}  // namespace replicate::web_impl::websocket
