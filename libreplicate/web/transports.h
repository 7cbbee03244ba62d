// The four ways to open a transport. An endpoint calls one of them for each listen or connect.
#pragma once

#include <memory>

#include <replicate/transport.h>

#include "url.h"

namespace replicate::web_impl {

class Context;

// What the game gave to `web`. By the time that a transport is opened, the URL's host has passed check_host. Unless the
// scheme is ws, the context has also loaded its certificate for a listener, or its authorities for a client.
struct EndpointConfig {
  Url url;
  std::shared_ptr<Context> context;
  // The client pins the server's key, so the handshake inside the transport will prove who the server is.
  bool pins_server_key = false;
};

// An error's message gives only the cause. The library puts "cannot listen on URL: " or the like before it.
Error listen_websocket(const EndpointConfig& config, const TransportOptions& options,
                       std::unique_ptr<Transport>& transport);
Error connect_websocket(const EndpointConfig& config, const TransportOptions& options,
                        std::unique_ptr<Transport>& transport);
Error listen_webtransport(const EndpointConfig& config, const TransportOptions& options,
                          std::unique_ptr<Transport>& transport);
Error connect_webtransport(const EndpointConfig& config, const TransportOptions& options,
                           std::unique_ptr<Transport>& transport);

}  // namespace replicate::web_impl
