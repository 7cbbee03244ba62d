#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <optional>
#include <string>

#include "client/connection/closing_connection.h"
#include "client/connection/host_connection.h"
#include "client/messages/pending_requests.h"
#include "client/replication_session.h"
#include "codec/encoding.h"

// The pump: link in, steps, link out.
struct rep_client {
 public:
  rep_client(std::shared_ptr<const replicate::impl::Schema> model, const rep_client_config* given);
  rep_client(const rep_client&) = delete;
  rep_client& operator=(const rep_client&) = delete;
  ~rep_client();
  static replicate::impl::Error check(const rep_client_config* given);

  void connect(std::shared_ptr<const replicate::impl::Endpoint> endpoint, const void* hello);
  void leave();
  void receive(rep_time now);
  bool next_step(rep_step& step);
  void flush();
  rep_ticket send(const replicate::impl::Type& type, const void* message);

  // Null unless replicas are read in place.
  const replicate::impl::Encoding& encoding() const { return *replicate::impl::find_encoding(config.encoding); }
  const replicate::impl::SharedWorld* shared_world() const;

  bool closed() const {
    return state == REP_CLIENT_DISCONNECTED && std::ranges::all_of(closing_, &replicate::impl::ClosingConnection::done);
  }
  bool interrupted() const { return connection_.interrupted(); }
  rep_time now() const { return now_; }

  std::shared_ptr<const replicate::impl::Schema> schema;
  rep_client_config config;
  std::string build_id;
  std::string token;
  replicate::impl::Log log;
  replicate::impl::ClampWarnings clamp_warnings;
  std::vector<replicate::impl::TypeCodec> type_codecs;
  rep_client_stats stats{};
  replicate::impl::Replicas replicas;
  replicate::impl::PendingRequests requests;
  rep_client_state state = REP_CLIENT_DISCONNECTED;
  std::optional<replicate::impl::ReplicationSession> session;
  std::string json;

 private:
  void end(rep_error why);

  rep_error handle(replicate::impl::HostConnection::Event& event);

  rep_error receive_envelope(replicate::impl::Channel channel, const replicate::impl::Envelope& body);
  rep_error receive_message(replicate::impl::Channel channel, const replicate::impl::envelope::Message& message);
  rep_error receive_progress(float done);
  void send_pending();
  // The body lasts until the next call.
  replicate::impl::Error write(const replicate::impl::Type& type, const void* message, replicate::impl::Bytes& body);

  replicate::impl::HostConnection connection_;
  std::list<replicate::impl::ClosingConnection> closing_;  // Of the connections that the game has left.
  replicate::impl::TableWriter writer_;
  std::unique_ptr<replicate::impl::AckCodec> ack_codec_;

  rep_time now_ = INT64_MIN;
};
