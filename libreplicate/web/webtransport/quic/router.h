// Finds the peer that a packet belongs to. It goes by the packet's connection id and not by its sender's address, so a
// connection survives when a NAT or a phone changes that address.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include <replicate/transport.h>

#include "webtransport/quic/connection.h"
#include "webtransport/quic/stateless_replies.h"

namespace replicate::web_impl::quic {

class Router {
 public:
  // The ids of one peer. They are forgotten when this is destroyed, which must be before the router is.
  class Routes final : public IdRegistry {
   public:
    Routes(Router& router, Peer peer) : router_(router), peer_(peer) {}
    Routes(const Routes&) = delete;
    Routes& operator=(const Routes&) = delete;
    ~Routes() override {
      for (const std::string& id : ids_) router_.peers_.erase(id);
    }

    // For the id that the client chose for its first packets.
    void add(const ngtcp2_cid& id) {
      const auto [entry, is_new] = router_.peers_.emplace(key({id.data, id.datalen}), peer_);
      if (is_new) ids_.insert(entry->first);
    }

    void add_id(const ngtcp2_cid& id, std::uint8_t* reset_token) override {
      add(id);
      router_.replies_.make_reset_token(id, reset_token);
    }

    void remove_id(const ngtcp2_cid& id) override {
      const std::string text(key({id.data, id.datalen}));
      if (ids_.erase(text) != 0) router_.peers_.erase(text);
    }

   private:
    Router& router_;
    Peer peer_;
    std::set<std::string> ids_;
  };

  explicit Router(const StatelessReplies& replies) : replies_(replies) {}

  // Returns 0 if no peer has the id.
  Peer find(Bytes id) const {
    const auto found = peers_.find(key(id));
    return found != peers_.end() ? found->second : 0;
  }

 private:
  static std::string_view key(Bytes id) { return {reinterpret_cast<const char*>(id.data()), id.size()}; }

  const StatelessReplies& replies_;
  // Strangers choose some of the keys, and could make those of a hash table collide.
  std::map<std::string, Peer, std::less<>> peers_;
};

}  // namespace replicate::web_impl::quic
