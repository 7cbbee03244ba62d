// The side that owns the world. c/host.h gives the full contract of each call.
#pragma once

#include <memory>
#include <string_view>

#include <replicate/c/host.h>
#include <replicate/detail/loop.h>
#include <replicate/endpoint.h>
#include <replicate/host_config.h>
#include <replicate/schema.h>
#include <replicate/token.h>
#include <replicate/world.h>

namespace replicate {

using HostStats = rep_host_stats;

// Each frame:
//   host.receive(now);
//   for (Step step : host.steps()) game.step(step);
//   host.flush();
class Host {
 public:
  explicit Host(const Schema& schema, const HostConfig& config = {}) : Host(schema.handle(), config.to_c()) {}
  Host(const rep_schema* schema, const rep_host_config& config) : handle_(rep_host_create(schema, &config)) {}
  rep_host* handle() const { return handle_.get(); }

  World world() const { return World(rep_host_world(handle())); }

  // From now on, admits only clients with a valid token that has not been used. Fails if a key cannot be read.
  Error require_tokens(const TokenOptions& options) {
    const rep_token_options raw = options.to_c();
    return Error(rep_host_require_tokens(handle(), &raw));
  }

  // A host may listen at several endpoints, or at none for single player.
  Error listen(const Endpoint& endpoint) { return Error(rep_host_listen(handle(), endpoint.handle())); }
  // Where the last listen succeeded, with the port that the system chose for port 0.
  std::string_view address() const { return rep_host_address(handle()); }
  // How clients in this process reach the host, with no socket.
  Endpoint local() { return Endpoint(rep_host_local(handle())); }

  void receive(Time now) { rep_host_receive(handle(), now.count()); }
  // The steps that have fallen due.
  auto steps() { return detail::Loop(detail::StepSource<rep_host, rep_host_next_step>{handle()}); }
  void flush() { rep_host_flush(handle()); }
  // For a loop that sleeps.
  Time next_step_time() const { return Time(rep_host_next_step_time(handle())); }

  // While paused, steps have a length of 0, inputs are neutral, and requests and commands are refused unseen.
  void set_paused(bool paused) { rep_host_set_paused(handle(), paused); }

  // Turns new clients away with this reason. Those who are in play on, and may resume.
  void refuse_joins(std::string_view reason = {}) { rep_host_refuse_joins(handle(), detail::text(reason)); }
  void allow_joins() { rep_host_allow_joins(handle()); }

  // Ends every connection once it has the world's last state. Keep receiving and flushing until `closed`, 5 s at most.
  void close(std::string_view reason = {}) { rep_host_close(handle(), detail::text(reason)); }
  bool closed() const { return rep_host_closed(handle()); }

  HostStats stats() const {
    auto stats = detail::sized<HostStats>();
    rep_host_get_stats(handle(), &stats);
    return stats;
  }

 private:
  std::unique_ptr<rep_host, detail::Deleter<rep_host_destroy>> handle_;
};

}  // namespace replicate
