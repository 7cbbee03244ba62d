#pragma once

#include <deque>
#include <memory>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "codec/message/table.h"
#include "host/session/addresses.h"
#include "host/session/connection.h"
#include "host/settings.h"
#include "link/refusal_log.h"

namespace replicate::impl {

struct WorldNotice {
  rep_world_notice_kind kind = REP_WORLD_NOTICE_MESSAGE;
  rep_connection connection = 0;
  const Type* type = nullptr;
  rep_ticket ticket = 0;
  std::size_t size = 0;  // Of the message as it arrived.
  TableValue message = {};
  Error why = {};
};

// A host's connections, and the notices about them that wait for the game.
class ConnectionTable {
 public:
  ConnectionTable(const Schema& schema, const HostSettings& settings, rep_host_stats& stats)
      : schema_(&schema), settings_(&settings), stats_(&stats), strangers_(settings.log), members_(settings.log, 100) {}

  Connection& open(Link& link, Peer peer, Time now);
  // An error if there is no room for it.
  Error check_room(const Connection& connection);
  // Gives it an id, by which the game knows it from now on.
  void enrol(Connection& connection);
  void admit(Connection& connection, rep_tick tick);
  // Begins its end, unless that has begun. `tell_game` is false where the game itself refused the hello.
  void end(Connection& connection, Error why, bool tell_game = true);
  // Gives up its link, unless that has ended already. The connection ends too, unless it can wait to be resumed.
  void interrupt(Connection& connection, Error why, Time now, bool link_ended = false);
  // Moves the link of a newcomer to the connection that it asks for.
  Error resume(Connection& newcomer, const envelope::Resume& request, rep_tick tick, Time now);
  // Ends it or interrupts it, if it has been silent for too long.
  void check_silence(Connection& connection, Time now);
  void erase_finished();
  void log_refusal(const Connection& connection, const Error& why);

  Connection* find(rep_connection id) const;
  Connection* find_even_retired(rep_connection id) const;
  Connection* find(const Link& link, Peer peer) const;
  // In order of arrival.
  const std::vector<std::unique_ptr<Connection>>& all() const { return connections_; }
  std::uint32_t playing() const { return playing_; }
  std::uint64_t admitted() const { return stats_->joined; }

  void set_metering(bool on);
  bool metering() const { return cost_index_ != nullptr; }
  // Since metering began: of one connection, or with 0 of all that there have been. It has items that are zero.
  Costs costs(rep_connection id) const;

  std::deque<WorldNotice>& notices() { return notices_; }
  // No error lets them in again.
  void refuse_joins(Error why) { join_refusal_ = std::move(why); }

 private:
  void limit_handshakes(const Connection& newcomer, Time now);
  void detach(const Connection& connection);

  const Schema* schema_;
  const HostSettings* settings_;
  rep_host_stats* stats_;
  std::unique_ptr<const CostIndex> cost_index_;  // While metering is on.
  Costs departed_;                               // Of the connections that have been erased.
  std::vector<std::unique_ptr<Connection>> connections_;
  boost::unordered_flat_map<rep_connection, Connection*> by_id_;
  boost::unordered_flat_map<std::pair<const Link*, Peer>, Connection*> by_peer_;
  Addresses addresses_;
  Error join_refusal_;
  RefusalLog strangers_;  // For those without an id.
  RefusalLog members_;    // The others can cause lines too, by coming back again and again.
  Time now_ = 0;
  rep_connection last_id_ = 0;
  std::uint32_t enrolled_ = 0;
  std::uint32_t playing_ = 0;
  std::uint64_t arrivals_ = 0;
  std::deque<WorldNotice> notices_;
};

}  // namespace replicate::impl
