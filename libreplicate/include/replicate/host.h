// A Host owns a World of objects, and replicates it to clients. The game drives it once in each frame, as the example
// above the class shows. c/host.h gives the full contract of each call.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <replicate/c/host.h>
#include <replicate/detail/loop.h>
#include <replicate/endpoint.h>
#include <replicate/host_config.h>
#include <replicate/save.h>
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

  // These fill the world from a save, before its first step, its first object and its first client. If the save is
  // missing, damaged or another game's, the error says so, and the world is left as it was.
  Error load(const std::string& path) { return Error(rep_host_load(handle(), path.c_str())); }
  Error load(std::span<const std::uint8_t> bytes) {
    return Error(rep_host_load_bytes(handle(), bytes.data(), bytes.size()));
  }

  // From this call on, the host admits only clients with a valid connect token that has not been used before. Fails if
  // a key in the options cannot be read.
  Error require_tokens(const TokenOptions& options) {
    const rep_token_options raw = options.to_c();
    return Error(rep_host_require_tokens(handle(), &raw));
  }

  // Starts to take connections at an endpoint, or fails as for a bad address or a busy port. A host may listen at
  // several endpoints. For a single player it need not listen at all.
  Error listen(const Endpoint& endpoint) { return Error(rep_host_listen(handle(), endpoint.handle())); }
  // The address of the last listen that succeeded. If that asked for port 0, this has the port that the system chose.
  std::string_view address() const { return rep_host_address(handle()); }
  // An endpoint through which clients on the host's own thread reach it, with no socket.
  Endpoint local() { return Endpoint(rep_host_local(handle())); }

  // Begins a frame. It takes in the packets that have arrived, and works out from `now` how many steps are due.
  void receive(Time now) { rep_host_receive(handle(), now.count()); }
  // A range of the steps that are due. Each step ends when the loop moves on.
  auto steps() { return detail::Loop(detail::StepSource<rep_host, rep_host_next_step>{handle()}); }
  // Ends a frame, and sends what its steps produced.
  void flush() { rep_host_flush(handle()); }
  // The time at which the next step falls due. A loop may sleep until then.
  Time next_step_time() const { return Time(rep_host_next_step_time(handle())); }

  // While the world is paused, steps have a length of 0 and inputs are neutral. The host refuses requests and commands
  // without showing them to the game.
  void set_paused(bool paused) { rep_host_set_paused(handle(), paused); }

  // Turns new clients away with this reason. Clients that have already joined play on, and may resume their
  // connections.
  void refuse_joins(std::string_view reason = {}) { rep_host_refuse_joins(handle(), detail::text(reason)); }
  void allow_joins() { rep_host_allow_joins(handle()); }

  // Begins to shut down. The host ends each connection once its client has the world's last state. Keep calling
  // `receive` and `flush` until `closed` is true, which takes at most 5 s.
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
