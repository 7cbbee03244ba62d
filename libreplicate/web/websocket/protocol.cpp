#include "websocket/protocol.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "frames.h"
#include "url.h"
#include "websocket/memory_stream.h"

namespace replicate::web_impl::websocket {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace ws = boost::beast::websocket;
using ErrorCode = boost::system::error_code;
using HttpRequest = http::request<http::empty_body>;

constexpr std::size_t kFirstMessageBuffer = 1024;
constexpr std::string_view kVersion = "HTTP/1.";
constexpr std::string_view kEndOfHead = "\r\n\r\n";

// Beast wants a context for a timer that we never set. Nothing runs the context, so all connections can share it. Each
// keeps it alive, since a game may destroy its client after this function's static variable has gone.
std::shared_ptr<asio::io_context> idle_context() {
  static const std::shared_ptr<asio::io_context> context = [] {
    auto made = std::make_shared<asio::io_context>();
    const asio::steady_timer first(*made);  // The first timer opens the file descriptors, and may throw.
    return made;
  }();
  return context;
}

// What the server's and the client's ends share: an open connection.
class BeastProtocol : public Protocol {
 public:
  BeastProtocol(Handler& handler, std::vector<std::uint8_t>& output)
      : handler_(handler), stream_(*idle_context_, output) {
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.read_message_max(kMaxWebSocketMessage);
    stream_.control_callback([this](ws::frame_type type, boost::beast::string_view /*payload*/) {
      if (stage_ == Stage::Open && type != ws::frame_type::close) handler_.on_ping_or_pong();
    });
  }

  void receive(PacketBytes bytes) final {
    if (stage_ == Stage::Opening) receive_handshake(bytes);
    if (stage_ == Stage::Open || stage_ == Stage::Refusing) stream_.next_layer().run(bytes);
    if (stage_ == Stage::Refusing) close(Code::BadPacket);
  }

  void send(PacketBytes message) final {
    ErrorCode never;  // The stream takes every byte.
    if (stage_ == Stage::Open) stream_.write(asio::buffer(message.data(), message.size()), never);
  }

  void close(Code code) final {
    const Stage before = std::exchange(stage_, Stage::Ended);
    if (before != Stage::Open && before != Stage::Refusing) return;
    const bool at_fault = code == Code::BadPacket || code == Code::OverLimit;
    const ws::close_code status = before == Stage::Refusing ? ws::close_code::unknown_data
                                  : at_fault                ? ws::close_code::policy_error
                                                            : ws::close_code::normal;
    stream_.async_close(status, [](ErrorCode /*error*/) {});
    stream_.next_layer().run();
  }

 protected:
  // Takes from the front of `bytes` those that belong to the handshake, and calls `open` or `end` once it is over.
  virtual void receive_handshake(PacketBytes& bytes) = 0;

  void open() {
    stage_ = Stage::Open;
    handler_.on_open();
    read();
  }

  void end(Code code, std::string reason) {
    if (std::exchange(stage_, Stage::Ended) != Stage::Ended) handler_.on_end(code, std::move(reason));
  }

  bool opening() const { return stage_ == Stage::Opening; }
  ws::stream<MemoryStream, false>& stream() { return stream_; }

 private:
  // Refusing lasts from a text message until `receive` can close the connection.
  enum class Stage { Opening, Open, Refusing, Ended };

  // Beast checks a message's size, so the buffer stops growing at twice kMaxWebSocketMessage.
  void read() {
    if (filled_ == message_.size()) message_.resize(std::max(2 * filled_, kFirstMessageBuffer));
    stream_.async_read_some(asio::buffer(message_) + filled_,
                            [this](ErrorCode error, std::size_t size) { on_read(error, size); });
  }

