// One end of the WebSocket protocol (RFC 6455), with its opening handshake. It takes the bytes that have arrived and
// appends those to be sent to a buffer. Boost.Beast does the work, and protocol.cpp is the only file that compiles it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <replicate/base.h>
#include <replicate/packet.h>

#include "websocket/http.h"

namespace replicate::web_impl::websocket {

// The most bytes in the request or the response that opens a connection. A browser's cookies are among them.
inline constexpr std::size_t kLargestHandshake = 16 << 10;

class Protocol {
 public:
  // Its functions are called from within `receive`, and must not call the protocol.
  class Handler {
   public:
    virtual ~Handler() = default;
    virtual void on_open() = 0;
    // Called for each part of a message that is read, which may be as small as one byte.
    virtual void on_part() = 0;
    virtual void on_message(PacketBytes message) = 0;
    virtual void on_ping_or_pong() = 0;
    // The last call. The code is Ok if the connection only asked a question over HTTP.
    virtual void on_end(Code code, std::string reason) = 0;
  };

  // Makes the three file descriptors that Asio needs once in a process. A transport must call this when it opens.
  static Error prepare();

  // Each borrows its reference arguments. A client writes its request at once.
  static std::unique_ptr<Protocol> server(Handler& handler, std::vector<std::uint8_t>& output, const Context& context);
  static std::unique_ptr<Protocol> client(Handler& handler, std::vector<std::uint8_t>& output, std::string_view host,
                                          std::string_view target);

  virtual ~Protocol() = default;

  virtual void receive(PacketBytes bytes) = 0;
  // These two do nothing unless the connection is open. After `close` the handler is not called again.
  virtual void send(PacketBytes message) = 0;
  virtual void close(Code code) = 0;
};

}  // namespace replicate::web_impl::websocket
