// The part of EnetLink that begins a client's connection. Each poll and flush tries it until the host's address is
// known.
#include <fmt/core.h>

#include "link/enet/enet_link.h"
#include "link/enet/name_lookup.h"

namespace replicate::impl {
namespace {

// ENet first repeats a lost request to connect after this long.
constexpr enet_uint32 kFirstRetryMs = 200;

}  // namespace

void EnetLink::start_connecting() {
  PeerSlot& slot = slots_.front();
  if (const NameLookup* lookup = remote_->lookup.get()) {
    if (lookup->pending()) {
      if (now_ - slot.since < lookup_timeout_) return;
      return fail_to_connect({REP_UNREACHABLE, fmt::format("the look-up of the name \"{}\" took more than {:g} s",
                                                           lookup->name(), seconds(lookup_timeout_))});
    }
    if (lookup->answer().error) return fail_to_connect(lookup->answer().error);
    remote_->address.host = lookup->answer().address;
    if (Error error = check_connectable(remote_->address)) return fail_to_connect(std::move(error));
  }
  if (enet().host_connect(socket_.host(), &remote_->address, kChannels, 0) == nullptr) fatal("out of memory");
  remote_.reset();
  slot.enet->roundTripTime = kFirstRetryMs;
  slot.resends.start(*slot.enet);
  slot.state = State::Connecting;
  slot.since = now_;
  all_sent_ = false;
}

void EnetLink::fail_to_connect(Error why) {
  connect_failure_ =
      fmt::format("cannot connect to \"{}:{}\": {}", remote_->lookup->name(), remote_->address.port, why.message);
  remote_.reset();
  arrivals_.push_back(
      {{.kind = LinkEvent::Kind::Closed, .peer = slots_.front().peer, .code = why.code, .reason = connect_failure_}});
}

}  // namespace replicate::impl
