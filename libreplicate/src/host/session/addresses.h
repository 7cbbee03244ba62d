// Counts the connections that come from each machine, so that ConnectionTable can limit them when a link opens and when
// a client asks to join. A whole IPv6 /64 counts as one machine. A connection whose transport gives it no HOST:PORT is
// not counted.
#pragma once

#include <map>
#include <string>

#include <boost/unordered/unordered_flat_map.hpp>

#include "common/network_of.h"
#include "host/session/connection.h"

namespace replicate::impl {

class Addresses {
 public:
  struct Machine {
    std::map<std::uint64_t, Connection*> handshakes;  // The connections without an id, oldest first.
    std::uint32_t registered = 0;                     // How many have an id.
  };

  // Remove a connection before its address or id changes, and add it again afterwards.
  void add(Connection& connection) {
    const std::string& address = connection.link.address();
    // A transport that knows no addresses gives its own name for every peer.
    if (key_of(connection).empty() || address == connection.link.transport()->local_address()) return;
    Machine& machine = machines_[key_of(connection)];
    counted_[&connection] = ++additions_;
    if (connection.id != 0) {
      ++machine.registered;
    } else {
      machine.handshakes[additions_] = &connection;
    }
  }
  void remove(const Connection& connection) {
    const auto counted = counted_.find(&connection);
    if (counted == counted_.end()) return;
    const auto found = machines_.find(key_of(connection));
    Machine& machine = found->second;
    if (machine.handshakes.erase(counted->second) == 0) --machine.registered;
    if (machine.registered == 0 && machine.handshakes.empty()) machines_.erase(found);
    counted_.erase(counted);
  }
  // The connection's machine, whose figures include the connection itself.
  const Machine& machine(const Connection& connection) const {
    return counted_.contains(&connection) ? machines_.at(key_of(connection)) : none_;
  }

  static bool is_loopback(const Connection& connection) { return common::is_loopback(connection.link.address()); }

 private:
  static std::string key_of(const Connection& connection) { return common::network_of(connection.link.address()); }

  boost::unordered_flat_map<std::string, Machine> machines_;
  boost::unordered_flat_map<const Connection*, std::uint64_t> counted_;  // With the order in which each was added.
  std::uint64_t additions_ = 0;
  Machine none_;
};

}  // namespace replicate::impl
