// Owns one of the system's sockets. It never blocks, and child processes do not inherit it.
#pragma once

#include <string>
#include <utility>

#include <replicate/base.h>

#include "socket_address.h"
#include "url.h"

namespace replicate::web_impl {

class Socket {
 public:
  Socket() = default;
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  Socket(Socket&& other) noexcept : descriptor_(other.release()) {}
  Socket& operator=(Socket&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Socket();

  // `type` is SOCK_STREAM or SOCK_DGRAM. These fail with Code::System, or with the error of the name's look-up.
  static Error open(int family, int type, Socket& socket);
  // Binds to the URL's host and port, and for a stream also listens. A socket on [::] takes IPv4 peers too.
  static Error listen(const Url& url, int type, Socket& socket);

  int descriptor() const { return descriptor_; }
  int release() { return std::exchange(descriptor_, -1); }
  SocketAddress local_address() const;

 private:
  int descriptor_ = -1;
};

// Returns what a listener gives as the address of peer 0, such as "wss://[::]:7778".
std::string listener_url(Scheme scheme, const SocketAddress& local);

}  // namespace replicate::web_impl
