// The links of a host or client that is set to plain text. They pass every packet on unchanged. When the other side
// encrypts, they give that as the reason for the failed connection.
#include <unordered_set>

#include "link/refusal_log.h"
#include "link/secure/handshake_packet.h"
#include "link/secure/link_wrapper.h"

namespace replicate::impl {
namespace {

using Kind = LinkEvent::Kind;

class PlainListener final : public LinkWrapper {
 public:
  PlainListener(std::unique_ptr<Link> inner, const Log& log) : LinkWrapper(std::move(inner)), refusals_(log) {}

  bool poll(Time now, LinkEvent& event) override {
    if (!inner().poll(now, event)) return false;
    if (event.kind == Kind::Opened) {
      unheard_.insert(event.peer);
    } else if (event.kind == Kind::Closed) {
      unheard_.erase(event.peer);
    } else if (event.channel == Channel::Reliable && unheard_.erase(event.peer) != 0 && is_handshake(event.packet)) {
      constexpr std::string_view kReason = "it encrypts, and this server is set to plain text";
      refusals_.refused(now, address(event.peer), kReason);
      give_up(event, REP_ENCRYPTION_MISMATCH, kReason);
    }
    return true;
  }

  void close(Peer peer, rep_code code) override {
    unheard_.erase(peer);
    inner().close(peer, code);
  }

 private:
  RefusalLog refusals_;
  std::unordered_set<Peer> unheard_;  // The peers that have sent no reliable packet yet.
};

class PlainClient final : public LinkWrapper {
 public:
  using LinkWrapper::LinkWrapper;

  bool poll(Time now, LinkEvent& event) override {
    if (!inner().poll(now, event)) return false;
    if (event.kind == Kind::Closed && event.code == REP_ENCRYPTION_MISMATCH) {
      event.reason = "the server encrypts, and this client is set to plain text";
    }
    return true;
  }

  const SharedWorld* shared_world() const override { return inner().shared_world(); }
};

}  // namespace

std::unique_ptr<Link> make_plain(std::unique_ptr<Link> inner, bool listening, const LinkOptions& options) {
  if (listening) return std::make_unique<PlainListener>(std::move(inner), options.log);
  return std::make_unique<PlainClient>(std::move(inner));
}

}  // namespace replicate::impl
