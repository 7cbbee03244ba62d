#include "client/prediction/predictor.h"

#include "codec/state/ack_packet.h"
#include "codec/value/remainders.h"

namespace replicate::impl {
namespace {

void copy_variable(const Variable& variable, const ObjectState& from, const ObjectState& to) {
  std::memcpy(offset_by(to.value(), variable.offset), offset_by(from.value(), variable.offset), variable.size);
}

void copy_predicted(const ObjectState& from, const ObjectState& to) {
  for (const Variable* variable : from.type_codec().predicted) copy_variable(*variable, from, to);
}

bool same_frame(const ObjectState& a, const ObjectState& b) {
  return same_frame(*a.type_codec().type, a.value(), b.value());
}

}  // namespace

void Predictor::reset(std::uint32_t tick_rate, bool exact) {
  objects_ = {};
  exact_ = exact;
  frames_back_ = std::max(tick_rate / 4, 4U);
  host_ = {};
  newest_ = 0;
  must_roll_back_ = replaying_ = false;
  entered_.clear();
}

// The earliest frame that a rollback can go to. The inputs after it are still known.
std::uint32_t Predictor::oldest_frame() const {
  return newest_ - std::min(std::min(newest_ - host_.frame, kRememberedFrames) + frames_back_, kRememberedFrames);
}

// An object whose last update is old has been at rest since, so that is its newest state too.
Predictor::Object& Predictor::add(rep_id id, const ObjectState& state, rep_tick tick) {
  const rep_tick age = host_.tick - std::min(tick, host_.tick);
  const bool recent = host_.flowing && age <= std::min(frames_back_, host_.frame);
  const std::uint32_t frame = later_frame(host_.frame - (recent ? static_cast<std::uint32_t>(age) : 0), oldest_frame());
  must_roll_back_ = true;
  return objects_.add({{id, pool_->copy(state), state}, {frame, {state, std::max<rep_tick>(tick, 1)}}, frame});
}

void Predictor::receive(Object& object, const Update& update, FieldAccess access, const HostMoment& moment,
                        bool appeared) {
  const std::uint32_t frame = later_frame(
      later_frame(newest_ - std::min(newest_ - moment.frame, kRememberedFrames), oldest_frame()), object.host_frame);
  object.history.drop_before(oldest_frame());
  PredictionHistory::Entry& entry = object.history.at(frame);
  const Comparison comparison{object.id, moment.tick, access, entry.state, update.state};
  const std::vector<const Variable*> mispredicted = find_mispredicted(comparison);
  const bool comparable = enabled_ && !object.entering && moment.flowing && frame == moment.frame;
  if (!mispredicted.empty()) {
    if (comparable && object.confirmed) corrections_->report(comparison, mispredicted, appeared);
    object.snaps = object.snaps || update.hints.teleported != 0;
    must_roll_back_ = true;
  }
  object.confirmed = comparable && frame != 0;
  receive_inputs(object, update, frame);

  entry.state = pool_->copy(update.state);
  entry.tick = std::max<rep_tick>(moment.tick, 1);
  object.host_frame = frame;
  for (const Variable* variable : update.type_codec->predicted) {
    if (enabled_ && prediction_is_finer(comparison, *variable))
      copy_variable(*variable, comparison.predicted, entry.state);
  }

  // The variables that are not predicted take the host's values at once, and the others change only in a rollback. But
  // a pose means nothing with another parent than the one that it was predicted for.
  const ObjectState before = std::exchange(object.present, pool_->copy(update.state));
  if (enabled_) copy_predicted(before, object.present);
  if (update.hints.teleported != 0) {
    const ObjectState previous = std::exchange(object.previous, pool_->copy(update.state));
    copy_predicted(previous, object.previous);
  }
  if (same_frame(before, object.present)) return;
  copy_predicted(entry.state, object.present);
  object.previous = entry.state;
  object.smoother.clear();
  object.reattached = must_roll_back_ = true;
}

// The steps since the update ran with the inputs that were known then. If those were wrong, so is the prediction.
void Predictor::receive_inputs(Object& object, const Update& update, std::uint32_t frame) {
  const Type* type = update.type_codec->type->input;
  if (type == nullptr || !type->shared) return;
  SharedInputs inputs = update.notes ? SharedInputs(*type, update.notes->inputs, frame) : SharedInputs();
  for (std::uint32_t ahead = 1; ahead <= std::min(newest_ - frame, kMostSharedInputs + 1); ++ahead) {
    must_roll_back_ = must_roll_back_ || inputs.at(*type, frame + ahead) != object.inputs.at(*type, frame + ahead);
  }
  object.inputs = std::move(inputs);
}

void Predictor::set_enabled(bool enabled) {
  if (std::exchange(enabled_, enabled) == enabled) return;
  must_roll_back_ = true;
  for (Object& object : objects_.all()) object.entering = true;
}

// Finds the newest frame for which every object has the host's state of one and the same tick. An object that the host
// has not sent for long is left out, since it would make every replay as long. If the losses leave no such frame, this
// takes the newest that every object's updates have reached.
std::uint32_t Predictor::common_frame() {
  const std::uint32_t oldest = oldest_frame();
  std::vector<Object*> sent;
  std::uint32_t reached = newest_;
  for (Object& object : objects_.all()) {
    if (object.id == 0 || frames_between(oldest, object.host_frame) < 0) continue;
    reached -= static_cast<std::uint32_t>(std::max(frames_between(object.host_frame, reached), 0));
    if (!object.entering) sent.push_back(&object);
  }
  for (std::uint32_t frame = reached; frames_between(oldest, frame) >= 0; --frame) {
    rep_tick tick = 0;
    const auto has_the_tick = [&](Object* object) {
      const PredictionHistory::Entry* entry = object->history.find(frame);
      if (entry != nullptr && tick == 0) tick = entry->tick;
      return entry != nullptr && entry->tick != 0 && entry->tick == tick;
    };
    if (std::ranges::all_of(sent, has_the_tick)) return frame;
  }
  return reached;
}

void Predictor::roll_back() {
  replaying_ = true;
  replayed_ = common_frame();
  for (Object& object : objects_.all()) {
    object.uncorrected = std::exchange(object.present, pool_->copy(object.present));
    object.snaps = object.snaps || object.history.has_teleport();
    object.history.drop_before(oldest_frame());
    copy_predicted(object.history.at(replayed_).state, object.present);
  }
}

// Hides the difference between where an object was before the rollback and where the replay has left it.
void Predictor::finish_replay(Object& object, Time now) {
  const ObjectState before = std::move(object.uncorrected);
  if (!before || object.id == 0) return;
  if (object.entering) entered_.push_back(object.id);
  const bool teleported = std::exchange(object.snaps, false) || object.history.has_teleport();
  if (teleported) object.teleported_at = now;
  if (std::exchange(object.reattached, false) || teleported || object.entering || !same_frame(before, object.present)) {
    const PredictionHistory::Entry* earlier = object.history.find(newest_ - 1);
    const bool blends = earlier != nullptr && frames_between(object.host_frame, newest_) > 0;
    object.previous = blends ? earlier->state : pool_->copy(object.present);
    object.smoother.clear();
    return;
  }
  // The object is drawn between `previous` and `present`. Moving `previous` by the same correction keeps its speed on
  // the screen, and the smoother's offset then cancels the whole jump.
  const TypeCodec& type_codec = before.type_codec();
  object.previous = pool_->copy(object.previous);
  for (const Variable* variable : type_codec.smooth) {
    displace(*variable, object.previous.value(), movement(*variable, before.value(), object.present.value()), 1,
             object.previous.value());
  }
  object.smoother.add(type_codec, before.value(), object.present.value(), now, ease_time);
  if (snap_distance != 0 && object.smoother.distance(type_codec) > snap_distance) object.smoother.clear();
}

bool Predictor::next_replay(Time now, std::uint32_t& frame) {
  if (std::exchange(may_roll_back_, false) && !replaying_ && enabled_ && std::exchange(must_roll_back_, false))
    roll_back();
  if (!replaying_) return false;
  if (replayed_ == newest_) {
    replaying_ = false;
    for (Object& object : objects_.all()) finish_replay(object, now);
    return false;
  }
  for (Object& object : objects_.all()) object.teleported = false;
  frame = ++replayed_;
  return true;
}

void Predictor::begin_step() {
  for (Object& object : objects_.all()) {
    object.previous = pool_->copy(object.present);
    object.teleported = false;
  }
}

// The predicted variables are rounded as the host rounds them after each step. Otherwise the two would drift apart, and
// the client would be corrected for ever. Where the host's state for a replayed step is known, it stands.
void Predictor::end_step(std::uint32_t frame) {
  if (!replaying_) newest_ = frame;
  for (Object& object : objects_.all()) {
    object.history.drop_before(oldest_frame());
    PredictionHistory::Entry& entry = object.history.at(frame);
    if (replaying_ && entry.tick != 0) {
      copy_predicted(entry.state, object.present);
      continue;
    }
    const TypeCodec& type_codec = object.present.type_codec();
    words_ = type_codec.defaults;
    for (const Variable* variable : type_codec.predicted) quantise(*variable, object.present.value(), words_.data());
    round_predicted(type_codec, words_.data(), exact_, object.present.value());
    entry = {pool_->copy(object.present), 0, object.teleported};
  }
}

const void* Predictor::shared_input(rep_id id, const Type& type) {
  const Object* object = find(id);
  if (object == nullptr || object->present.type_codec().type->input != &type) return nullptr;
  return object->inputs.at(type, replaying_ ? replayed_ : newest_ + 1).data();
}

}  // namespace replicate::impl
