// The host behind the functions of c/host.h. It runs the tick, which the game drives with three calls:
//
//   1. `receive` takes what has arrived on the links (session/packet_receiver.h), and checks the time-outs.
//   2. `next_step` begins a step for each tick that is due, in which the game changes the world. The step ends at the
//      host's next call, and world.h then works out what changed.
//   3. `flush` sends each client its updates and messages (replication/send_pass.h), and finishes the connections that
//      are ending.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/replication/send_pass.h"
#include "host/session/packet_receiver.h"
#include "host/world.h"

struct rep_host {
 public:
  rep_host(const rep_schema& schema, const rep_host_config* config);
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
  // Call it when loading has changed the world's tick.
  void restart_sends() { sent_tick_ = world.tick; }

  rep_world world;
  std::string address;  // Where the last call of `listen` listens.
  rep_time next_step_at = 0;

 private:
  bool send_if_due();
  void drain_before_close();
  void end_connections();
  void say_goodbye(replicate::impl::Connection& connection) const;

  replicate::impl::PacketReceiver receiver_;
  replicate::impl::SendPass send_pass_;
  std::vector<std::unique_ptr<replicate::impl::Link>> links_;
  std::shared_ptr<const replicate::impl::Endpoint> local_;
  bool started_ = false;  // `receive` has been called, so the host knows the time.
  rep_time now_ = 0;
  rep_tick sent_tick_;
  rep_error closing_;                    // Empty until `close` is called.
  std::optional<rep_time> drain_until_;  // Set while a closing host waits for its clients to have the last state.
};
