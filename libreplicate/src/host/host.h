#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/replication/send_pass.h"
#include "host/world.h"

// The pump: links in, steps, links out.
struct rep_host {
 public:
  rep_host(std::shared_ptr<const replicate::impl::Schema> schema, const rep_host_config* config);
  rep_host(const rep_host&) = delete;
  rep_host& operator=(const rep_host&) = delete;
  ~rep_host();

  rep_error listen(const replicate::impl::Endpoint& endpoint);
  std::shared_ptr<const replicate::impl::Endpoint> local();

  void receive(rep_time now);
  bool next_step(rep_step& step);
  void flush();
  void close(std::string reason);
  bool closed() const;
  rep_host_stats stats() const;

  rep_world world;
  std::string address;
  rep_time next_step_at = 0;

 private:
  void handle(replicate::impl::Link& link, const replicate::impl::LinkEvent& event);
  rep_error receive_packet(replicate::impl::Connection& connection, const replicate::impl::LinkEvent& event);
  rep_error receive_ack(replicate::impl::Connection& connection, replicate::impl::Bytes packet);
  bool send_if_due();
  void settle();
  void end_connections();
  void say_goodbye(replicate::impl::Connection& connection) const;

  replicate::impl::SendPass send_pass_;
  std::vector<std::unique_ptr<replicate::impl::Link>> links_;
  std::shared_ptr<const replicate::impl::Endpoint> local_;
  std::map<const replicate::impl::Encoding*, std::unique_ptr<replicate::impl::AckCodec>> ack_codecs_;
  replicate::impl::AckPacket ack_;
  bool started_ = false;
  rep_time now_ = 0;
  rep_tick sent_tick_;
  rep_error closing_;
  std::optional<rep_time> settle_until_;  // While closing waits for the clients to have the last state.
};
