// The server's side of opening a session. It answers the request, and then waits for the packet stream. The client's
// settings, its request and that stream may arrive in any order.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "webtransport/session.h"

namespace replicate::web_impl {

class Context;

class ServerSession final : public Session {
 public:
  // The context says which origins are allowed, and must outlive the session.
  ServerSession(Peer peer, EventQueue& events, const Context& context)
      : Session(http3::Role::Server, peer, events), context_(context) {}

 private:
  // A bidirectional stream, while its first bytes say what it is.
  struct NewStream {
    http3::VarintReader varint;
    std::optional<std::uint64_t> type;
    bool rejected = false;
  };

  // The packet stream, until its session has been accepted.
  struct EarlyStream {
    http3::StreamId id = 0;
    http3::StreamId session = 0;
    http3::Buffer bytes = {};
    bool fin = false;
  };

  http3::Violation read_bidirectional(http3::StreamId id, http3::Bytes bytes, bool fin) override;
  void advance() override;

  http3::Violation read_new_stream(http3::StreamId id, http3::Bytes bytes, bool fin);
  http3::Violation hold(http3::Bytes bytes, bool fin);
  void reject(http3::StreamId id, http3::ErrorCode code);
  void answer(const http3::Fields& request, const http3::Settings& settings);
  void answer_with_error(const char* status, Code code, std::string_view reason);

  const Context& context_;
  std::map<http3::StreamId, NewStream> new_streams_;  // QUIC's limit on the peer's streams bounds it.
  std::optional<EarlyStream> early_;
};

}  // namespace replicate::web_impl
