#include "host/lag_compensation.h"

#include <cmath>

namespace replicate::impl {
namespace {

// A time in ticks, and the ticks of the two updates from which it was drawn.
struct Moment {
  double time = 0;
  double from = 0;
  double to = 0;
};

Moment between_ticks(double time) { return {time, std::floor(time), std::ceil(time)}; }

class Rewinder {
 public:
  Rewinder(rep_world& world, const Connection& sender, const PendingRequest* request)
      : world_(&world), sender_(&sender), request_(request) {}

  // A client shows the objects that it predicts, and those that it reads in place, as they are now.
  bool saw_present(Index object) const {
    const SlotIndex slot = sender_->view.find(world_->store.id(object));
    const bool predicts = (slot != kNoSlot && sender_->view[slot].has(Slot::kPredicted)) ||
                          (world_->visibility[object].owner == sender_->id && has_predicted_fields(object));
    return request_ == nullptr || sender_->join.encoding->in_place || predicts;
  }

  // Returns a copy of the object's past, or null if the sender did not see it.
  void* past(Index object) const {
    const rep_id id = world_->store.id(object);
    Moment moment = claimed(id);
    if (!saw(id, moment.from) || !saw(id, moment.to)) {
      moment = between_ticks(moment.time);
      // Nothing is blended in from a tick in which the object was hidden.
      if (!saw(id, moment.from)) moment = between_ticks(moment.to);
      if (!saw(id, moment.to)) moment = between_ticks(moment.from);
      if (!saw(id, moment.from)) return nullptr;
    }
    const auto whole = [](double tick) { return static_cast<rep_tick>(std::max(tick, 0.0)); };
    void* value = world_->history.at(object, moment.time, whole(moment.from), whole(moment.to));
    if (value != nullptr && is_orphan(object, value)) take_later_pose(object, whole(moment.from), value);
    return value;
  }

  const void* ancestor(Index object) const {
    const void* value = world_->store.type(object).history && !saw_present(object) ? past(object) : nullptr;
    return value != nullptr ? value : world_->store.value(object);
  }

 private:
  // An older schema may lack some of the predicted fields, or the whole type.
  bool has_predicted_fields(Index object) const {
    const Store& store = sent_from(*sender_, world_->store);
    if (&store != &world_->store && (object >= store.capacity() || !store.committed(object))) return false;
    return !store.type_codec(object).predicted.empty();
  }

  // Whether the object, in this state, is attached to a parent that no longer exists.
  bool is_orphan(Index object, const void* value) const {
    const Type& type = world_->store.type(object);
    return type.attached && parent_of(type, value) != 0 && world_->attachments.parent(type, value) == kNoIndex;
  }

  // A destroyed parent's history has gone with it, so a pose on it cannot be placed in the world. The nearest thing is
  // the pose with which the object left that parent.
  void take_later_pose(Index object, rep_tick after, void* value) const {
    const Type& type = world_->store.type(object);
    const bool y_is_up = world_->settings.y_is_up();
    for (rep_tick tick = after + 1; tick < world_->open_tick(); ++tick) {
      const void* later = world_->history.at(object, static_cast<double>(tick), tick, tick);
      if (is_orphan(object, later)) continue;
      write_pose(type, read_pose(type, later, y_is_up), y_is_up, value);
      const Variable& parent = type.layout.variables[static_cast<std::size_t>(type.parent)];
      return store(offset_by(value, parent.offset), parent_of(type, later));
    }
  }

  bool saw(rep_id id, double tick) const {
    return Relevance::saw(*sender_, id, world_->stamp - static_cast<Stamp>(static_cast<double>(world_->tick) - tick));
  }

  // The moment that the sender names, as far as max_rewind allows. A client is not trusted, so its two updates count
  // only if they lie either side of that moment, and if what they give is no older than that limit allows.
  Moment claimed(rep_id id) const {
    auto lag = std::ranges::find(request_->lags, id, &envelope::Lag::id);
    if (lag == request_->lags.end()) lag = std::ranges::find(request_->lags, rep_id{0}, &envelope::Lag::id);
    const envelope::Lag own = lag != request_->lags.end() ? *lag : envelope::Lag();
    const auto last = static_cast<double>(world_->open_tick() - 1);
    const double most =
        static_cast<double>(world_->settings.config.max_rewind) / static_cast<double>(world_->settings.period);
    const double time = request_->shown - own.ticks;
    if (time < last + 1 - most || time > last) return between_ticks(std::min(std::max(time, last + 1 - most), last));
    const double from = std::floor(time) + 1 - own.blend.age;
    const double to = from + own.blend.span;
    const bool plausible =
        own.blend.span == 0 ? from >= last + 1 - most : to >= time && to <= last && time - from <= most;
    return own.blend.age != 0 && plausible ? Moment{time, from, to} : between_ticks(time);
  }

  rep_world* world_;
  const Connection* sender_;
  const PendingRequest* request_;  // Null once the message has been answered.
};

}  // namespace

const void* rewind(rep_world& world, const Connection& sender, rep_ticket ticket, Index object) {
  const auto request = sender.requests.pending.find(ticket);
  const Rewinder rewinder(world, sender, request != sender.requests.pending.end() ? &request->second : nullptr);
  const Type& type = world.store.type(object);
  const bool present = rewinder.saw_present(object);
  if (present && !sender.view.holds(world.store.id(object))) return nullptr;
  if (present && !type.attached) return world.store.value(object);
  world.history.begin_message({sender.id, ticket});
  void* value = present ? world.history.present(object) : rewinder.past(object);
  if (value != nullptr && type.attached) {
    world.attachments.compose(type, value, [&](Index ancestor) { return rewinder.ancestor(ancestor); });
  }
  return value;
}

}  // namespace replicate::impl
