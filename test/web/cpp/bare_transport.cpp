// Gives transport.test.js a BrowserTransport with no client on top, so that the script sees each of its events.
#include <memory>
#include <string>
#include <vector>

#include <emscripten.h>

#include "browser/transport.h"

namespace {

using namespace replicate;
using namespace replicate::web_impl;

const auto endpoint = std::make_shared<BrowserEndpoint>(std::make_shared<BrowserContext>());
std::unique_ptr<BrowserTransport> transport;

}  // namespace

extern "C" {

// Replaces the transport with a new one of the same endpoint, as an attempt to resume does.
EMSCRIPTEN_KEEPALIVE bool dial(const char* address) {
  transport = std::make_unique<BrowserTransport>(endpoint, Log{});
  Url url;
  return !parse_url(address, url) && !transport->connect(url);
}

// Describes the next event. A packet is given as its class, its size and its first byte.
EMSCRIPTEN_KEEPALIVE const char* next_event() {
  static std::string text;
  TransportEvent event;
  if (!transport->poll({}, event)) return "";
  if (event.kind == TransportEvent::Kind::Opened) {
    text = "opened " + endpoint->context->url;
  } else if (event.kind == TransportEvent::Kind::Closed) {
    text = "closed " + std::to_string(static_cast<int>(event.code)) + " " + std::string(event.reason);
  } else {
    text = "packet " + std::to_string(static_cast<int>(event.traffic)) + " " + std::to_string(event.bytes.size()) +
           " " + std::to_string(event.bytes.empty() ? 0 : event.bytes[0]);
  }
  return text.c_str();
}

EMSCRIPTEN_KEEPALIVE void send_packet(Traffic traffic, std::size_t size, std::uint8_t fill) {
  transport->send(1, traffic, std::vector<std::uint8_t>(size, fill));
}

EMSCRIPTEN_KEEPALIVE void flush_packets() { transport->flush({}); }
EMSCRIPTEN_KEEPALIVE void close_link(Code code) { transport->close(1, code); }
EMSCRIPTEN_KEEPALIVE bool closing() { return transport->closing(); }
EMSCRIPTEN_KEEPALIVE std::size_t backlog() { return transport->backlog(1); }
EMSCRIPTEN_KEEPALIVE std::size_t max_packet_size() { return transport->max_packet_size(1); }
EMSCRIPTEN_KEEPALIVE void destroy() { transport.reset(); }
}
