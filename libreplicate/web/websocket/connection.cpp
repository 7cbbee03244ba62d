#include "websocket/connection.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "websocket/http.h"

namespace replicate::web_impl::websocket {
namespace {

// Pings and pongs never reach the host's limit on packets, so they have their own: ten a second, and 100 at once.
constexpr Time kTimePerPing = std::chrono::milliseconds(100);
constexpr int kPingsAtOnce = 100;
// We add a message only to an empty output. So only answers that the peer asks for and never reads can fill this.
constexpr std::size_t kLargestOutput = 64 << 10;
constexpr std::size_t kCloseFrameSize = kFrameHeader + 2;
// The first bytes of these two kinds of TLS record.
constexpr std::uint8_t kTlsAlert = 21;
constexpr std::uint8_t kTlsHandshake = 22;

}  // namespace

Connection::Connection(Role role, Peer peer, const EndpointConfig& config, EventQueue& inbox)
    : role_(role), peer_(peer), config_(config), inbox_(inbox) {
  std::vector<std::uint8_t>& written = secure() ? unencrypted_ : output_;
  if (role == Role::Server) {
    protocol_ = Protocol::server(*this, written, *config.context);
    return;
  }
  protocol_ = Protocol::client(*this, written, config.url.authority(), config.url.path);
  if (!secure()) return;
  if (const Error error = tls_.emplace(output_).start_client(config)) end(error.code(), error.message(), false);
}

std::size_t Connection::receive(PacketBytes bytes, Time now) {
  now_ = now;
  work_ = 1 + bytes.size() / kBytesPerWork;
  if (!reading() || bytes.empty()) return work_;
  if (secure()) {
    receive_tls(bytes);
  } else {
    protocol_->receive(bytes);
  }
  received_ += bytes.size();
  if (output_.size() > kLargestOutput) end(Code::OverLimit, "the other side asks for answers and reads none", false);
  settle();
  return work_;
}

void Connection::receive_tls(PacketBytes bytes) {
  if (received_ == 0) check_first_tls_byte(bytes.front());
  if (!reading()) return;
  // A server starts TLS only now, so that a stranger who sends nothing costs little.
  Error error = tls_ ? Error() : tls_.emplace(output_).start_server(*config_.context);
  if (!error) {
    error = tls_->receive(bytes, [this](PacketBytes plain) {
      ++work_;
      if (reading()) protocol_->receive(plain);
    });
  }
  if (error) end(error.code(), error.message(), false);
}

// Confusing ws:// with wss:// is a common mistake, and TLS's own errors would not explain it.
void Connection::check_first_tls_byte(std::uint8_t byte) {
  if (byte == kTlsHandshake || byte == kTlsAlert) return;
  if (role_ == Role::Client) return end(Code::EncryptionMismatch, "the server does not speak TLS; use ws://", false);
  const Answer answer{400, "this port speaks TLS; use wss:// or https://"};
  const std::string text = response_text(answer);
  output_.assign(text.begin(), text.end());
  end(Code::EncryptionMismatch, answer.body, false);
}

void Connection::cut(const std::string& cause) {
  if (stage_ == Stage::Open) end(Code::Interrupted, "the connection was cut: " + cause, false);
  if (stage_ == Stage::Opening && role_ == Role::Client) {
    end(Code::Unreachable, "the connection ended before it became a WebSocket: " + cause, false);
  }
  stage_ = Stage::Finished;
  reliable_.clear();
  unreliable_.clear();
  consume_output(output_.size());
}

void Connection::on_open() {
  stage_ = Stage::Open;
  has_opened_ = true;
  inbox_.opened(peer_);
}

void Connection::on_message(PacketBytes message) {
  if (message.empty()) end(Code::BadPacket, "a WebSocket message was empty", true);
  while (stage_ == Stage::Open && !message.empty()) {
    ++work_;
    const Frame frame = frames_.next(message);
    if (frame.kind == Frame::Kind::Packet) {
      inbox_.packet(peer_, frame.traffic, frame.packet);
    } else if (frame.kind == Frame::Kind::Close) {
      end(frame.code, {}, false);
    } else {
      end(Code::BadPacket, "a WebSocket message did not hold whole frames of at most 1,219 bytes", true);
    }
  }
}

void Connection::on_ping_or_pong() {
  pings_paid_at_ = std::max(pings_paid_at_, now_) + kTimePerPing;
  if (pings_paid_at_ - now_ > kPingsAtOnce * kTimePerPing) {
    end(Code::OverLimit, "the other side sent more than 10 WebSocket pings or pongs a second", true);
  }
}

void Connection::on_end(Code code, std::string reason) { end(code, std::move(reason), false); }

// Ends the connection for a cause that the owner has not chosen, and reports that. If the peer is to be told, a close
// frame follows the reliable packets. This may run inside the protocol, so it leaves the last bytes to `settle`.
void Connection::end(Code code, std::string reason, bool tell_peer) {
  if (!reading()) return;
  close_code_ = code;
  stage_ = tell_peer ? Stage::Closing : Stage::Finished;
  if (has_opened_ || role_ == Role::Client) {
    inbox_.closed(peer_, code, reason);
  } else {
    refusal_ = {code, std::move(reason)};
  }
}

// Encrypts what the protocol has written. Once the connection has finished, this also closes the protocol and TLS.
void Connection::settle() {
  if (stage_ == Stage::Finished) {
    reliable_.clear();
    unreliable_.clear();
    protocol_->close(close_code_);
  }
  if (!tls_ || !tls_->established()) return;
  tls_->send(unencrypted_);
  unencrypted_.clear();
  if (stage_ == Stage::Finished) tls_->close();
}

void Connection::send(Traffic traffic, PacketBytes packet) {
  if (stage_ != Stage::Open) return;
  if (packet.size() > kMaxFrameBody) rep_fatal("a packet is larger than a WebSocket's frame carries");
  (traffic == Traffic::Reliable ? reliable_ : unreliable_).push(traffic, packet);
}

void Connection::close(Code code) {
  if (!reading()) return;
  close_code_ = code;
  stage_ = stage_ == Stage::Open ? Stage::Closing : Stage::Finished;
}

// Each queue may have half of a message, and what the other leaves. So a large transfer does not keep state from going,
// nor the other way round.
bool Connection::pack() {
  if (stage_ != Stage::Open && stage_ != Stage::Closing) return false;
  constexpr std::size_t kRoom = kMaxWebSocketMessage - kCloseFrameSize;
  message_.clear();
  reliable_.move_to(message_, kRoom - std::min(unreliable_.size(), kRoom / 2));
  reliable_in_output_ += message_.size();
  unreliable_.move_to(message_, kRoom);
  if (stage_ == Stage::Closing && reliable_.empty() && unreliable_.empty()) {
    append_close_frame(message_, close_code_);
    stage_ = Stage::Finished;
  }
  if (message_.empty()) return false;
  protocol_->send(message_);
  settle();
  return true;
}

void Connection::consume_output(std::size_t size) {
  output_.erase(output_.begin(), output_.begin() + static_cast<std::ptrdiff_t>(size));
  reliable_in_output_ = std::min(reliable_in_output_, output_.size());
}

}  // namespace replicate::web_impl::websocket
