// The server's HTTP layer, with routes that misbehave. Its ticks stop while the file that it is given exists.
#include <filesystem>
#include <stdexcept>

#include "cli/process.h"
#include "server/http/server.h"

namespace {

namespace cli = replicate::cli;
namespace http = replicate::server::http;

using namespace std::chrono_literals;

void fail_if_asked(const http::Request& request, const std::string& place) {
  const auto how = request.query.find(place);
  if (how == request.query.end()) return;
  if (how->second == "argument") throw std::invalid_argument("a bad argument");
  throw std::runtime_error("a fault");
}

int run(cli::Arguments arguments) {
  http::Server server({"127.0.0.1:0", {}, {}});
  const std::thread::id tick_thread = std::this_thread::get_id();
  const auto thread_name = [=] { return std::string(std::this_thread::get_id() == tick_thread ? "tick" : "http"); };
  int tick = 0;
  int count = 0;

  http::Routes routes;
  routes.on_http_thread("GET", "/echo", [](const http::Request& request) {
    fail_if_asked(request, "handler");
    return http::text_response(200, request.query.at("text"));
  });
  routes.on_http_thread("GET", "/large", [](const http::Request& /*request*/) {
    return http::text_response(200, std::string(16 << 20, 'x'));
  });
  routes.on_tick_thread("GET", "/api/threads", [&](const http::Request& request) {
    fail_if_asked(request, "handler");
    return [=, first = thread_name()] {
      fail_if_asked(request, "formatter");
      return http::text_response(200, first + " then " + thread_name());
    };
  });
  routes.on_tick_thread("POST", "/api/count", [&](const http::Request& /*request*/) {
    return [now = ++count] { return http::text_response(200, std::to_string(now)); };
  });
  routes.on_tick_thread("GET", "/api/slow", [&](const http::Request& /*request*/) {
    std::this_thread::sleep_for(2ms);
    return [tick] { return http::text_response(200, std::to_string(tick)); };
  });

  const cli::StopCondition stop(std::nullopt);
  const auto thread = server.start(routes);
  for (; !stop.reached(); ++tick) {
    if (!std::filesystem::exists(arguments[0])) routes.run_queued();
    std::this_thread::sleep_for(10ms);
  }
  return cli::kSuccess;
}

}  // namespace

int main(int argc, char** argv) { return cli::run_program("http_test_server", argc, argv, run); }
