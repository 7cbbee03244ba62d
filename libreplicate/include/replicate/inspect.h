// Lets a tool look inside a host: why a client does or does not see an object, where the objects are, and what the
// bytes are spent on. Use it on the host's thread, best after the `flush` that ends a frame. c/inspect.h gives the full
// contract of each call, and the members of each struct.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include <replicate/c/inspect.h>
#include <replicate/world.h>

namespace replicate {

using Explanation = rep_explanation;
using Box = rep_box;
using MapItem = rep_map_item;
using ViewpointItem = rep_viewpoint_item;
using ViewItem = rep_view_item;
using ConnectionDetails = rep_connection_details;
using CostItem = rep_cost_item;

// An Inspector is a handle that may be copied freely, and lasts as long as its host. Nothing that it does changes what
// is sent.
class Inspector {
 public:
  explicit Inspector(World world) : handle_(world.handle()) {}

  // Says why the object is or is not relevant to the connection, and how far its changes have been sent. Returns
  // nothing if the object or the connection is gone.
  std::optional<Explanation> explain(Connection connection, AnyId id) const {
    auto explanation = detail::sized<Explanation>();
    if (!rep_inspect_explain(handle_, connection.id, id.bits, &explanation)) return std::nullopt;
    return explanation;
  }

  Axes axes() const { return static_cast<Axes>(rep_inspect_axes(handle_)); }
  // The length of a cell's edge in the grid that holds this type, or 0 if no grid does.
  float cell_size(rep_type type) const { return rep_inspect_cell_size(handle_, type); }

  // Lists the objects as they were when the last step ended. With a box, it lists only those that have a position in
  // it.
  std::vector<MapItem> objects(const std::optional<Box>& within = {}) const {
    const std::size_t most = rep_world_count(handle_, 0);
    if (!within) return list(rep_inspect_objects, static_cast<const Box*>(nullptr), most);
    // The buffer is left uninitialised, so that asking for a small box does not cost a write for every object in the
    // world.
    const std::unique_ptr<MapItem[]> items(new MapItem[most]);
    return {items.get(), items.get() + rep_inspect_objects(handle_, &*within, items.get(), most, sizeof(MapItem))};
  }
  std::vector<ViewpointItem> viewpoints(Connection connection) const {
    return list(rep_inspect_viewpoints, connection.id, 4);
  }
  // The objects that the connection sees, each with its staleness.
  std::vector<ViewItem> view(Connection connection) const {
    return list(rep_inspect_view, connection.id, World(handle_).stats(connection).value_or(ConnectionStats{}).relevant);
  }
  std::optional<ConnectionDetails> details(Connection connection) const {
    auto details = detail::sized<ConnectionDetails>();
    if (!rep_inspect_connection(handle_, connection.id, &details)) return std::nullopt;
    return details;
  }

  // Switches the counting of costs on or off. Switching it on starts from zero, and switching it off forgets the
  // totals.
  void set_metering(bool on) { rep_inspect_set_metering(handle_, on); }
  bool metering() const { return rep_inspect_metering(handle_); }
  // Totals since metering began, for the whole host or for one connection. They add up to all that was sent and
  // received.
  std::vector<CostItem> costs() const { return list(rep_inspect_costs, rep_connection{0}, kUsualCosts); }
  std::vector<CostItem> costs(Connection connection) const {
    return connection ? list(rep_inspect_costs, connection.id, kUsualCosts) : std::vector<CostItem>();
  }

 private:
  static constexpr std::size_t kUsualCosts = 256;

  // Calls a C function that fills a list, with room for `expected` items. If there are more, it calls it again with
  // room for all.
  template <class Item, class Subject>
  std::vector<Item> list(std::size_t (*fill)(const rep_world*, Subject, Item*, std::size_t, std::size_t),
                         Subject subject, std::size_t expected) const {
    std::vector<Item> items(expected);
    items.resize(fill(handle_, subject, items.data(), items.size(), sizeof(Item)));
    if (items.size() > expected) fill(handle_, subject, items.data(), items.size(), sizeof(Item));
    return items;
  }

  rep_world* handle_;
};

}  // namespace replicate
