// What the encrypting and the plain links share.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <utility>

#include "link/link.h"
#include "link/secure/noise.h"

namespace replicate::impl {

// Passes everything on to the link beneath.
class LinkWrapper : public Link {
 public:
  explicit LinkWrapper(std::unique_ptr<Link> inner) : inner_(std::move(inner)) {}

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
std::unique_ptr<Link> make_secure_client(std::unique_ptr<Link> inner, std::array<std::string, 2> pins,
                                         const noise::Psk& psk = {});
// Changes no packet, but recognises and explains another side that encrypts.
std::unique_ptr<Link> make_plain(std::unique_ptr<Link> inner, bool listening, const LinkOptions& options);

}  // namespace replicate::impl
