// Beast and Asio are slow to compile, so all that serves HTTP with them is in this one file.
#include "server/http/server.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <list>
#include <utility>

#include <fmt/core.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include "cli/log.h"
#include "cli/process.h"
#include "server/http/guard.h"

namespace replicate::server::http {
namespace {

namespace asio = boost::asio;
namespace wire = boost::beast::http;
using namespace std::chrono_literals;
using asio::ip::tcp;
using ErrorCode = boost::system::error_code;
using Executor = asio::io_context::executor_type;
using Socket = tcp::socket::rebind_executor<Executor>::other;
using Timer = asio::steady_timer::rebind_executor<Executor>::other;

constexpr std::size_t kMostConnections = 64;
constexpr std::size_t kLargestRequest = 16 << 10;
constexpr std::size_t kLargestBody = 4 << 10;
constexpr Time kTimeToAsk = 10s;
constexpr Time kTimeForTick = 3s;
constexpr Time kTimeToRead = 30s;
constexpr Time kTimeToLinger = 1s;
constexpr Time kAcceptAgainAfter = 100ms;

tcp::endpoint read_endpoint(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  std::string host = lower_case(text.substr(0, colon));
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  ErrorCode error;
  const asio::ip::address address = asio::ip::make_address(host == "localhost" ? "127.0.0.1" : host, error);
  std::uint16_t port = 0;
  const char* end = text.data() + text.size();
  const auto digits = std::from_chars(text.data() + (colon + 1), end, port);
  if (error || address.is_v6() != bracketed || digits.ec != std::errc{} || digits.ptr != end) {
    throw cli::UsageError(fmt::format("--http needs an IP address and a port, such as 127.0.0.1:8080, not '{}'", text));
  }
  return {address, port};
}

// One TCP connection, which takes one request at a time. It always has a deadline, and the handler that waits for the
// deadline holds the shared pointer that keeps it alive.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Socket socket, const Guard& guard, Routes& routes)
      : socket_(std::move(socket)), timer_(socket_.get_executor()), guard_(guard), routes_(routes) {}

  void await_request() {
    parser_.emplace();
    parser_->header_limit(kLargestRequest);
    parser_->body_limit(kLargestBody);
    request_size_ = input_.size();
    set_deadline(kTimeToAsk);
    parse();
  }

  void close() {
    withdraw();
    ErrorCode ignored;
    socket_.close(ignored);
    timer_.cancel();
  }

  bool is_open() const { return socket_.is_open(); }
  Time active_at() const { return active_at_; }

 private:
  void set_deadline(Time time) {
    active_at_ = cli::now();
    timer_.expires_after(time);
    timer_.async_wait([self = shared_from_this()](ErrorCode error) {
      if (!error && self->timer_.expiry() <= Timer::clock_type::now()) self->time_out();
    });
  }

  void time_out() {
    if (!job_) return close();
    if (withdraw()) return respond(text_response(503, "the server is not ticking", {{"Retry-After", "1"}}));
    set_deadline(kTimeToRead);  // The tick thread has just taken the request.
  }

  bool withdraw() { return job_ && routes_.withdraw(*std::exchange(job_, std::nullopt)); }

  void read() {
    socket_.async_read_some(asio::buffer(block_), [self = shared_from_this()](ErrorCode error, std::size_t size) {
      if (error || !self->is_open()) return self->close();
      if (!self->keep_alive_) return self->read();
      self->input_.append(self->block_.data(), size);
      self->request_size_ += size;
      self->parse();
    });
  }

  // Feeds the parser by hand and counts the bytes. Beast's own reading would let a header that comes a line at a time
  // grow past its limit.
  void parse() {
    ErrorCode error;
    while (!error && !input_.empty() && !parser_->is_done()) input_.erase(0, parser_->put(asio::buffer(input_), error));
    if (error == wire::error::body_limit) return reject(413, "the body is too large");
    // Newer versions of Beast give up on a chunk's first line before its end has come, and call it malformed.
    const bool long_chunk_line =
        error == wire::error::bad_chunk_extension && input_.find("\r\n", 2) == std::string::npos;
    if (error == wire::error::header_limit || long_chunk_line ||
        request_size_ - (parser_->is_done() ? input_.size() : 0) > kLargestRequest) {
      return reject(431, "the request is too large");
    }
    if (error && error != wire::error::need_more) return reject(400, "this is not an HTTP/1.1 request");
    if (!parser_->is_done()) return read();
    handle(parser_->get());
  }

  void reject(unsigned status, std::string_view why) {
    keep_alive_ = false;
    respond(text_response(status, why));
  }

  void handle(const wire::request<wire::string_body>& message) {
    keep_alive_ = message.keep_alive();
    Request request;
    request.method = is_head() ? "GET" : std::string(message.method_string());
    for (const auto& field : message) {
      const auto [entry, added] = request.headers.try_emplace(lower_case(std::string(field.name_string())));
      entry->second.append(added ? "" : ", ").append(std::string(field.value()));
    }
    if (!read_target(std::string(message.target()), request)) return reject(400, "the query has a bad percent sign");
    if (std::optional<Response> refusal = guard_.refusal(request)) return respond(std::move(*refusal));

    set_deadline(kTimeForTick);
    // The reference is weak so that the tick thread never comes to own the connection.
    job_ = routes_.dispatch(std::move(request),
                            [weak = weak_from_this(), executor = socket_.get_executor()](Formatter formatter) {
                              asio::post(executor, [weak, formatter = std::move(formatter)] {
                                if (const auto self = weak.lock(); self && self->is_open()) self->respond(formatter());
                              });
                            });
    if (!job_) set_deadline(kTimeToRead);
  }

