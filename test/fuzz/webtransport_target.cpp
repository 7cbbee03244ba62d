// The fuzz target for HTTP/3 and WebTransport. It plays a peer's streams and datagrams to a server's or a client's
// session, once in the pieces of the input and once a byte at a time. It also gives the input to the filter of QUIC's
// frames.
//
//   input  role:8, then steps
//   step   kind:4 stream:4 length:8, then that many bytes
#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "context.h"
#include "fuzz/target.h"
#include "webtransport/client_session.h"
#include "webtransport/quic/frame_filter.h"
#include "webtransport/server_session.h"

namespace fuzz {
namespace {

namespace http3 = replicate::web_impl::http3;

enum class SessionStep : std::uint8_t { Data, Fin, Reset, Datagram, Repeat, Send, Close, Count };

// Stands for the QUIC connection and the host. It checks what the session asks of the one and tells the other.
class SessionRun final : http3::StreamWriter {
 public:
  SessionRun(bool server, bool bytewise) : server_(server), bytewise_(bytewise) {
    using namespace replicate::web_impl;
    static const Context context(replicate::WebConfig{.origins = {"https://game.example"}});
    if (server) {
      session_ = std::make_unique<ServerSession>(1, events_, context);
    } else {
      session_ = std::make_unique<ClientSession>(1, events_, Url{Scheme::WebTransport, "localhost", 1});
    }
    session_->start(*this);
  }

  void play(Bytes input) {
    while (input.size() >= 2) {
      const Bytes bytes = input.subspan(2, std::min<std::size_t>(input[1], input.size() - 2));
      step(static_cast<SessionStep>((input[0] >> 4U) % static_cast<unsigned>(SessionStep::Count)), input[0] & 15U,
           bytes);
      take_events();
      input = input.subspan(2 + bytes.size());
    }
  }

  bool was_violated() const { return static_cast<bool>(session_->violation()); }
  const std::vector<Buffer>& packets() const { return packets_; }

 private:
  // Streams 0 to 3 are the client's bidirectional ones, and the rest are the peer's unidirectional ones.
  void step(SessionStep kind, unsigned stream, Bytes bytes) {
    const http3::StreamId id = stream < 4 ? 4 * stream : 4 * (stream - 4) + (server_ ? 2 : 3);
    if (kind == SessionStep::Datagram) return session_->on_datagram(bytes);
    if (kind == SessionStep::Send) return session_->send(static_cast<replicate::Traffic>(stream % 3), bytes);
    if (kind == SessionStep::Close) {
      closed_ = true;
      return session_->close(replicate::Code::Kicked);
    }
    // QUIC delivers nothing after a stream's end, nor on a stream that has not been opened.
    const bool exists = server_ || !http3::is_bidirectional(id) || known_.contains(id);
    if (!exists || ended_.contains(id)) return;
    known_.insert(id);
    if (kind == SessionStep::Fin || kind == SessionStep::Reset) ended_.insert(id);
    if (kind == SessionStep::Reset) return session_->on_reset(id);
    for (int i = kind == SessionStep::Repeat ? 40 : 1; i > 0; --i) deliver(id, bytes, kind == SessionStep::Fin);
  }

  void deliver(http3::StreamId id, Bytes bytes, bool fin) {
    for (; bytewise_ && !bytes.empty(); bytes = bytes.subspan(1)) session_->on_stream(id, bytes.first(1), false);
    session_->on_stream(id, bytes, fin);
  }

  void take_events() {
    using Kind = replicate::TransportEvent::Kind;
    for (replicate::TransportEvent event; events_.pop(event);) {
      require(!closed_, "an event came after the close");
      if (event.kind == Kind::Opened) {
        require(!std::exchange(opened_, true), "a session opened twice");
      } else if (event.kind == Kind::Closed) {
        closed_ = true;
        require(event.code != replicate::Code::Ok, "a close had no code");
        require(std::ranges::all_of(event.reason, [](char c) { return c >= ' ' && c <= '~'; }),
                "a reason was not text");
      } else {
        require(opened_ && event.bytes.size() <= replicate::web_impl::kMaxFrameBody, "a packet was early or too large");
        packets_.emplace_back(event.bytes.begin(), event.bytes.end())
            .push_back(static_cast<std::uint8_t>(event.traffic));
      }
    }
  }

