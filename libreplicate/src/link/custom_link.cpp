// Adapts a game's own transport, which is a rep_transport, to the Link and Endpoint interfaces. A host or client then
// polls and flushes it in each frame like any other link.
#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include <replicate/c/transport.h>

#include "base/sized.h"
#include "link/link.h"

namespace replicate::impl {
namespace {

// Every encoding's overheads leave room for updates in a packet of this size.
constexpr std::size_t kLeastDatagram = 512;

std::string_view view(rep_text text) { return text.data != nullptr ? std::string_view(text.data, text.size) : ""; }

class CustomLink final : public Link {
 public:
  CustomLink(const rep_transport& transport, std::string name, std::size_t max_packet)
      : transport_(transport), name_(std::move(name)), max_packet_(max_packet) {
    if (transport.poll == nullptr || transport.send == nullptr || transport.close == nullptr) {
      fatal("the transport \"" + name_ + "\" opened without its poll, send or close function");
    }
  }

  ~CustomLink() override {
    if (transport_.destroy != nullptr) transport_.destroy(transport_.user);
  }

  bool poll(Time now, LinkEvent& event) override {
    rep_transport_event raw{};
    raw.size = sizeof(raw);
    if (!transport_.poll(transport_.user, now, &raw)) return false;
    if (raw.kind == REP_TRANSPORT_OPENED) {
      event = {LinkEvent::Kind::Opened, raw.peer};
      newest_ = raw.peer;
    } else if (raw.kind == REP_TRANSPORT_CLOSED) {
      forget(raw.peer);
      event = closed(raw.peer, raw.code != REP_OK ? raw.code : REP_LEFT, view(raw.reason));
    } else if (raw.length > max_packet_ || static_cast<std::uint32_t>(raw.traffic) >= kChannels) {
      close(raw.peer, REP_BAD_PACKET);
      event = closed(raw.peer, REP_BAD_PACKET, "a packet was too large or of an unknown traffic class");
    } else {
      event = {LinkEvent::Kind::Packet, raw.peer, static_cast<Channel>(raw.traffic), aligned({raw.data, raw.length})};
    }
    return true;
  }

  void send(Peer peer, Channel channel, Bytes packet) override {
    transport_.send(transport_.user, peer, static_cast<rep_traffic>(channel), packet.data(), packet.size());
  }

  void flush(Time now) override {
    if (transport_.flush != nullptr) transport_.flush(transport_.user, now);
  }

  void close(Peer peer, rep_code code) override {
    forget(peer);
    transport_.close(transport_.user, peer, code);
  }

  // A transport has no way to fall silent, and would say goodbye when it is destroyed. The nearest thing is to report a
  // broken link, after which the connection may be resumed.
  void abandon() override {
    if (newest_ != 0) close(newest_, REP_INTERRUPTED);
  }

  bool closing() const override { return transport_.closing != nullptr && transport_.closing(transport_.user); }

  std::size_t backlog(Peer peer) const override {
    return transport_.backlog != nullptr ? transport_.backlog(transport_.user, peer) : 0;
  }

  std::string address(Peer peer) const override {
    const std::string_view text = transport_.address != nullptr ? view(transport_.address(transport_.user, peer)) : "";
    return text.empty() ? name_ : std::string(text);
  }

  std::string local_address() const override { return address(0); }

  std::size_t max_datagram(Peer peer) const override {
    if (transport_.max_packet_size == nullptr) return kMaxPacket;
    const std::size_t for_encryption = max_packet_ - kMaxPacket;
    return std::clamp(transport_.max_packet_size(transport_.user, peer), kLeastDatagram, max_packet_) - for_encryption;
  }

  void add_counts(LinkCounts& counts) const override {
    rep_handshake_counts given{};
    given.size = sizeof(given);
    if (transport_.handshake_counts != nullptr) transport_.handshake_counts(transport_.user, &given);
    counts +=
        {.over_half_open = given.over_handshakes_per_address, .over_handshake_time = given.over_handshake_timeout};
  }

 private:
  static LinkEvent closed(Peer peer, rep_code code, std::string_view reason) {
    return {.kind = LinkEvent::Kind::Closed, .peer = peer, .code = code, .reason = reason};
  }

  void forget(Peer peer) {
    if (peer == newest_) newest_ = 0;
  }

  // LinkEvent promises packets that are aligned to 8, and a game's transport need not give them. Others are copied.
  Bytes aligned(Bytes packet) {
    if (packet.empty() || reinterpret_cast<std::uintptr_t>(packet.data()) % 8 == 0) return packet;
    std::memcpy(copy_.data(), packet.data(), packet.size());
    return {copy_.data(), packet.size()};
  }

  rep_transport transport_;
  std::string name_;
  std::size_t max_packet_;
  Peer newest_ = 0;  // The peer that opened last, unless it has closed. For a client, that is its host.
  alignas(8) std::array<std::uint8_t, kMaxSealedPacket> copy_{};
};

class CustomEndpoint final : public Endpoint {
 public:
  explicit CustomEndpoint(const rep_transport_opener& opener) : opener_(opener), name_(view(opener.name)) {
    if (opener.open == nullptr) fatal("a transport's endpoint needs an open function");
  }

  ~CustomEndpoint() override {
    if (opener_.destroy != nullptr) opener_.destroy(opener_.user);
  }

  Error listen(const LinkOptions& options, std::unique_ptr<Link>& link) const override {
    return open(true, options, link);
  }

  Error connect(const LinkOptions& options, std::unique_ptr<Link>& link) const override {
    return open(false, options, link);
  }

  std::string name() const override { return name_; }

 private:
  Error open(bool listen, const LinkOptions& options, std::unique_ptr<Link>& link) const {
    const rep_transport_options raw{.size = sizeof(raw),
                                    .listen = listen,
                                    .max_peers = options.max_peers,
                                    .timeout = options.timeout,
                                    .handshake_timeout = options.handshake_timeout,
                                    .handshakes_per_address = options.half_open_per_address,
                                    .log = options.log.sink()};
    rep_transport transport{};
    transport.size = sizeof(transport);
    rep_text message{};
    if (const rep_code code = opener_.open(opener_.user, &raw, &transport, &message); code != REP_OK) {
      return {code, (listen ? "cannot listen on " : "cannot connect to ") + name_ + ": " + std::string(view(message))};
    }
    link = std::make_unique<CustomLink>(transport, name_, options.max_packet());
    return {};
  }

  rep_transport_opener opener_;
  std::string name_;
};

}  // namespace
}  // namespace replicate::impl

rep_endpoint* rep_transport_endpoint(const rep_transport_opener* opener) noexcept {
  return new rep_endpoint{std::make_shared<replicate::impl::CustomEndpoint>(replicate::impl::read_sized(opener))};
}
