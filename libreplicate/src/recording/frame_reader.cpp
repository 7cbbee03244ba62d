#include "recording/frame_reader.h"

#include "codec/message/packed_packet.h"
#include "codec/packed/patches.h"
#include "codec/packed/values.h"

namespace replicate::impl {
namespace {

// A few bits can stand for a large struct, so the memory of all of them is limited.
constexpr std::size_t kMostRecordedMemory = std::size_t{1} << 30U;
constexpr unsigned kMostResidualOrder = 29;

}  // namespace

RecordedObject::RecordedObject(rep_id its_id, const RecordedType& type)
    : id(its_id),
      type_(&type),
      value_(type.type_codec->type->layout),
      words_(type.type_codec->defaults.begin(), type.type_codec->defaults.end()) {
  // This is the word beyond the wire value that a Component reads.
  words_.push_back(0);
}

const void* RecordedObject::value() {
  if (std::exchange(value_is_stale_, false)) {
    for (const VariableCodec& each : type_->type_codec->variables)
      dequantise(*each.variable, words_.data(), value_.get());
  }
  return value_.get();
}

FrameReader::FrameReader(std::shared_ptr<const Schema> schema)
    : schema_(std::move(schema)), type_codecs_(make_type_codecs(*schema_)), types_(make_recorded_types(type_codecs_)) {
  for (const auto& type : schema_->types) {
    if (type->kind == Kind::Effect || type->kind == Kind::Event)
      message_types_[type->kind == Kind::Event ? 1 : 0].push_back(type.get());
  }
}

void FrameReader::restart(rep_connection watched) {
  watched_ = watched;
  objects_ = {};
  extent_ = 0;
  memory_ = 0;
  players_.clear();
  touched_.clear();
  messages_.clear();
}

void FrameReader::end_frame() {
  for (const std::uint32_t slot : touched_) {
    RecordedObject& object = *objects_[slot];
    object.touched = object.changed = object.teleported = false;
    if (object.fate == RecordedObject::Fate::Present) continue;
    memory_ -= object.type().layout.size;
    objects_[slot].reset();
    objects_.remove(slot);
  }
  touched_.clear();
  messages_.clear();
}

RecordedObject* FrameReader::touch(BitReader& in, std::uint32_t slot) {
  RecordedObject* object = find(slot);
  if (object == nullptr) {
    in.fail();
  } else if (!std::exchange(object->touched, true)) {
    touched_.push_back(slot);
  }
  return object;
}

// Calls read_item(object) for each item of a list of slots that are in use.
template <class Read>
void FrameReader::read_list(BitReader& in, Read read_item) {
  Distances distances;
  for (std::uint32_t slot = 0; distances.read(in, extent_, slot);) {
    if (RecordedObject* object = touch(in, slot)) read_item(*object);
  }
}

void FrameReader::read(BitReader& in, rep_tick tick) {
  end_frame();
  read_list(in, [&](RecordedObject& object) { read_change(in, object, tick); });
  read_list(in, [&](RecordedObject& object) {
    object.fate = in.get_bit() ? RecordedObject::Fate::Destroyed : RecordedObject::Fate::OutOfView;
  });
  Distances distances;
  for (std::uint32_t slot = 0; distances.read(in, kMostRecordedObjects, slot);) read_spawn(in, slot, tick);
  read_list(in, [&](RecordedObject& object) {
    object.rules = {read_wide(in), in.get_number(0), in.get_number(0),
                    static_cast<std::uint8_t>(in.get(RecordedRules::kFlagBits))};
  });
  while (in.get_bit() && in.ok()) read_message(in);
  read_players(in);
  read_sights(in);
  in.get_bytes(0);
}

void FrameReader::read_variable(BitReader& in, RecordedObject& object, std::uint32_t index) {
  const Variable& variable = object.type().layout.variables[index];
  if (variable.indirect()) return read_patch(in, variable, object.value_.get());
  read_whole(in, variable, object.words_.data());
}

void FrameReader::read_change(BitReader& in, RecordedObject& object, rep_tick tick) {
  const RecordedType& type = *object.type_;
  object.changed = object.value_is_stale_ = true;
  object.motion_.begin_change(tick);
  const unsigned order = type.components.empty() ? 0 : in.get_number(0);
  if (order > kMostResidualOrder) in.fail();
  for (std::size_t i = 0; i < type.components.size() && in.ok(); ++i) {
    const Component& component = type.components[i];
    RecordedMotion::Axis& axis = object.motion_.axes[i];
    axis.velocity += component.unfold(in.get_number(order));
    axis.value = (axis.value + axis.velocity) & component.mask;
    component.set(object.words_.data(), axis.value);
  }
  for (const Variable* variable : type.type_codec->smooth) {
    if (!is_valid_wire(*variable, object.words_.data())) in.fail();
  }
  if (!in.get_bit()) return;
  object.teleported = in.get_bit();
  Distances distances;
  for (std::uint32_t i = 0; distances.read(in, type.discrete.size(), i);) read_variable(in, object, type.discrete[i]);
}

void FrameReader::read_spawn(BitReader& in, std::uint32_t slot, rep_tick tick) {
  const std::uint32_t index = in.get_number(0);
  const rep_id id = read_id(in);
  if (index < types_.size()) memory_ += schema_->objects[index]->layout.size;
  if (index >= types_.size() || id == 0 || find(slot) != nullptr || memory_ > kMostRecordedMemory) in.fail();
  if (!in.ok()) return;
  const RecordedType& type = types_[index];
  objects_.add(slot) = std::make_unique<RecordedObject>(id, type);
  extent_ = std::max(extent_, slot + 1);
  RecordedObject& object = *touch(in, slot);
  for (std::uint32_t i = 0; i < type.type_codec->variables.size() && in.ok(); ++i) {
    if (in.get_bit()) read_variable(in, object, i);
  }
  object.motion_.start(type, object.words_.data());
  if (!in.get_bit()) return;
  object.motion_.changed = tick;
  for (std::size_t i = 0; i < type.components.size(); ++i)
    object.motion_.axes[i].velocity = type.components[i].unfold(in.get_number(0));
}

void FrameReader::read_message(BitReader& in) {
  const std::vector<const Type*>& types = message_types_[in.get32(1)];
  const std::uint32_t index = in.get_number(0);
  if (index >= types.size()) in.fail();
  if (!in.ok()) return;
  RecordedMessage& message = messages_.emplace_back();
  message.type = types[index];
  message.scope = static_cast<RecordedMessage::Scope>(in.get(2));
  message.target = read_wide(in);
  rep_connection last = 0;
  for (std::uint32_t left = in.get_number(0); left != 0 && in.ok(); --left) {
    last += read_wide(in) + 1;
    message.recipients.push_back(last);
  }
  message.body = in.get_bytes(in.get_number(kBodySizeOrder));
}

void FrameReader::read_players(BitReader& in) {
  watched_changed_ = false;
  while (in.get_bit() && in.ok()) {
    const rep_connection connection = read_wide(in);
    if (connection == 0) in.fail();
    watched_changed_ = watched_changed_ || connection == watched_;
    if (in.get_bit()) {
      players_[connection] = {in.get_number(0), in.get_number(0)};
    } else {
      players_.erase(connection);
      if (connection == watched_) ++visit_;
    }
  }
}

void FrameReader::read_sights(BitReader& in) {
  const bool watching = players_.contains(watched_);
  for (rep_connection connection = 0; in.get_bit() && in.ok();) {
    if (!in.get_bit()) connection = read_wide(in);
    const std::uint32_t slot = in.get_number(kSlotOrder);
    const bool entered = in.get_bit();
    if (!watching || connection != watched_) continue;
    if (RecordedObject* object = touch(in, slot)) object->viewed_in_ = entered ? visit_ : 0;
  }
}

}  // namespace replicate::impl
