#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "server/http/exchange.h"

namespace replicate::server::http {

// Only paths under this are guarded by the token, so players' data and whatever changes the server belong there.
constexpr std::string_view kApiPrefix = "/api/";

// Says which function answers a request, and on which thread. Add every route before the server starts.
//
// Paths match exactly, and a GET route also serves HEAD. An exception from a handler or a formatter becomes a 500, and
// std::invalid_argument a 400, with its message as the body.
class Routes {
 public:
  using HttpHandler = std::function<Response(const Request&)>;
  using TickHandler = std::function<Formatter(const Request&)>;
  using JobId = std::uint64_t;

  // Both throw std::logic_error for a route that is there already, or for any but a GET outside kApiPrefix.
  void on_http_thread(const std::string& method, const std::string& path, HttpHandler handler);
  // The handler runs between ticks, where it may read and change the host. Its formatter runs on the HTTP thread.
  void on_tick_thread(const std::string& method, const std::string& path, TickHandler handler);

  // For the tick thread, after each tick. Starts no further request once it has used a millisecond.
  void run_queued() {
    if (any_queued_.load(std::memory_order_relaxed)) run_some();
  }

  // For the HTTP thread. Calls `reply` once, with a formatter that does not throw: at once, or, if it returns a ticket,
  // later and from the tick thread.
  std::optional<JobId> dispatch(Request request, std::function<void(Formatter)> reply);
  // True if the request was still waiting. Then it will never run, and gets no reply.
  bool withdraw(JobId id);

 private:
  struct Route {
    HttpHandler on_http;
    TickHandler on_tick;
  };
  using Methods = std::map<std::string, Route>;
  struct Job {
    JobId id;
    const TickHandler* handler;
    Request request;
    std::function<void(Formatter)> reply;
  };

  Route& add(const std::string& method, const std::string& path);
  static Response wrong_method(const Methods& methods);
  std::optional<Job> take();
  void run_some();

  std::map<std::string, Methods> paths_;
  std::mutex mutex_;  // For what follows. Never held while a handler runs.
  std::deque<Job> queue_;
  JobId last_job_ = 0;
  std::atomic<bool> any_queued_{false};
};

}  // namespace replicate::server::http