  void on_read(ErrorCode error, std::size_t size) {
    if (stage_ != Stage::Open) return;
    if (error == ws::error::closed) {
      return end(Code::Interrupted, "the WebSocket was closed with status " + std::to_string(stream_.reason().code));
    }
    if (error) return end(Code::BadPacket, "the WebSocket protocol was broken: " + error.message());
    if (stream_.got_text()) {
      stage_ = Stage::Refusing;
      return handler_.on_end(Code::BadPacket, "a WebSocket message was text, and must be binary");
    }
    filled_ += size;
    handler_.on_part();
    if (stream_.is_message_done()) handler_.on_message({message_.data(), std::exchange(filled_, 0)});
    read();
  }

  Handler& handler_;
  std::shared_ptr<asio::io_context> idle_context_ = idle_context();
  ws::stream<MemoryStream, false> stream_;  // Without compression.
  Stage stage_ = Stage::Opening;
  std::vector<std::uint8_t> message_;
  std::size_t filled_ = 0;
};

// Whether any field of this name lists the token. Subprotocols differ by case, unlike most tokens of HTTP.
bool lists(const http::fields& fields, http::field name, std::string_view token) {
  for (auto [field, last] = fields.equal_range(name); field != last; ++field) {
    for (const std::string_view listed : http::token_list(field->value())) {
      if (listed == token) return true;
    }
  }
  return false;
}

// Checks what Beast's parser leaves to its caller. Returns what is wrong, or nothing.
std::string_view fault_of(const HttpRequest& request) {
  const std::size_t hosts = request.count(http::field::host);
  if (hosts > 1 || (hosts == 0 && request.version() == 11)) return "the request must have one Host";
  if (request.count(http::field::origin) > 1) return "the request has more than one Origin";
  if (!ws::is_upgrade(request)) return {};
  // The key is 16 bytes in Base64.
  const std::string_view key = request[http::field::sec_websocket_key];
  const bool valid = request.count(http::field::sec_websocket_key) == 1 && key.size() == 24 && key.ends_with("==");
  return valid ? "" : "the request must have one valid Sec-WebSocket-Key";
}

class ServerProtocol final : public BeastProtocol {
 public:
  ServerProtocol(Handler& handler, std::vector<std::uint8_t>& output, const Context& context)
      : BeastProtocol(handler, output), output_(output), context_(context) {}

 private:
  // The head is parsed only when it is whole, because parsed fields take many times the memory of their text.
  void receive_handshake(PacketBytes& bytes) override {
    while (opening() && !bytes.empty()) {
      const auto byte = static_cast<char>(bytes.front());
      bytes = bytes.subspan(1);
      if (++received_ > kLargestHandshake) return answer({431, "the request is larger than 16 KiB"});
      if (head_.empty() && (byte == '\r' || byte == '\n')) continue;  // RFC 9112, 2.2
      if (head_.empty() && (byte < 'A' || byte > 'Z')) {
        return answer({400, "this port speaks plain HTTP, without TLS; use ws:// or http://"});
      }
      if (byte == '\n' && head_.back() != '\r') return answer({400, "each line of a request must end with CR LF"});
      head_ += byte;
      if (head_.ends_with(kEndOfHead)) take_request(std::exchange(head_, {}));
    }
  }

  void take_request(const std::string& head) {
    http::request_parser<http::empty_body> parser;
    parser.header_limit(kLargestHandshake);
    ErrorCode error;
    parser.put(asio::buffer(head), error);
    if (error || !parser.is_header_done()) return answer({400, "the request is malformed"});
    const HttpRequest& parsed = parser.get();
    const bool with_body = parsed.method() != http::verb::head;
    if (const std::string_view fault = fault_of(parsed); !fault.empty()) {
      return answer({400, std::string(fault)}, with_body);
    }
    Request request{parsed.method_string(), parsed.target()};
    if (parsed.count(http::field::origin) != 0) request.origin = parsed[http::field::origin];
    request.upgrade = ws::is_upgrade(parsed);
    request.offers_subprotocol = lists(parsed, http::field::sec_websocket_protocol, kSubprotocol);
    if (const std::optional<Answer> chosen = answer_to(request, context_)) return answer(*chosen, with_body);
    // A proxy would take for the body what we take for frames.
    if (!parser.is_done()) return answer({400, "a request for a WebSocket must have no body"});
    if (parsed[http::field::sec_websocket_version] != "13") return answer({426, "use version 13 of WebSocket"});
    upgrade(parsed);
  }

