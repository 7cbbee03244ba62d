// The connecting transport of a build with Emscripten. The scripts beside this file open the browser's WebSocket or
// WebTransport, and deliver its bytes from the event loop. This class frames the packets, holds them until the client
// polls, and drops those that would go stale.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <replicate/transport.h>

#include "browser/inbox.h"
#include "frames.h"
#include "url.h"

namespace replicate::web_impl {

// What the endpoints of one rep_web_context share.
struct BrowserContext {
  std::vector<Sha256> hashes;
  Error config_error;
  void (*wake)(void* user) = nullptr;
  void* wake_user = nullptr;
  std::string url;  // Of the connection that opened last.
};

// What the connections of one endpoint share, so that an attempt to resume learns from those before it.
struct BrowserEndpoint {
  std::shared_ptr<BrowserContext> context;
  bool webtransport_has_worked = false;
  // The last attempt that tried WebTransport did not open it.
  bool webtransport_failed = false;
};

class BrowserTransport final : public Transport {
 public:
  BrowserTransport(std::shared_ptr<BrowserEndpoint> endpoint, Log log);
  ~BrowserTransport() override;
  BrowserTransport(const BrowserTransport&) = delete;
  BrowserTransport& operator=(const BrowserTransport&) = delete;

  Error connect(const Url& url);

  bool poll(Time now, TransportEvent& event) override;
  void send(Peer peer, Traffic traffic, PacketBytes bytes) override;
  void flush(Time now) override;
  void close(Peer peer, Code code) override;
  bool closing() override;
  std::size_t backlog(Peer peer) override;
  std::size_t max_packet_size(Peer peer) override;

  // The script calls these from the event loop. A `size` counts the bytes that it has put in the buffer.
  void on_upgrading();
  // The buffer has the socket's URL and a space, and then why WebTransport failed, if it did.
  void on_opened(std::size_t size, std::size_t max_datagram);
  // Each returns false to have the socket closed.
  bool on_frames(std::size_t size);
  bool on_datagram(std::size_t size);
  // The buffer has the reason, if there is one.
  void on_closed(Code code, std::size_t size);
  // The game's function may destroy this transport.
  void wake() const;

 private:
  enum class State {
    Connecting,
    Open,
    Ending,  // The link has ended. The client hears of that once it has polled the last packets.
    Ended,
  };

  bool end(Code code, std::string reason);
  void write_frames();
  std::string_view buffered_text(std::size_t size) const;

  std::shared_ptr<BrowserEndpoint> endpoint_;
  Log log_;
  State state_ = State::Connecting;
  bool report_opened_ = false;
  bool socket_open_ = false;
  std::size_t max_datagram_ = 0;  // 0 for a WebSocket.
  Code code_ = Code::Ok;
  std::string reason_;  // Why the link ended.
  std::string fallback_;
  FrameReader reader_;
  Inbox inbox_;
  std::vector<std::uint8_t> frames_;  // Those that are not yet written.
  std::array<std::uint8_t, kMaxWebSocketMessage> buffer_{};
};

}  // namespace replicate::web_impl
