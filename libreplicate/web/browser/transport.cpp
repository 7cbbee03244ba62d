#include "browser/transport.h"

#include <algorithm>
#include <utility>

#include "browser/connection.h"

namespace replicate::web_impl {
namespace {

constexpr Peer kServer = 1;
// While the browser holds more bytes of frames than this, the link has stalled, and unreliable packets are dropped. A
// browser counts what was written until the game's frame has returned, so the limit cannot be 0.
constexpr std::size_t kStalled = 4096;
constexpr std::size_t kLongestReason = 500;

}  // namespace

BrowserTransport::BrowserTransport(std::shared_ptr<BrowserEndpoint> endpoint, Log log)
    : endpoint_(std::move(endpoint)), log_(log) {}

BrowserTransport::~BrowserTransport() {
  close(kServer, Code::Left);
  replicate_browser_release(this);
}

// A network that blocks UDP would make every attempt wait for WebTransport in vain, and an attempt to resume has little
// time. So after a failure the next attempt does without it. If it has never worked, so do all later ones.
Error BrowserTransport::connect(const Url& url) {
  const bool may_upgrade = !endpoint_->webtransport_failed;
  if (endpoint_->webtransport_has_worked) endpoint_->webtransport_failed = false;
  const std::string text = std::string(scheme_name(url.scheme)) + "://" + url.authority() + url.path;
  const std::vector<Sha256>& hashes = endpoint_->context->hashes;
  if (!replicate_browser_connect(this, text.c_str(), hashes.data(), hashes.size(), may_upgrade, buffer_.data(),
                                 buffer_.size())) {
    state_ = State::Ended;
    return {Code::Invalid, "the browser cannot parse this address"};
  }
  return {};
}

bool BrowserTransport::poll(Time /*now*/, TransportEvent& event) {
  if (state_ == State::Ended) return false;
  if (std::exchange(report_opened_, false)) {
    if (!fallback_.empty() && log_.write != nullptr) log_.write(log_.user, REP_LOG_INFO, fallback_.c_str());
    event = {TransportEvent::Kind::Opened, kServer};
  } else if (const Inbox::Packet* packet = inbox_.pop()) {
    event = {TransportEvent::Kind::Packet, kServer, packet->traffic, packet->bytes};
  } else if (state_ == State::Ending) {
    state_ = State::Ended;
    event = {.kind = TransportEvent::Kind::Closed, .peer = kServer, .code = code_, .reason = reason_};
  } else {
    return false;
  }
  return true;
}

void BrowserTransport::send(Peer /*peer*/, Traffic traffic, PacketBytes bytes) {
  if (state_ != State::Open) return;
  if (traffic != Traffic::Reliable) {
    if (bytes.size() < max_datagram_) {
      std::array<std::uint8_t, 1 + kMaxFrameBody> datagram{static_cast<std::uint8_t>(traffic)};
      std::ranges::copy(bytes, datagram.begin() + 1);
      replicate_browser_send_datagram(this, datagram.data(), 1 + bytes.size());
      return;
    }
    if (replicate_browser_buffered(this) > kStalled) return;
  }
  if (frames_.size() + kFrameHeader + bytes.size() > kMaxWebSocketMessage) write_frames();
  append_frame(frames_, traffic, bytes);
}

void BrowserTransport::flush(Time /*now*/) {
  if (state_ == State::Open) write_frames();
}

void BrowserTransport::write_frames() {
  if (!frames_.empty()) replicate_browser_write(this, frames_.data(), frames_.size());
  frames_.clear();
}

void BrowserTransport::close(Peer /*peer*/, Code code) {
  const State before = std::exchange(state_, State::Ended);
  if (before == State::Open) {
    write_frames();
    append_close_frame(frames_, code);
    write_frames();
  }
  if (before != State::Ended) replicate_browser_close(this);
}

bool BrowserTransport::closing() { return state_ == State::Ended && socket_open_; }

std::size_t BrowserTransport::backlog(Peer /*peer*/) {
  return state_ == State::Open ? frames_.size() + replicate_browser_buffered(this) : 0;
}

std::size_t BrowserTransport::max_packet_size(Peer /*peer*/) {
  return max_datagram_ != 0 ? max_datagram_ - 1 : kMaxFrameBody;
}

void BrowserTransport::on_upgrading() { endpoint_->webtransport_failed = true; }

void BrowserTransport::on_opened(std::size_t size, std::size_t max_datagram) {
  const std::string_view text = buffered_text(size);
  const std::size_t space = std::min(text.find(' '), size - 1);
  endpoint_->context->url = text.substr(0, space);
  if (space + 1 < size) fallback_ = "using WebSocket, because " + printable(text.substr(space + 1), kLongestReason);
  if (text.starts_with(scheme_name(Scheme::WebTransport))) {
    endpoint_->webtransport_has_worked = true;
    endpoint_->webtransport_failed = false;
  }
  max_datagram_ = max_datagram;
  state_ = State::Open;
  socket_open_ = report_opened_ = true;
}

bool BrowserTransport::on_frames(std::size_t size) {
  if (state_ != State::Open) return false;
  for (PacketBytes input(buffer_.data(), size); !input.empty();) {
    const Frame frame = reader_.next(input);
    if (frame.kind == Frame::Kind::Close) return end(frame.code, {});
    if (frame.kind == Frame::Kind::Malformed) return end(Code::BadPacket, "the server sent a malformed frame");
    // After this interruption the client may resume, and the host then sends the rest again.
    if (frame.kind == Frame::Kind::Packet && !inbox_.push(frame.traffic, frame.packet)) {
      return end(Code::Interrupted, "too much arrived while the game was not receiving");
    }
  }
  if (max_datagram_ == 0 && reader_.inside_frame()) return end(Code::BadPacket, "the server sent a part of a frame");
  return true;
}

// A datagram that makes no sense is ignored, as if it had been lost.
bool BrowserTransport::on_datagram(std::size_t size) {
  const auto traffic = static_cast<Traffic>(buffer_[0]);
  const bool unreliable = traffic == Traffic::State || traffic == Traffic::Messages;
  if (state_ == State::Open && size != 0 && size <= 1 + kMaxFrameBody && unreliable) {
    inbox_.push(traffic, {buffer_.data() + 1, size - 1});
  }
  return true;
}

void BrowserTransport::on_closed(Code code, std::size_t size) {
  socket_open_ = false;
  end(code, printable(buffered_text(size), kLongestReason));
}

// Keeps the first cause of the link's end. Returns false, for a caller that must have the socket closed.
bool BrowserTransport::end(Code code, std::string reason) {
  if (state_ == State::Connecting || state_ == State::Open) {
    state_ = State::Ending;
    code_ = code;
    reason_ = std::move(reason);
  }
  return false;
}

void BrowserTransport::wake() const {
  const BrowserContext& context = *endpoint_->context;
  if (context.wake != nullptr) context.wake(context.wake_user);
}

std::string_view BrowserTransport::buffered_text(std::size_t size) const {
  return {reinterpret_cast<const char*>(buffer_.data()), size};
}

}  // namespace replicate::web_impl

// connection.js names these among its dependencies, which makes the module export them.
extern "C" {

using replicate::web_impl::BrowserTransport;

void replicate_browser_on_upgrading(BrowserTransport* transport) { transport->on_upgrading(); }
void replicate_browser_on_opened(BrowserTransport* transport, std::size_t size, std::size_t max_datagram) {
  transport->on_opened(size, max_datagram);
}
bool replicate_browser_on_frames(BrowserTransport* transport, std::size_t size) { return transport->on_frames(size); }
bool replicate_browser_on_datagram(BrowserTransport* transport, std::size_t size) {
  return transport->on_datagram(size);
}
void replicate_browser_on_closed(BrowserTransport* transport, replicate::Code code, std::size_t size) {
  transport->on_closed(code, size);
}
void replicate_browser_wake(BrowserTransport* transport) { transport->wake(); }
}