  void upgrade(const HttpRequest& request) {
    stream().set_option(ws::stream_base::decorator([](ws::response_type& response) {
      response.set(http::field::server, "Replicate");
      if (response.result_int() == 101) response.set(http::field::sec_websocket_protocol, kSubprotocol);
    }));
    ErrorCode error;
    stream().accept(request, error);
    if (error) return end(Code::BadPacket, error.message());
    open();
  }

  void answer(const Answer& chosen, bool with_body = true) {
    const std::string text = response_text(chosen, with_body);
    output_.insert(output_.end(), text.begin(), text.end());
    end(chosen.status == 200 || chosen.status == 426 ? Code::Ok : Code::Refused, chosen.body);
  }

  std::vector<std::uint8_t>& output_;
  const Context& context_;
  std::string head_;
  std::size_t received_ = 0;
};

class ClientProtocol final : public BeastProtocol {
 public:
  ClientProtocol(Handler& handler, std::vector<std::uint8_t>& output, std::string_view host, std::string_view target)
      : BeastProtocol(handler, output) {
    stream().set_option(ws::stream_base::decorator([](ws::request_type& request) {
      request.set(http::field::user_agent, "Replicate");
      request.set(http::field::sec_websocket_protocol, kSubprotocol);
    }));
    stream().async_handshake(response_, host, target, [this](ErrorCode error) { on_response(error); });
    stream().next_layer().run();
  }

 private:
  // Beast gets one byte at a time, so that the response's size is known, and no frame is mixed with it.
  void receive_handshake(PacketBytes& bytes) override {
    for (; opening() && !bytes.empty(); bytes = bytes.subspan(1)) {
      // Beast would wait for an empty line before it found that the answer is not HTTP.
      const bool is_http = received_ >= kVersion.size() || static_cast<char>(bytes.front()) == kVersion[received_];
      if (!is_http || ++received_ > kLargestHandshake) {
        return end(Code::ProtocolMismatch, "the answer is no WebSocket server's");
      }
      stream().next_layer().run(bytes.first(1));
    }
  }

  void on_response(ErrorCode error) {
    if (error == ws::error::upgrade_declined) return declined();
    if (error) return end(Code::ProtocolMismatch, "the answer is no WebSocket server's: " + error.message());
    if (response_[http::field::sec_websocket_protocol] != kSubprotocol ||
        response_.count(http::field::sec_websocket_extensions) != 0) {
      return end(Code::ProtocolMismatch, "the WebSocket server there is not Replicate's");
    }
    response_ = {};
    open();
  }

  // A proxy gives a status from 500 up while the server behind it is away, so another attempt may succeed.
  void declined() {
    const unsigned status = response_.result_int();
    std::string reason = "the server answered " + std::to_string(status) + ' ' + printable(response_.reason(), 40);
    if (response_[http::field::content_type].starts_with("text/plain")) {
      const std::string_view body = response_.body();
      reason += ": " + printable(body.substr(0, body.find_first_of("\r\n")));
    }
    end(status >= 500 ? Code::Unreachable : Code::Refused, std::move(reason));
  }

  ws::response_type response_;
  std::size_t received_ = 0;
};

}  // namespace

Error Protocol::prepare() {
  try {
    idle_context();
    return {};
  } catch (const boost::system::system_error& error) {
    return {Code::System, error.code().message()};
  }
}

std::unique_ptr<Protocol> Protocol::server(Handler& handler, std::vector<std::uint8_t>& output,
                                           const Context& context) {
  return std::make_unique<ServerProtocol>(handler, output, context);
}

std::unique_ptr<Protocol> Protocol::client(Handler& handler, std::vector<std::uint8_t>& output, std::string_view host,
                                           std::string_view target) {
  return std::make_unique<ClientProtocol>(handler, output, host, target);
}

}  // namespace replicate::web_impl::websocket
