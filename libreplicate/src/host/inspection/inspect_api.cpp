// The functions of c/inspect.h. A game or the server calls them at any point of a tick, on the thread that owns the
// host.
#include <cmath>
#include <cstring>

#include <replicate/c/inspect.h>

#include "base/sized.h"
#include "host/inspection/explanation.h"

using namespace replicate::impl;

namespace {

// A caller's array, whose items may be of an older or a newer version.
template <class Item>
class ItemList {
 public:
  ItemList(Item* out, std::size_t capacity, std::size_t item_size)
      : out_(out), capacity_(capacity), item_size_(item_size) {
    if (capacity != 0 && (out == nullptr || item_size == 0)) {
      fatal("a list with a capacity needs an array, and the sizeof of one item");
    }
  }

  void add(const Item& item) {
    const std::size_t index = count_++;
    if (index >= capacity_) return;
    if (item_size_ == sizeof(Item)) [[likely]] {
      out_[index] = item;
      return;
    }
    void* to = offset_by(static_cast<void*>(out_), index * item_size_);
    std::memset(to, 0, item_size_);
    std::memcpy(to, &item, std::min(item_size_, sizeof(Item)));
  }
  std::size_t count() const { return count_; }

 private:
  Item* out_;
  std::size_t capacity_;
  std::size_t item_size_;
  std::size_t count_ = 0;
};

Offset rounded(const Position& at) {
  return {static_cast<float>(at[0]), static_cast<float>(at[1]), static_cast<float>(at[2])};
}

// Widens the box to hold every position that rounds to a float within it.
Box widened(const rep_box& box) {
  Box wide;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    wide.low[axis] = std::nextafter(box.low[axis], -INFINITY);
    wide.high[axis] = std::nextafter(box.high[axis], INFINITY);
  }
  return wide;
}

bool is_in_box(const rep_box& box, const Offset& at) {
  return at[0] >= box.low[0] && at[0] <= box.high[0] && at[1] >= box.low[1] && at[1] <= box.high[1] &&
         at[2] >= box.low[2] && at[2] <= box.high[2];
}

}  // namespace

bool rep_inspect_explain(const rep_world* world, rep_connection connection, rep_id id,
                         rep_explanation* explanation) noexcept {
  const Connection* found = world->connections.find(connection);
  const Index object = world->store.find(id);
  if (found == nullptr || object == kNoIndex) return false;
  write_sized(explanation, explain(*world, *found, object));
  return true;
}

rep_axes rep_inspect_axes(const rep_world* world) noexcept { return world->settings.config.axes; }

float rep_inspect_cell_size(const rep_world* world, rep_type type) noexcept {
  const Type* found = world->schema->find(type);
  return found != nullptr && found->kind == Kind::Object ? world->spatial_index.cell_size(*found) : 0;
}

size_t rep_inspect_objects(const rep_world* world, const rep_box* within, rep_map_item* out, size_t capacity,
                           size_t item_size) noexcept {
  ItemList list(out, capacity, item_size);
  const Store& store = world->store;
  const auto add = [&](Index object) {
    if (!store.alive(object) || !store.committed(object)) return;
    const Position* placed = world->spatial_index.position(object);
    const Offset at = placed != nullptr ? rounded(*placed) : Offset{NAN, NAN, NAN};
    if (within == nullptr || is_in_box(*within, at))
      list.add({store.id(object), store.key(object), {at[0], at[1], at[2]}, world->visibility[object].space});
  };
  std::vector<Index> objects;
  if (within != nullptr) {
    world->spatial_index.find_objects(widened(*within), objects);
  } else if (8 * store.count() < store.extent()) {
    for (std::size_t type = 0; type < store.type_count(); ++type) {
      objects.insert(objects.end(), store.members(type).begin(), store.members(type).end());
    }
  }
  // For more than an eighth of the world, it is quicker to read all of memory in order.
  if (8 * (within != nullptr ? objects.size() : store.count()) < store.extent()) {
    std::ranges::for_each(objects, add);
  } else {
    for (Index object = 0; object < store.extent(); ++object) add(object);
  }
  return list.count();
}

size_t rep_inspect_viewpoints(const rep_world* world, rep_connection connection, rep_viewpoint_item* out,
                              size_t capacity, size_t item_size) noexcept {
  ItemList list(out, capacity, item_size);
  const Connection* found = world->connections.find(connection);
  if (found == nullptr) return 0;
  for (const auto& viewpoint : found->interest.viewpoints.all()) {
    // A viewpoint that follows an object has no position until a step has ended.
    if (viewpoint->radius == 0 || (viewpoint->follows != 0 && viewpoint->placed_radius == 0)) continue;
    const Offset at = rounded(viewpoint->at);
    list.add({viewpoint->follows, viewpoint->index, {at[0], at[1], at[2]}, viewpoint->radius});
  }
  return list.count();
}

size_t rep_inspect_view(const rep_world* world, rep_connection connection, rep_view_item* out, size_t capacity,
                        size_t item_size) noexcept {
  ItemList list(out, capacity, item_size);
  const Connection* found = world->connections.find(connection);
  if (found == nullptr) return 0;
  const View& view = found->view;
  for (SlotIndex slot = 0; slot < view.size(); ++slot) {
    if (!view.is_present(slot)) continue;
    list.add({view.detail(slot).id, staleness(*world, *found, slot), view[slot].has(Slot::kKnown)});
  }
  return list.count();
}

bool rep_inspect_connection(const rep_world* world, rep_connection connection,
                            rep_connection_details* details) noexcept {
  const Connection* found = world->connections.find(connection);
  if (found == nullptr) return false;
  rep_connection_details ours{};
  ours.encoding = found->join.encoding->number;
  ours.full_budget = found->sending.budget;
  ours.contested = found->view.contested();
  // Objects that the game has destroyed leave the owner's list only when the step ends.
  ours.owned = static_cast<std::uint32_t>(
      found->interest.owned.ids.size() - found->interest.owned.gaps -
      static_cast<std::size_t>(std::ranges::count(world->store.destroyed(), connection,
                                                  [&](Index object) { return world->visibility[object].owner; })));
  const View& view = found->view;
  const auto count = [&](SlotIndex slot) {
    const std::uint32_t ticks = view.is_present(slot) ? staleness(*world, *found, slot) : 0;
    ours.stale += ticks != 0 ? 1 : 0;
    ours.most_staleness = std::max(ours.most_staleness, ticks);
  };
  view.awake().for_each(count);
  view.postponed().for_each(count);
  // A slot that sleeps has nothing to send, unless a transfer is sending it.
  found->sending.transfers.for_each_slot([&](SlotIndex slot) {
    if (!view.awake().test(slot) && !view.postponed().test(slot)) count(slot);
  });
  write_sized(details, ours);
  return true;
}

void rep_inspect_set_metering(rep_world* world, bool on) noexcept { world->metering.set(on); }

bool rep_inspect_metering(const rep_world* world) noexcept { return world->metering.is_on(); }

size_t rep_inspect_costs(const rep_world* world, rep_connection connection, rep_cost_item* out, size_t capacity,
                         size_t item_size) noexcept {
  ItemList list(out, capacity, item_size);
  for (const rep_cost_item& item : world->metering.costs(connection)) {
    if (item.count != 0 || item.bits != 0) list.add(item);
  }
  return list.count();
}
