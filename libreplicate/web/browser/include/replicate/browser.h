// What replicate::web adds when it is built with Emscripten, for a page, a worker or Node. c/browser.h gives the full
// contract of each call.
#pragma once

#include <string>

#include <replicate/c/browser.h>
#include <replicate/web.h>

namespace replicate {

// Sets a function to call from the event loop when a connection of this context has opened, closed or received
// something. Null removes it. A game in a hidden tab keeps its connection by running a frame there.
inline void set_wake(const WebContext& context, void (*wake)(void* user), void* user = nullptr) {
  rep_web_context_set_wake(context.handle(), wake, user);
}

// Returns the URL of this context's connection that opened last, or an empty text before the first. Its scheme tells
// the transport: webtransport, wss or ws.
inline std::string url(const WebContext& context) {
  return std::string(detail::view(rep_web_context_url(context.handle())));
}

}  // namespace replicate
