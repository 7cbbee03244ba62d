// What the encrypting and the plain links share.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>

#include "link/link.h"
#include "link/secure/noise.h"

namespace replicate::impl {

// Heads both packets of the handshake, and is Noise's prologue. The last byte is a version. No envelope begins so, as
// its root would lie a gigabyte away.
constexpr std::array<std::uint8_t, 8> kPreamble{'N', 'o', 'i', 's', 'e', 'N', 'X', 1};

inline bool is_handshake(Bytes packet) {
  return packet.size() >= kPreamble.size() && std::equal(kPreamble.begin(), kPreamble.end() - 1, packet.begin());
}

template <class Message>
std::array<std::uint8_t, kPreamble.size() + sizeof(Message)> write_handshake(const Message& message) {
  std::array<std::uint8_t, kPreamble.size() + sizeof(Message)> packet{};
  store(packet.data(), kPreamble);
  store(&packet[kPreamble.size()], message);
  return packet;
}

// Nothing for another version or size.
template <class Message>
std::optional<Message> read_handshake(Bytes packet) {
  const bool ours = packet.size() == kPreamble.size() + sizeof(Message) &&
                    std::ranges::equal(packet.first(kPreamble.size()), kPreamble);
  return ours ? std::optional(load<Message>(&packet[kPreamble.size()])) : std::nullopt;
}

// Passes everything on to the link beneath.
class Layer : public Link {
 public:
  explicit Layer(std::unique_ptr<Link> inner) : inner_(std::move(inner)) {}

  void send(Peer peer, Channel channel, Bytes packet) override { inner_->send(peer, channel, packet); }
  void flush(Time now) override { inner_->flush(now); }
  void close(Peer peer, rep_code code) override { inner_->close(peer, code); }
  bool closing() const override { return inner_->closing(); }
  void trust(Peer peer) override { inner_->trust(peer); }

  std::size_t backlog(Peer peer) const override { return inner_->backlog(peer); }
  std::string address(Peer peer) const override { return inner_->address(peer); }
  std::string local_address() const override { return inner_->local_address(); }
  std::string remote_key() const override { return inner_->remote_key(); }
  void add_counts(LinkCounts& counts) const override { inner_->add_counts(counts); }
  void set_undelivered(std::size_t bytes) override { inner_->set_undelivered(bytes); }
  void abandon() override { inner_->abandon(); }

 protected:
  Link& inner() const { return *inner_; }

  // Closes the event's peer, and makes the event say so.
  void give_up(LinkEvent& event, rep_code code, std::string_view reason) {
    close(event.peer, code);
    event = {.kind = LinkEvent::Kind::Closed, .peer = event.peer, .code = code, .reason = reason};
  }

 private:
  std::unique_ptr<Link> inner_;
};

// `inner` must have been opened with LinkOptions::sealed.
std::unique_ptr<Link> make_secure_listener(std::unique_ptr<Link> inner, const noise::KeyPair& identity,
                                           const LinkOptions& options, const noise::Psk& psk = {});
// The server's key must be each of the pins that is not empty.
std::unique_ptr<Link> make_secure_caller(std::unique_ptr<Link> inner, std::array<std::string, 2> pins,
                                         const noise::Psk& psk = {});
// Changes no packet, but recognises and explains another side that encrypts.
std::unique_ptr<Link> make_plain(std::unique_ptr<Link> inner, bool listening, const LinkOptions& options);

}  // namespace replicate::impl
