#include "server/http/routes.h"

#include <stdexcept>
#include <utility>

#include "cli/process.h"

namespace replicate::server::http {
namespace {

constexpr std::size_t kMostQueued = 32;
constexpr Time kTimeEachTick = std::chrono::milliseconds(1);

// Turns the exception that is being handled into a response. Call it only inside a catch block.
Response failure() {
  try {
    throw;
  } catch (const std::invalid_argument& error) {
    return text_response(400, error.what());
  } catch (const std::exception& error) {
    return text_response(500, error.what());
  } catch (...) {
    return text_response(500, "the request failed");
  }
}

Formatter never_throwing(Formatter formatter) {
  return [formatter = std::move(formatter)] {
    try {
      return formatter();
    } catch (...) {
      return failure();
    }
  };
}

Formatter run(const Routes::TickHandler& handler, const Request& request) {
  try {
    return never_throwing(handler(request));
  } catch (...) {
    return ready(failure());
  }
}

}  // namespace

void Routes::on_http_thread(const std::string& method, const std::string& path, HttpHandler handler) {
  add(method, path).on_http = std::move(handler);
}

void Routes::on_tick_thread(const std::string& method, const std::string& path, TickHandler handler) {
  add(method, path).on_tick = std::move(handler);
}

Routes::Route& Routes::add(const std::string& method, const std::string& path) {
  if (method != "GET" && !path.starts_with(kApiPrefix)) throw std::logic_error(method + ' ' + path + " is unguarded");
  const auto [route, added] = paths_[path].try_emplace(method);
  if (!added) throw std::logic_error(method + ' ' + path + " has two handlers");
  return route->second;
}

Response Routes::wrong_method(const Methods& methods) {
  std::string allowed;
  for (const auto& [method, route] : methods) {
    allowed.append(allowed.empty() ? "" : ", ").append(method).append(method == "GET" ? ", HEAD" : "");
  }
  return text_response(405, "this path takes " + allowed, {{"Allow", allowed}});
}

std::optional<Routes::JobId> Routes::dispatch(Request request, std::function<void(Formatter)> reply) {
  const auto at_once = [&](Formatter formatter) {
    reply(std::move(formatter));
    return std::nullopt;
  };
  const auto path = paths_.find(request.path);
  if (path == paths_.end()) return at_once(ready(text_response(404, "there is no such path")));
  const auto method = path->second.find(request.method);
  if (method == path->second.end()) return at_once(ready(wrong_method(path->second)));
  const Route& route = method->second;
  if (route.on_http) {
    return at_once(never_throwing([&route, request = std::move(request)] { return route.on_http(request); }));
  }
  if (const std::scoped_lock lock(mutex_); queue_.size() < kMostQueued) {
    queue_.push_back({++last_job_, &route.on_tick, std::move(request), std::move(reply)});
    any_queued_ = true;
    return last_job_;
  }
  return at_once(ready(text_response(503, "too many requests are waiting for a tick", {{"Retry-After", "1"}})));
}

bool Routes::withdraw(JobId id) {
  const std::scoped_lock lock(mutex_);
  return std::erase_if(queue_, [&](const Job& job) { return job.id == id; }) != 0;
}

std::optional<Routes::Job> Routes::take() {
  const std::scoped_lock lock(mutex_);
  any_queued_ = queue_.size() > 1;
  if (queue_.empty()) return std::nullopt;
  Job job = std::move(queue_.front());
  queue_.pop_front();
  return job;
}

void Routes::run_some() {
  const Time end = cli::now() + kTimeEachTick;
  while (const std::optional<Job> job = take()) {
    job->reply(run(*job->handler, job->request));
    if (cli::now() >= end) return;
  }
}

}  // namespace replicate::server::http
