#pragma once

#include <memory>
#include <thread>

#include "server/http/options.h"
#include "server/http/routes.h"

namespace replicate::server::http {

// Speaks HTTP/1.1 on a thread of its own. With no address in its options, it does nothing.
class Server {
 public:
  // Takes the port, so that a busy one is known before the game starts. Throws.
  explicit Server(const Options& options);
  ~Server();

  // Logs the address, and serves until the thread is destroyed, which is prompt. Call it once. The routes must outlive
  // the thread, and this must outlive the routes.
  [[nodiscard]] std::jthread start(Routes& routes);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace replicate::server::http
