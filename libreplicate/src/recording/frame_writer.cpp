#include "recording/frame_writer.h"

#include "codec/message/packed_packet.h"
#include "codec/packed/patches.h"
#include "codec/packed/values.h"

namespace replicate::impl {
namespace {

// The order of a change's residuals is chosen to leave at most this many bits of the largest beyond it.
constexpr unsigned kBitsBeyondOrder = 3;

void write_variable(BitWriter& out, const ChangeRecord& record, std::uint32_t index, Stamp since) {
  const Variable& variable = *record.type_codec().variables[index].variable;
  if (variable.indirect()) return write_patch(out, record.stamped(), index, since, FieldAccess::Owner);
  write_whole(out, variable, record.words());
}

bool has_default(const ChangeRecord& record, std::uint32_t index) {
  const Variable& variable = *record.type_codec().variables[index].variable;
  if (variable.indirect()) return record.stamped().record(index).has_default();
  const Word* words = record.words() + variable.word;
  return std::equal(words, words + variable.words, record.type_codec().defaults.data() + variable.word);
}

void write_rule(BitWriter& out, const RecordedRules& rules) {
  write_wide(out, rules.owner);
  out.put_number(rules.team, 0);
  out.put_number(rules.space, 0);
  out.put(rules.flags, RecordedRules::kFlagBits);
}

}  // namespace

std::uint32_t FrameWriter::add(rep_id id, ChangeRecord record) {
  const std::uint32_t slot = slots_.take();
  if (slot == objects_.size()) {
    objects_.emplace_back();
    details_.emplace_back();
    changed_.resize(objects_.size());
    ruled_.resize(objects_.size());
  }
  objects_[slot].type = &types_[record.type_codec().type->index];
  objects_[slot].data = record.words() - ChangeRecord::kWordsAt;
  details_[slot] = {id, {}};
  added_.push_back(slot);
  return slot;
}

void FrameWriter::set_rules(std::uint32_t slot, const RecordedRules& rules) {
  if (std::exchange(details_[slot].rules, rules) != rules) ruled_.set(slot);
}

inline void FrameWriter::write_change(BitWriter& out, Object& object, rep_tick tick, Stamp now) {
  const RecordedType& type = *object.type;
  const ChangeRecord record = object.record();
  const std::size_t count = type.components.size();
  if (residuals_.size() < count) residuals_.resize(count);
  object.motion.begin_change(tick);
  Word all = 0;
  for (std::size_t i = 0; i < count; ++i) {
    RecordedMotion::Axis& axis = object.motion.axes[i];
    const Word value = type.components[i].get(record.words());
    residuals_[i] = type.components[i].fold(value - axis.value - axis.velocity);
    axis = {value, value - axis.value};
    all |= residuals_[i];
  }
  const unsigned order = std::max(bit_width(all), kBitsBeyondOrder) - kBitsBeyondOrder;
  if (count != 0) out.put_number(order, 0);
  for (std::size_t i = 0; i < count; ++i) out.put_number(residuals_[i], order);

  const auto is_new = [&](std::uint32_t index) { return record.stamps()[index] == now; };
  const bool teleported = record.head().teleported == now;
  const bool more = teleported || std::ranges::any_of(type.discrete, is_new);
  out.put_bit(more);
  if (!more) return;
  out.put_bit(teleported);
  Distances distances;
  for (std::uint32_t i = 0; i < type.discrete.size(); ++i) {
    if (!is_new(type.discrete[i])) continue;
    distances.write(out, i);
    write_variable(out, record, type.discrete[i], now - 1);
  }
  Distances::end(out);
}

void FrameWriter::write_spawn(BitWriter& out, std::uint32_t slot, rep_tick tick) const {
  const Object& object = objects_[slot];
  const ChangeRecord record = object.record();
  out.put_number(record.type_codec().type->index, 0);
  write_id(out, details_[slot].id);
  for (std::uint32_t i = 0; i < record.type_codec().variables.size(); ++i) {
    const bool given = !has_default(record, i);
    out.put_bit(given);
    if (given) write_variable(out, record, i, 0);
  }
  const bool moving = object.motion.changed == tick;
  out.put_bit(moving);
  for (std::size_t i = 0; moving && i < object.motion.axes.size(); ++i)
    out.put_number(object.type->components[i].fold(object.motion.axes[i].velocity), 0);
}

void FrameWriter::write_objects(BitWriter& out, rep_tick tick, Stamp now) {
  for (const std::uint32_t slot : added_) changed_.reset(slot);
  Distances distances;
  changed_.for_each([&](std::uint32_t slot) {
    changed_.reset(slot);
    distances.write(out, slot);
    write_change(out, objects_[slot], tick, now);
  });
  Distances::end(out);

  distances = {};
  std::ranges::sort(removed_);
  for (const auto& [slot, destroyed] : removed_) {
    distances.write(out, slot);
    out.put_bit(destroyed);
    objects_[slot] = {};
    slots_.give_back(slot);
  }
  Distances::end(out);

  distances = {};
  std::ranges::sort(added_);
  for (const std::uint32_t slot : added_) {
    objects_[slot].motion.start(*objects_[slot].type, objects_[slot].record().words());
    distances.write(out, slot);
    write_spawn(out, slot, tick);
  }
  Distances::end(out);
  removed_.clear();
  added_.clear();
}

void FrameWriter::write_rules(BitWriter& out) {
  Distances distances;
  ruled_.for_each([&](std::uint32_t slot) {
    ruled_.reset(slot);
    distances.write(out, slot);
    write_rule(out, details_[slot].rules);
  });
  Distances::end(out);
}

void FrameWriter::write_key(BitWriter& out, rep_tick tick) const {
  Distances::end(out);
  Distances::end(out);
  Distances distances;
  for (std::uint32_t slot = 0; slot < extent(); ++slot) {
    if (objects_[slot].type == nullptr) continue;
    distances.write(out, slot);
    write_spawn(out, slot, tick);
  }
  Distances::end(out);

  distances = {};
  for (std::uint32_t slot = 0; slot < extent(); ++slot) {
    if (objects_[slot].type == nullptr || details_[slot].rules == RecordedRules()) continue;
    distances.write(out, slot);
    write_rule(out, details_[slot].rules);
  }
  Distances::end(out);
}

void FrameWriter::write_message(BitWriter& out, const RecordedMessage& message) {
  out.put_bit(true);
  out.put_bit(message.type->kind == Kind::Event);
  out.put_number(message.type->index, 0);
  out.put(static_cast<std::uint8_t>(message.scope), 2);
  write_wide(out, message.target);
  out.put_number(static_cast<std::uint32_t>(message.recipients.size()), 0);
  rep_connection last = 0;
  for (const rep_connection recipient : message.recipients)
    write_wide(out, recipient - 1 - std::exchange(last, recipient));
  out.put_number(static_cast<std::uint32_t>(message.body.size()), kBodySizeOrder);
  out.align();
  out.put_bytes(message.body);
}

void FrameWriter::write_player(BitWriter& out, rep_connection connection, const RecordedPlayer* player) {
  out.put_bit(true);
  write_wide(out, connection);
  out.put_bit(player != nullptr);
  if (player == nullptr) return;
  out.put_number(player->team, 0);
  out.put_number(player->space, 0);
}

void FrameWriter::write_sight(BitWriter& out, rep_connection& last, rep_connection connection, std::uint32_t slot,
                              bool entered) {
  const bool same = std::exchange(last, connection) == connection;
  out.put(same ? 3 : 1, 2);
  if (!same) write_wide(out, connection);
  out.put_number(slot, kSlotOrder);
  out.put_bit(entered);
}

}  // namespace replicate::impl
