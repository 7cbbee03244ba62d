// Owns a host's connections, and makes every change in their life cycle, which connection_state.h draws. Links open,
// break and time out while the host receives, the game ends connections during its step, and the host erases the ones
// that have finished when it flushes.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "host/messages/world_notices.h"
#include "host/session/addresses.h"
#include "host/session/connection.h"
#include "host/settings.h"
#include "link/awake_clock.h"
#include "link/refusal_log.h"

namespace replicate::impl {

class ConnectionTable {
 public:
  ConnectionTable(const HostSettings& settings, WorldNotices& notices, rep_host_stats& stats)
      : settings_(&settings),
        notices_(&notices),
        stats_(&stats),
        strangers_log_(settings.log),
        members_log_(settings.log, 100) {}

  // Call at the start of each receive.
  void set_time(Time now) {
    now_ = now;
    awake_now_ = clock_.advance(now);
  }

  // Sets what is done with each connection that is given an id, before the game hears of it.
  void on_register(std::function<void(Connection&)> action) { on_register_ = std::move(action); }

  // Starts a connection in Handshake.
  Connection& open(Link& link, Peer peer, const Schema& schema);
  // Returns an error if the host, or the connection's machine, has as many connections as it may.
  Error check_capacity(const Connection& connection);
  // From Handshake to Hello. The game knows the connection by this id from now on.
  void assign_id(Connection& connection);
  // From Hello to Playing.
  void welcome(Connection& connection, rep_tick tick);
  // From Away or Playing to Playing, for the connection that the request names. It takes over the link of `newcomer`,
  // which ends.
  Error resume(Connection& newcomer, const envelope::Resume& request, rep_tick tick);
  // The link has reported its own end. The connection goes to Away if it can be resumed, and otherwise ends.
  void on_link_closed(Connection& connection, Error why);
  // A packet has come from the client.
  void on_packet(Connection& connection) const;
  // Ends the connection, or takes it to Away, if its client has been silent for too long.
  void check_timeout(Connection& connection);

  // Begins the connection's end, unless it is ending already. With `tell_game` false the game gets no notice, which is
  // for a hello that the game itself refused.
  void end(Connection& connection, Error why, bool tell_game = true);
  // From Closing to Reported. It does nothing in any other stage.
  static void mark_reported(Connection& connection);
  // From Reported to Released. It returns false, and does nothing, in any other stage. After true, the caller takes the
  // connection out of the world.
  static bool release(Connection& connection);
  // Tells the client of an ending connection why, and closes its link.
  static void close_link(Connection& connection);
  // Erases each connection that is released and whose link is closed, after a call of last_look(connection).
  template <class LastLook>
  void erase_finished(LastLook last_look) {
    std::erase_if(connections_, [&](const std::unique_ptr<Connection>& connection) {
      if (!connection->state.link_closed() || !connection->state.released()) return false;
      last_look(*connection);
      by_id_.erase(connection->id);
      detach_link(*connection);
      return true;
    });
  }

  void log_refusal(const Connection& connection, const Error& why);

  // Null for a connection that has been released.
  Connection* find(rep_connection id) const {
    Connection* connection = find_even_released(id);
    return connection != nullptr && !connection->state.released() ? connection : nullptr;
  }
  Connection* find_even_released(rep_connection id) const {
    const auto found = by_id_.find(id);
    return found != by_id_.end() ? found->second : nullptr;
  }
  Connection* find(const Link& link, Peer peer) const;
  // In order of arrival.
  const std::vector<std::unique_ptr<Connection>>& all() const { return connections_; }
  std::uint32_t in_game() const { return counts_.in_game; }
  // A loaded world carries on from its save's last id.
  rep_connection last_id() const { return counts_.last_id; }
  void set_last_id(rep_connection id) { counts_.last_id = id; }
  // The join order of the connection that was welcomed last.
  std::uint64_t last_join_order() const { return stats_->joined; }

 private:
  using Stage = ConnectionState::Stage;

  struct Counts {
    rep_connection last_id = 0;
    std::uint32_t registered = 0;  // The connections that have an id and are not ending.
    std::uint32_t in_game = 0;
  };

  void limit_handshakes(const Connection& newcomer);
  void interrupt(Connection& connection, Error why, bool close);
  void detach_link(Connection& connection);
  void log_drop(const Connection& connection, const Error& why);

  const HostSettings* settings_;
  WorldNotices* notices_;
  rep_host_stats* stats_;
  std::function<void(Connection&)> on_register_;
  std::vector<std::unique_ptr<Connection>> connections_;
  boost::unordered_flat_map<rep_connection, Connection*> by_id_;
  boost::unordered_flat_map<std::pair<const Link*, Peer>, Connection*> by_peer_;
  Addresses addresses_;
  Counts counts_;
  // Both logs are limited in rate. Anyone can cause a line about a connection without an id, and a player can cause
  // lines by resuming again and again.
  RefusalLog strangers_log_;
  RefusalLog members_log_;
  AwakeClock clock_;
  Time now_ = 0;
  Time awake_now_ = 0;  // Time-outs run on this, so that no client is blamed for a stall of the host.
};

}  // namespace replicate::impl
