// Says which function answers each HTTP request, and on which thread. A request that needs the world waits in a queue
// here, and the tick thread runs it after the next tick.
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

// Add every route before the server starts. Paths match exactly, and a GET route also serves HEAD. An exception from a
// handler or a formatter becomes a 500 with its message as the body, except that std::invalid_argument becomes a 400.
class Routes {
 public:
  using HttpHandler = std::function<Response(const Request&)>;
  using TickHandler = std::function<Formatter(const Request&)>;
  using JobId = std::uint64_t;

  // This and on_tick_thread throw std::logic_error if the route exists already. They also throw for a route outside
  // kApiPrefix whose method is not GET.
  void on_http_thread(const std::string& method, const std::string& path, HttpHandler handler);
  // The handler runs between ticks, where it may read and change the host. Its formatter runs on the HTTP thread.
  void on_tick_thread(const std::string& method, const std::string& path, TickHandler handler);

  // The tick thread calls this after each tick. It starts no further request once it has used a millisecond.
  void run_queued() {
    if (any_queued_.load(std::memory_order_relaxed)) run_some();
  }

  // The HTTP thread calls this for each request. It calls `reply` once, with a formatter that does not throw. If it
  // returns an id, the request was queued, and the tick thread makes that call later. Otherwise the call has been made
  // already.
  std::optional<JobId> dispatch(Request request, std::function<void(Formatter)> reply);
  // Takes a request out of the queue. Returns true if it was still waiting. It will then never run, and gets no reply.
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
  std::mutex mutex_;  // Guards the members below, and is never held while a handler runs.
  std::deque<Job> queue_;
  JobId last_job_ = 0;
  std::atomic<bool> any_queued_{false};
};

}  // namespace replicate::server::http
