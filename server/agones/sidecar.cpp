#include "server/agones/sidecar.h"

#include <chrono>
#include <exception>
#include <stdexcept>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

namespace replicate::server::agones {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;

// A GameServer can be large, since it comes with its annotations and lists.
constexpr std::uint64_t kLongestReply = 4 << 20;

http::request<http::string_body> to_http(std::uint16_t port, const Request& request) {
  http::request<http::string_body> message;
  message.method_string(request.method);
  message.target(request.path);
  message.set(http::field::host, "localhost:" + std::to_string(port));
  message.set(http::field::content_type, "application/json");
  message.keep_alive(false);
  message.body() = request.json;
  message.prepare_payload();
  return message;
}

// Asio's blocking calls have no time-out, so each step is asynchronous and the context runs until the deadline.
Reply exchange(std::uint16_t port, const Request& request, Time timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  const http::request<http::string_body> message = to_http(port, request);
  boost::beast::flat_buffer buffer;
  http::response_parser<http::string_body> parser;
  parser.body_limit(kLongestReply);
  // Destroying the context destroys an unfinished step, so it is declared after everything that a step refers to.
  asio::io_context context;
  asio::ip::tcp::socket socket(context);

  boost::system::error_code error;
  const auto done = [&error](boost::system::error_code result, auto... /*bytes*/) { error = result; };
  const auto finish_step = [&] {
    error = asio::error::timed_out;
    context.restart();
    context.run_until(deadline);
    if (error) throw std::runtime_error(error.message());
  };
  socket.async_connect({asio::ip::address_v4::loopback(), port}, done);
  finish_step();
  http::async_write(socket, message, done);
  finish_step();
  http::async_read(socket, buffer, parser, done);
  finish_step();
  return {parser.get().result_int(), std::move(parser.get().body())};
}

}  // namespace

Reply ask_sidecar(std::uint16_t port, const Request& request, Time timeout) {
  try {
    return exchange(port, request, timeout);
  } catch (const std::exception& error) {
    return {0, error.what()};
  }
}

}  // namespace replicate::server::agones