  void write(http3::StreamId id, Bytes /*bytes*/) override {
    const bool ours = (http3::opener_of(id) == http3::Role::Server) == server_;
    require(ours || (http3::is_bidirectional(id) && known_.contains(id)), "a stream that does not exist was written");
    require(!finished_.contains(id), "a stream was written after its end");
    known_.insert(id);
  }
  void finish(http3::StreamId id) override { require(finished_.insert(id).second, "a stream was ended twice"); }
  void reset(http3::StreamId id, http3::ErrorCode /*code*/) override { finish(id); }
  void write_datagram(Bytes header, Bytes payload) override {
    require(header.size() + payload.size() <= max_datagram_size(), "a datagram was too large");
  }
  std::size_t max_datagram_size() const override { return 100; }
  bool is_stalled(http3::StreamId /*id*/) const override { return false; }

  bool server_;
  bool bytewise_;
  replicate::web_impl::EventQueue events_;
  std::unique_ptr<replicate::web_impl::Session> session_;
  std::set<http3::StreamId> known_;
  std::set<http3::StreamId> ended_;
  std::set<http3::StreamId> finished_;
  bool opened_ = false;
  bool closed_ = false;
  std::vector<Buffer> packets_;
};

void run_frame_filter(Bytes input) {
  Buffer once(input.begin(), input.end());
  replicate::web_impl::quic::filter_frames(once, false);
  Buffer twice = once;
  replicate::web_impl::quic::filter_frames(twice, false);
  require(once == twice, "the filter of QUIC's frames left something to filter");
}

// A violation late in a piece may hide what came before it, so only runs without one must agree.
void run_webtransport(Bytes input) {
  if (input.empty()) return;
  run_frame_filter(input.subspan(1));
  SessionRun whole(input[0] % 2 == 0, false);
  SessionRun bytewise(input[0] % 2 == 0, true);
  whole.play(input.subspan(1));
  bytewise.play(input.subspan(1));
  require(whole.was_violated() || whole.packets() == bytewise.packets(), "the packets depend on how streams are cut");
}

Buffer webtransport_seed(bool server, const http3::Fields& fields) {
  Buffer seed = {static_cast<std::uint8_t>(server ? 0 : 1)};
  const auto add = [&](SessionStep kind, unsigned stream, const Buffer& bytes) {
    seed.push_back(static_cast<std::uint8_t>(static_cast<unsigned>(kind) << 4U | stream));
    seed.push_back(static_cast<std::uint8_t>(bytes.size()));
    seed.insert(seed.end(), bytes.begin(), bytes.end());
  };
  add(SessionStep::Data, 4, http3::control_stream_start(server ? http3::Role::Client : http3::Role::Server));
  add(SessionStep::Data, 5, {http3::stream_type::kQpackEncoder, 0x20});
  add(SessionStep::Data, 6, {http3::stream_type::kQpackDecoder, 0x40});
  add(SessionStep::Data, 0, http3::headers_frame(fields));
  if (server) add(SessionStep::Data, 1, {0x40, 0x41, 0});
  add(SessionStep::Repeat, 1, {0, 2, 'h', 'i'});
  add(SessionStep::Datagram, 0, {0, 1, 'x'});
  add(SessionStep::Send, 1, {1, 2, 3});
  add(SessionStep::Data, 4, {http3::frame::kGoAway, 1, 4});
  add(SessionStep::Fin, 0, http3::close_session_frame(13));
  return seed;
}

std::vector<Buffer> webtransport_seeds() {
  const http3::Fields request = {{":method", "CONNECT"}, {":protocol", "webtransport"},
                                 {":scheme", "https"},   {":authority", "localhost"},
                                 {":path", "/"},         {"origin", "https://game.example"}};
  std::vector<Buffer> seeds = {webtransport_seed(true, request), webtransport_seed(false, {{":status", "200"}})};
  for (const Buffer& seed : seeds) {
    SessionRun run(seed[0] == 0, false);
    run.play(Bytes(seed).subspan(1));
    require(run.packets().size() == 41 && !run.was_violated(), "a seed does not play a whole session");
  }
  return seeds;
}

}  // namespace

Target webtransport_target() { return {"webtransport", run_webtransport, webtransport_seeds}; }

}  // namespace fuzz
