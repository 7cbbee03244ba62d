#include "client/prediction/predictor.h"

namespace replicate::impl {
namespace {

// After this long, about a third of a correction is still hidden.
constexpr Time kCorrectionSpan = 100 * kMillisecond;

// The signed distance from one input frame to another. Frame numbers wrap around.
std::int32_t frames_between(std::uint32_t from, std::uint32_t to) { return static_cast<std::int32_t>(to - from); }

bool same_predicted(const ObjectState& a, const ObjectState& b) {
  return std::ranges::all_of(a.type_codec().variables, [&](const VariableCodec& variable_codec) {
    return !variable_codec.variable->predicted ||
           std::memcmp(offset_by(a.value(), variable_codec.offset), offset_by(b.value(), variable_codec.offset),
                       variable_codec.variable->size) == 0;
  });
}

}  // namespace

ObjectState Predictor::with_predicted(const ObjectState& rest, const ObjectState& predicted) {
  ObjectState result = pool_->copy(rest);
  for (const VariableCodec& variable_codec : rest.type_codec().variables) {
    if (!variable_codec.variable->predicted) continue;
    std::memcpy(offset_by(result.value(), variable_codec.offset), offset_by(predicted.value(), variable_codec.offset),
                variable_codec.variable->size);
  }
  return result;
}

void Predictor::record(Object& object, std::uint32_t frame, ObjectState state) {
  const std::int32_t index = frames_between(object.first, frame);
  if (index < 0 || index > std::ssize(object.history)) {
    object.history.clear();
    object.first = frame;
  }
  object.history.resize(std::max<std::size_t>(object.history.size(), frame - object.first + 1));
  object.history[frame - object.first] = std::move(state);
  for (; object.history.size() > kRememberedFrames + 1; ++object.first) object.history.pop_front();
}

void Predictor::receive(const ReplicaTable& latest, const Update& update, rep_id id, std::uint32_t consumed) {
  const bool predicted =
      update.state && update.type_codec->predicted && latest.info(update.slot).access == FieldAccess::Owner;
  Object* object = find(id);
  if (!predicted) {
    if (object != nullptr) objects_.remove(*object);
    return;
  }
  if (object == nullptr) object = &objects_.add(Object{{id, pool_->copy(update.state), update.state}});

  // The frames before `consumed` can never be needed again.
  for (; !object->history.empty() && frames_between(object->first, consumed) > 0; ++object->first)
    object->history.pop_front();
  const bool known = !object->history.empty() && object->first == consumed;
  if (!known || !same_predicted(object->history.front(), update.state)) {
    if (known && object->confirmed) ++stats_->corrections;
    object->teleported = object->teleported || update.hints.teleported != 0;
    must_rewind_ = true;
  }
  object->confirmed = known && consumed != 0;
  record(*object, consumed, update.state);
  // The variables that are not predicted take the host's values at once. The others change only in a rewind.
  object->present = with_predicted(update.state, object->present);
}

// Puts every predicted object back to its state after `frame`. One misprediction rewinds them all, because the game
// steps them together and they may affect each other.
void Predictor::rewind(std::uint32_t frame) {
  for (Object& object : objects_.all()) {
    if (!object.uncorrected) object.uncorrected = object.present;
    const auto index =
        std::clamp<std::ptrdiff_t>(frames_between(object.first, frame), 0, std::ssize(object.history) - 1);
    object.present = with_predicted(object.present, object.history[static_cast<std::size_t>(index)]);
  }
  replaying_ = true;
  replayed_ = frame;
}

// Hides the difference between where each object was before the rewind and where the replay has left it.
void Predictor::finish_replay(Time now) {
  replaying_ = false;
  for (Object& object : objects_.all()) {
    const ObjectState before = std::move(object.uncorrected);
    if (!before) continue;
    const TypeCodec& type_codec = before.type_codec();
    if (std::exchange(object.teleported, false)) {
      object.previous = pool_->copy(object.present);
      object.smoother.clear();
      continue;
    }
    // The object is drawn between `previous` and `present`. Moving `previous` by the same correction keeps its speed on
    // the screen, and the smoother's offset then cancels the whole jump.
    object.previous = pool_->copy(object.previous);
    for (const Variable* variable : type_codec.smooth) {
      displace(*variable, object.previous.value(), difference(*variable, before.value(), object.present.value()), 1,
               object.previous.value());
    }
    object.smoother.add(type_codec, before.value(), object.present.value(), now, kCorrectionSpan);
  }
}

bool Predictor::next_replay(std::uint32_t consumed, std::uint32_t newest, Time now, std::uint32_t& frame) {
  if (std::exchange(must_rewind_, false)) rewind(newest - std::min(newest - consumed, kRememberedFrames));
  if (!replaying_) return false;
  if (replayed_ == newest) {
    finish_replay(now);
    return false;
  }
  frame = ++replayed_;
  return true;
}

void Predictor::begin_step() {
  for (Object& object : objects_.all()) object.previous = pool_->copy(object.present);
}

// The predicted variables are rounded to their precision on the wire, as the host rounds them after each step.
// Otherwise the two would drift apart by less than that precision, and the client would be corrected for ever.
void Predictor::end_step(std::uint32_t frame) {
  for (Object& object : objects_.all()) {
    const TypeCodec& type_codec = object.present.type_codec();
    for (const VariableCodec& variable_codec : type_codec.variables) {
      if (variable_codec.variable->predicted)
        round_variable(type_codec.type->layout, *variable_codec.variable, object.present.value());
    }
    record(object, frame, pool_->copy(object.present));
  }
}

}  // namespace replicate::impl
