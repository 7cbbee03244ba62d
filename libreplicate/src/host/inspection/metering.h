// Switches the bandwidth profilers of all connections on and off, and adds up what they have counted, for the
// inspector. It costs a tick nothing while it is off.
#pragma once

#include <memory>

#include "host/session/connection_table.h"

namespace replicate::impl {

class Metering {
 public:
  Metering(const Schema& schema, const ConnectionTable& connections) : schema_(&schema), connections_(&connections) {}

  bool is_on() const { return index_ != nullptr; }
  void set(bool on) {
    if (on == is_on()) return;
    index_ = on ? std::make_unique<CostIndex>(*schema_) : nullptr;
    of_erased_ = on ? index_->blank() : Costs();
    for (const auto& connection : connections_->all()) add(*connection);
  }

  // Call for each connection when it opens.
  void add(Connection& connection) const {
    connection.profiler =
        is_on() ? std::make_unique<BandwidthProfiler>(*index_, connection.link.bytes_out(), connection.receiving.bytes)
                : nullptr;
  }
  // Call for each connection before it is erased.
  void remove(const Connection& connection) {
    if (is_on()) add_costs(connection, of_erased_);
  }

  // The costs since metering began: of one connection, or with 0 of all that there have been. Some items are zero.
  Costs costs(rep_connection id) const {
    if (!is_on()) return {};
    Costs costs = id == 0 ? of_erased_ : index_->blank();
    if (id == 0) {
      for (const auto& connection : connections_->all()) add_costs(*connection, costs);
    } else if (const Connection* connection = connections_->find(id)) {
      add_costs(*connection, costs);
    }
    return costs;
  }

 private:
  static void add_costs(const Connection& connection, Costs& costs) {
    connection.profiler->add_to(costs, connection.link.bytes_out(), connection.receiving.bytes);
  }

  const Schema* schema_;
  const ConnectionTable* connections_;
  std::unique_ptr<const CostIndex> index_;  // Null while metering is off.
  Costs of_erased_;
};

}  // namespace replicate::impl
