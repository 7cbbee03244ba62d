// Switches the bandwidth profilers of all connections on and off, and adds up what they have counted, for the
// inspector. It costs a tick nothing while it is off.
#pragma once

#include <deque>
#include <memory>

#include "host/session/connection_table.h"

namespace replicate::impl {

class Metering {
 public:
  Metering(const Schema& schema, const OlderSchemas& older_schemas, const ConnectionTable& connections)
      : schema_(&schema), older_schemas_(&older_schemas), connections_(&connections) {}

  bool is_on() const { return !indices_.empty(); }
  void set(bool on) {
    if (on == is_on()) return;
    indices_.clear();
    if (on) {
      const CostIndex& own = indices_.emplace_back(*schema_);
      for (const auto& older : *older_schemas_)
        indices_.emplace_back(older->model()).show_as(own, older->accepted->match);
    }
    of_erased_ = on ? indices_.front().blank() : Costs();
    for (const auto& connection : connections_->all()) add(*connection);
  }

  // Call for each connection when it opens.
  void add(Connection& connection) const {
    connection.profiler =
        is_on() ? std::make_unique<BandwidthProfiler>(indices_[schema_number(connection)], connection.link.bytes_out(),
                                                      connection.receiving.bytes)
                : nullptr;
  }
  // Call once its Join has been read.
  void note_schema(const Connection& connection) const {
    if (is_on()) connection.profiler->use(indices_[schema_number(connection)]);
  }
  // Call for each connection before it is erased.
  void remove(const Connection& connection) {
    if (is_on()) add_costs(connection, of_erased_);
  }

  // The costs since metering began: of one connection, or with 0 of all that there have been. Some items are zero.
  Costs costs(rep_connection id) const {
    if (!is_on()) return {};
    Costs costs = id == 0 ? of_erased_ : indices_.front().blank();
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
  const OlderSchemas* older_schemas_;
  const ConnectionTable* connections_;
  std::deque<CostIndex> indices_;  // By the number of the schema. It is empty while metering is off.
  Costs of_erased_;
};

}  // namespace replicate::impl