  bool is_head() const { return parser_->get().method() == wire::verb::head; }

  void respond(Response response) {
    job_.reset();
    add_browser_policy(response);
    response_ = {};
    response_.result(response.status);
    if (parser_->is_done()) response_.version(parser_->get().version());
    response_.keep_alive(keep_alive_);
    if (!response.content_type.empty()) response_.set(wire::field::content_type, response.content_type);
    for (const auto& [name, value] : response.headers) response_.set(name, value);
    response_.content_length(response.body.size());
    if (!is_head()) response_.body() = std::move(response.body);
    set_deadline(kTimeToRead);
    wire::async_write(socket_, response_, [self = shared_from_this()](ErrorCode error, std::size_t /*size*/) {
      std::string().swap(self->response_.body());
      if (error || !self->is_open()) return self->close();
      if (!self->keep_alive_) return self->linger();
      self->await_request();
    });
  }

  // Stops sending, and discards input for a moment before closing. Closing with input unread would reset the
  // connection, and the client could lose the response.
  void linger() {
    ErrorCode ignored;
    socket_.shutdown(Socket::shutdown_send, ignored);
    set_deadline(kTimeToLinger);
    read();
  }

  Socket socket_;
  Timer timer_;
  const Guard& guard_;
  Routes& routes_;
  Time active_at_{};
  std::array<char, 4096> block_{};
  std::string input_;  // Bytes that have been read and not yet parsed.
  std::size_t request_size_ = 0;
  std::optional<wire::request_parser<wire::string_body>> parser_;
  bool keep_alive_ = true;
  std::optional<Routes::JobId> job_;  // Set while the request waits for the tick thread.
  wire::response<wire::string_body> response_;
};

}  // namespace

class Server::Listener {
 public:
  explicit Listener(const Options& options) : guard_(options) {
    const tcp::endpoint endpoint = read_endpoint(*options.address);
    if (!endpoint.address().is_loopback() && !options.token_file) {
      throw cli::UsageError(
          fmt::format("--http {} is open to other machines, so it needs --http-token", *options.address));
    }
    ErrorCode error;
    acceptor_.open(endpoint.protocol(), error);
#ifndef _WIN32
    // A restart need not wait for old connections to fade. On Windows this would share a port that is in use.
    if (!error) acceptor_.set_option(Socket::reuse_address(true), error);
#endif
    if (!error) acceptor_.bind(endpoint, error);
    if (!error) acceptor_.listen(Socket::max_listen_connections, error);
    if (error) throw std::runtime_error(fmt::format("cannot serve HTTP on {}: {}", *options.address, error.message()));
  }

  std::string url() const {
    const tcp::endpoint endpoint = acceptor_.local_endpoint();
    const std::string host = endpoint.address().to_string();
    return fmt::format("http://{}:{}/", endpoint.address().is_v6() ? fmt::format("[{}]", host) : host, endpoint.port());
  }

  void run(Routes& routes) {
    routes_ = &routes;
    accept();
    while (!io_.stopped()) {
      try {
        io_.run();
      } catch (const std::exception& error) {
        cli::log(fmt::format("an HTTP request failed: {}", error.what()), REP_LOG_WARNING);
      }
    }
  }

  // Any thread may call this, even before `run`.
  void stop() { io_.stop(); }

 private:
  void accept() {
    acceptor_.async_accept([this](ErrorCode error, Socket socket) {
      if (error) return accept_later(error);
      accept();
      make_room();
      socket.set_option(tcp::no_delay(true), error);
      const auto connection = std::make_shared<Connection>(std::move(socket), guard_, *routes_);
      connections_.push_back(connection);
      connection->await_request();
    });
  }

  // When the process is out of files, trying again at once would spin.
  void accept_later(ErrorCode error) {
    if (cli::now() >= warn_at_) {
      cli::log(fmt::format("cannot accept an HTTP connection: {}", error.message()), REP_LOG_WARNING);
      warn_at_ = cli::now() + 1min;
    }
    retry_.expires_after(kAcceptAgainAfter);
    retry_.async_wait([this](ErrorCode /*error*/) { accept(); });
  }

  // At the limit on connections, closes the one that has been idle for longest. Refusing the new one instead would let
  // idle connections shut out a health probe.
  void make_room() {
    connections_.remove_if([](const auto& weak) { return weak.expired() || !weak.lock()->is_open(); });
    if (connections_.size() < kMostConnections) return;
    std::ranges::min_element(connections_, {}, [](const auto& weak) { return weak.lock()->active_at(); })
        ->lock()
        ->close();
  }

  Guard guard_;
  Routes* routes_ = nullptr;
  asio::io_context io_{1};
  tcp::acceptor::rebind_executor<Executor>::other acceptor_{io_};
  Timer retry_{io_};
  Time warn_at_{};
  std::list<std::weak_ptr<Connection>> connections_;
};

Server::Server(const Options& options) : listener_(options.address ? std::make_unique<Listener>(options) : nullptr) {}

Server::~Server() = default;

std::unique_ptr<ScopedThread> Server::start(Routes& routes) {
  if (!listener_) return {};
  cli::log(fmt::format("inspector and metrics at {}", listener_->url()));
  return std::make_unique<ScopedThread>([this, &routes] { listener_->run(routes); }, [this] { listener_->stop(); });
}

}  // namespace replicate::server::http
