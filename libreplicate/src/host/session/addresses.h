#pragma once

#include <map>
#include <string>

#include <boost/unordered/unordered_flat_map.hpp>

#include "host/session/connection.h"
#include "link/address.h"

namespace replicate::impl {

// The connections that come from each machine and are not ending. Those whose link gives no HOST:PORT are left out.
class Addresses {
 public:
  struct Machine {
    std::map<std::uint64_t, Connection*> greeting;  // By order of arrival.
    std::uint32_t enrolled = 0;
  };

  // Remove a connection before its address or id changes, and add it again afterwards.
  void add(Connection& connection) {
    // A transport that knows no addresses gives its own name for every peer.
    connection.counted_by_address =
        !key_of(connection).empty() && connection.address != connection.link->local_address();
    if (!connection.counted_by_address) return;
    Machine& machine = machines_[key_of(connection)];
    if (connection.id != 0) {
      ++machine.enrolled;
    } else {
      machine.greeting[connection.arrival_order] = &connection;
    }
  }
  void remove(Connection& connection) {
    if (!std::exchange(connection.counted_by_address, false)) return;
    const auto found = machines_.find(key_of(connection));
    Machine& machine = found->second;
    if (machine.greeting.erase(connection.arrival_order) == 0) --machine.enrolled;
    if (machine.enrolled == 0 && machine.greeting.empty()) machines_.erase(found);
  }
  // With the connection itself.
  const Machine& machine(const Connection& connection) const {
    return connection.counted_by_address ? machines_.at(key_of(connection)) : none_;
  }

  static bool is_loopback(const Connection& connection) { return connection.address.starts_with("127."); }

 private:
  static std::string key_of(const Connection& connection) { return std::string(ip_of(connection.address)); }

  boost::unordered_flat_map<std::string, Machine> machines_;
  Machine none_;
};

}  // namespace replicate::impl
