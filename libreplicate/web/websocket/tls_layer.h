// TLS 1.2 or 1.3 beneath a WebSocket, on GnuTLS. It takes the bytes that have arrived and appends those to be sent to a
// buffer, so it never blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include <replicate/base.h>
#include <replicate/packet.h>

#include "tls/session.h"

namespace replicate::web_impl::websocket {

class TlsLayer {
 public:
  explicit TlsLayer(std::vector<std::uint8_t>& output) : output_(output) {}

  // Call one of these, once. A client writes its first flight at once.
  Error start_server(Context& context);
  Error start_client(const EndpointConfig& config);

  // Calls `deliver` with the plain text of each record. After an error, call nothing here but `close`.
  Error receive(PacketBytes bytes, const std::function<void(PacketBytes)>& deliver);
  // Call this only once the session is established.
  void send(PacketBytes plain);
  void close();

  bool established() const { return established_; }

 private:
  Error configure();
  Error failure(int status);

  static ssize_t pull(gnutls_transport_ptr_t layer, void* data, std::size_t size);
  static ssize_t push(gnutls_transport_ptr_t layer, const void* data, std::size_t size);

  TlsSession session_;
  std::vector<std::uint8_t>& output_;
  PacketBytes input_;
  bool established_ = false;
};

}  // namespace replicate::web_impl::websocket
