#include "host/objects/rewind_history.h"

#include <cmath>

#include "codec/value/blend.h"

namespace replicate::impl {

void RewindHistory::take_snapshot(Index object, rep_tick tick, bool teleported) {
  // There is room for a snapshot in every tick, and for one more that gives the state with which the oldest tick began.
  auto& snapshots = snapshots_.try_emplace(object, ticks_ + 2).first->second;
  Snapshot snapshot = snapshots.full() ? std::move(snapshots.front()) : Snapshot();
  const ChangeRecord record = store_->record(object);
  snapshot.tick = tick;
  snapshot.teleported = teleported;
  snapshot.words.assign(record.words(), record.words() + record.type_codec().type->layout.words);
  snapshots.push_back(std::move(snapshot));
}

void RewindHistory::restore(Index object, const Snapshot& snapshot, Buffer& value) const {
  const auto* present = static_cast<const std::uint8_t*>(store_->value(object));
  value.assign(present, present + store_->type(object).layout.size);
  for (const VariableCodec& variable_codec : store_->type_codec(object).variables) {
    dequantise(*variable_codec.variable, snapshot.words.data(), value.data());
  }
}

// Starts from the last snapshot at or before `time`, and blends towards the next only if that is of the very next tick.
// Otherwise the object stood still. A teleport is never blended.
const void* RewindHistory::at(Index object, double time) {
  const auto found = snapshots_.find(object);
  if (found == snapshots_.end()) return nullptr;
  const auto& snapshots = found->second;
  const auto tick = static_cast<rep_tick>(std::max(time, 0.0));
  const auto next = std::ranges::find_if(snapshots, [&](const Snapshot& snapshot) { return snapshot.tick > tick; });
  if (next == snapshots.begin()) return nullptr;
  Buffer& value = values_used_ < values_.size() ? values_[values_used_] : values_.emplace_back();
  ++values_used_;
  restore(object, *std::prev(next), value);
  if (next != snapshots.end() && next->tick == tick + 1 && !next->teleported) {
    restore(object, *next, next_);
    blend(store_->type_codec(object), value.data(), next_.data(), time - std::floor(time), value.data());
  }
  return value.data();
}

}  // namespace replicate::impl
