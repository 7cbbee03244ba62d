#pragma once

#include <string>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "host/connection.h"
#include "link/address.h"

namespace replicate::impl {

// Which connections come from each machine. Those whose link gives no HOST:PORT are not listed.
class Addresses {
 public:
  void add(Connection& connection) {
    if (const std::string machine = key_of(connection); !machine.empty()) lists_[machine].push_back(&connection);
  }
  void remove(const Connection& connection) {
    const auto found = lists_.find(key_of(connection));
    if (found == lists_.end()) return;
    std::erase(found->second, &connection);
    if (found->second.empty()) lists_.erase(found);
  }
  // With the connection itself, oldest first.
  std::span<Connection* const> neighbours(const Connection& connection) const {
    const auto found = lists_.find(key_of(connection));
    return found != lists_.end() ? std::span(found->second) : std::span<Connection* const>();
  }

  static bool is_loopback(const Connection& connection) { return connection.address.starts_with("127."); }

 private:
  static std::string key_of(const Connection& connection) { return std::string(machine_of(connection.address)); }

  boost::unordered_flat_map<std::string, std::vector<Connection*>> lists_;
};

}  // namespace replicate::impl
