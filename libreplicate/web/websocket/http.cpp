#include "websocket/http.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "context.h"

namespace replicate::web_impl::websocket {
namespace {

// A server must also accept a target that is a whole URL (RFC 9112, 3.2.2).
std::string_view path_of(std::string_view target) {
  target = target.substr(0, target.find('?'));
  const std::size_t scheme_end = target.find("://");
  if (target.starts_with('/') || scheme_end == std::string_view::npos) return target;
  return target.substr(std::min(target.find('/', scheme_end + 3), target.size()));
}

// The rest of the status line, and the fields that RFC 9110 requires with that status.
std::string_view after_status(int status) {
  switch (status) {
    case 200:
      return "OK";
    case 403:
      return "Forbidden";
    case 405:
      return "Method Not Allowed\r\nAllow: GET, HEAD";
    case 426:
      return "Upgrade Required\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13";
    case 431:
      return "Request Header Fields Too Large";
    default:
      return "Bad Request";
  }
}

}  // namespace

std::optional<Answer> answer_to(const Request& request, const Context& context) {
  if (std::optional<std::string> reason = context.refuse_origin(request.origin)) return Answer{403, std::move(*reason)};
  if (request.method != "GET" && request.method != "HEAD") return Answer{405, "this server takes only GET and HEAD"};
  if (request.upgrade) {
    if (request.offers_subprotocol) return std::nullopt;
    return Answer{400, "a WebSocket to this server must offer the subprotocol \"" + std::string(kSubprotocol) + '"'};
  }
  if (path_of(request.target) == kDiscoveryPath) return Answer{200, context.discovery_document()};
  return Answer{426, "this is a Replicate game server, which serves no pages; give its address to the game's client"};
}

std::string response_text(const Answer& answer, bool with_body) {
  std::string text = "HTTP/1.1 " + std::to_string(answer.status) + ' ';
  text += after_status(answer.status);
  text += answer.status == 426 ? "\r\nConnection: upgrade, close" : "\r\nConnection: close";
  text += answer.status == 200 ? "\r\nContent-Type: application/json" : "\r\nContent-Type: text/plain; charset=utf-8";
  text += "\r\nContent-Length: " + std::to_string(answer.body.size() + 1);
  text += "\r\nAccess-Control-Allow-Origin: *\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\r\n";
  return with_body ? text + answer.body + '\n' : text;
}

}  // namespace replicate::web_impl::websocket
