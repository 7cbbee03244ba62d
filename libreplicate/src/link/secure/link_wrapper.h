// The base of the links that wrap another to add encryption, or to check for it, and the functions that make them.
// EncryptionConfig makes one when an endpoint opens a link. The host or client then polls, sends and flushes through
// it.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <utility>

#include "link/link.h"
#include "link/secure/noise.h"

namespace replicate::impl {

// Passes calls on to the inner link. Each subclass supplies `poll`, and overrides what else it changes.
class LinkWrapper : public Link {
 public:
  explicit LinkWrapper(std::unique_ptr<Link> inner) : inner_(std::move(inner)) {}

  void send(Peer peer, Channel channel, Bytes packet) override { inner_->send(peer, channel, packet); }
  void flush(Time now) override { inner_->flush(now); }
  void close(Peer peer, rep_code code) override { inner_->close(peer, code); }
  bool closing() const override { return inner_->closing(); }
  void trust(Peer peer) override { inner_->trust(peer); }

  std::size_t backlog(Peer peer) const override { return inner_->backlog(peer); }
  std::size_t max_datagram(Peer peer) const override { return inner_->max_datagram(peer); }
  std::string address(Peer peer) const override { return inner_->address(peer); }
  std::string local_address() const override { return inner_->local_address(); }
  std::string remote_key() const override { return inner_->remote_key(); }
  void add_counts(LinkCounts& counts) const override { inner_->add_counts(counts); }
  void set_undelivered(std::size_t bytes) override { inner_->set_undelivered(bytes); }
  void abandon() override { inner_->abandon(); }

 protected:
  Link& inner() const { return *inner_; }

  // Closes the event's peer, and turns the event into a Closed with this code and reason.
  void give_up(LinkEvent& event, rep_code code, std::string_view reason) {
    close(event.peer, code);
    event = {.kind = LinkEvent::Kind::Closed, .peer = event.peer, .code = code, .reason = reason};
  }

 private:
  std::unique_ptr<Link> inner_;
};

// For this and for make_secure_client, `inner` must have been opened with LinkOptions::sealed.
std::unique_ptr<Link> make_secure_listener(std::unique_ptr<Link> inner, const noise::KeyPair& identity,
                                           const LinkOptions& options, const noise::Psk& psk = {});
// `pins` are public keys as text. The server's key must equal each of them that is not empty.
std::unique_ptr<Link> make_secure_client(std::unique_ptr<Link> inner, std::array<std::string, 2> pins,
                                         const noise::Psk& psk = {});
// This link changes no packet. If the other side encrypts, it reports that as the reason for the failure.
std::unique_ptr<Link> make_plain(std::unique_ptr<Link> inner, bool listening, const LinkOptions& options);

}  // namespace replicate::impl
