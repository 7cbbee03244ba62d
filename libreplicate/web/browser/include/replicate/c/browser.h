/* What replicate::web adds when it is built with Emscripten, for a page, a worker or Node. There rep_web also takes
 * "http://HOST:PORT" and "https://HOST:PORT", which name a WebSocket listener. The client then uses WebTransport if the
 * server offers it and it works, and WebSocket otherwise. Nothing can listen.
 *
 * The network's events arrive only while the program has returned to the event loop. Use a context and its endpoints on
 * one thread. docs/installing.md shows how to build a game. */
#ifndef REPLICATE_C_BROWSER_H
#define REPLICATE_C_BROWSER_H

#include <replicate/c/web.h>

/* Sets a function to call when a connection of this context has opened, closed or received something. Null removes it.
 * A hidden tab draws no frames and its timers are slowed down, so a game keeps its connection by running a frame here.
 *
 * The function is called from the event loop, and never inside a call to the library. It may call anything, and may
 * destroy the client. It stays set while an endpoint or a client has a share of the context. */
REP_API void rep_web_context_set_wake(const rep_web_context* context, void (*wake)(void* user),
                                      void* user) REP_NOEXCEPT;

/* Returns the URL of this context's connection that opened last, or an empty text before the first. Its scheme tells
 * the transport: webtransport, wss or ws. It may change when a client resumes. The text lasts until the program returns
 * to the event loop, or frees the context. */
REP_API rep_text rep_web_context_url(const rep_web_context* context) REP_NOEXCEPT;

#endif
