// The client's side of opening a session. It waits for the server's settings, sends the request, and opens the packet
// stream when that is accepted.
#pragma once

#include <utility>

#include "url.h"
#include "webtransport/session.h"

namespace replicate::web_impl {

class ClientSession final : public Session {
 public:
  ClientSession(Peer peer, EventQueue& events, Url url)
      : Session(http3::Role::Client, peer, events), url_(std::move(url)) {}

 private:
  http3::Violation read_bidirectional(http3::StreamId id, http3::Bytes bytes, bool fin) override;
  void advance() override;

  void request(const http3::Settings& settings);
  void read_response(int status);

  Url url_;
};

}  // namespace replicate::web_impl
