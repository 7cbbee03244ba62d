// The HTTP/1.1 server for the inspector, /healthz and /metrics. It runs on a thread of its own, checks each request
// with the Guard, and passes it to Routes.
#pragma once

#include <memory>

#include "server/http/options.h"
#include "server/http/routes.h"
#include "server/process/threads.h"

namespace replicate::server::http {

// The server does nothing if its options have no address.
class Server {
 public:
  // Binds the port, so that a busy one is known before the game starts. Throws if that fails.
  explicit Server(const Options& options);
  ~Server();

  // Logs the address, and serves until the returned thread is destroyed, which does not take long. Call it once. The
  // routes must outlive the thread, and this server must outlive the routes.
  [[nodiscard]] std::unique_ptr<ScopedThread> start(Routes& routes);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace replicate::server::http
